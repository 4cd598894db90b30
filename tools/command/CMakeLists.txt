find_package(absl REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# Only the flags need CLI11, which is slow to compile.
file(GLOB flags commands/command_line.cc commands/*/flags.cc)
set(folders commands/fuzzing commands/libraries commands/measuring
    commands/scenarios findings fuzzing implementation report support)
list(TRANSFORM folders APPEND /*.cc OUTPUT_VARIABLE patterns)
file(GLOB sources ${patterns})
list(FILTER sources EXCLUDE REGEX "/flags.cc$")
# A folder's time changes when a file joins or leaves it.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             ${folders} report/style.css)

# The style sheet is compiled in, so that an installed command needs no file.
# The linter does not know file(CONFIGURE).
# cmake-lint: disable=E1126
file(READ report/style.css style)
file(CONFIGURE OUTPUT generated/report_style.h @ONLY CONTENT
     "inline constexpr char kReportStyle[] = R\"css(@style@)css\";\n")

add_library(wsfuzz_command STATIC ${sources})
target_include_directories(wsfuzz_command SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(wsfuzz_command PUBLIC
  WSFUZZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WSFUZZ_VERSION="${PROJECT_VERSION}"
  WSFUZZ_ARCH="${CMAKE_SYSTEM_PROCESSOR}")
target_link_libraries(wsfuzz_command
  PUBLIC wsfuzz_import wsfuzz_ipc wsfuzz_minimizer wsfuzz_suite absl::statusor
         absl::str_format absl::strings absl::time nlohmann_json::nlohmann_json
         Threads::Threads
  PRIVATE wsfuzz_sockets wsfuzz_warnings)
wsfuzz_compile_together(wsfuzz_command)

add_executable(wsfuzz main.cc ${flags})
target_link_libraries(wsfuzz PRIVATE
  wsfuzz_command CLI11::CLI11 wsfuzz_warnings)
wsfuzz_compile_together(wsfuzz)

# The work is done by child processes and by the libraries of fuzz/. Optimizing
# the rest would triple the time that the first call waits for its build.
target_compile_options(wsfuzz_command PRIVATE -O0)
target_compile_options(wsfuzz PRIVATE -O0)

add_subdirectory(findings/benchmark)
add_subdirectory(import)
add_subdirectory(sockets)
if(WSFUZZ_BUILD_TESTS)
  add_subdirectory(tests)
endif()
