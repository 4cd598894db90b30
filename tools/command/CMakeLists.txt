find_package(absl REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

add_library(wsfuzz_command STATIC)
target_compile_definitions(wsfuzz_command PUBLIC
  WSFUZZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WSFUZZ_VERSION="${PROJECT_VERSION}"
  WSFUZZ_ARCH="${CMAKE_SYSTEM_PROCESSOR}")
target_link_libraries(wsfuzz_command
  PUBLIC wsfuzz_import wsfuzz_minimizer wsfuzz_results absl::statusor
         absl::str_format absl::strings absl::time nlohmann_json::nlohmann_json
         Threads::Threads
  PRIVATE wsfuzz_warnings)
wsfuzz_compile_together(wsfuzz_command)

add_executable(wsfuzz main.cc)
target_link_libraries(wsfuzz PRIVATE
  wsfuzz_command CLI11::CLI11 wsfuzz_warnings)
wsfuzz_compile_together(wsfuzz)

# The work is done by child processes and by the libraries of fuzz/. Optimizing
# the rest would triple the time that the first call waits for its build.
target_compile_options(wsfuzz_command PRIVATE -O0)
target_compile_options(wsfuzz PRIVATE -O0)

add_subdirectory(commands)
add_subdirectory(findings)
add_subdirectory(fuzzing)
add_subdirectory(import)
add_subdirectory(subject)
add_subdirectory(support)
if(WSFUZZ_BUILD_TESTS)
  add_subdirectory(tests)
endif()
