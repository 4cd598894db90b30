# Each ID/NAME.patch gives a target mutant_NAME, which makes bin/mutant_NAME.so.

# A mutant takes the units that its patch leaves alone from the real libraries.
set_target_properties(wsfuzz_core wsfuzz_zlib PROPERTIES
  POSITION_INDEPENDENT_CODE ON)
set(core_libraries wsfuzz_core_adapter wsfuzz_zlib wsfuzz_core)

set(starter ${PROJECT_SOURCE_DIR}/tools/starter/files)
add_library(wsfuzz_starter STATIC EXCLUDE_FROM_ALL
  ${starter}/adapter.cc ${starter}/example/example_socket.cc)
target_include_directories(wsfuzz_starter PRIVATE ${starter}/example)
target_link_libraries(wsfuzz_starter PRIVATE
  wsfuzz_endpoint_interface wsfuzz_warnings wsfuzz_sanitizers)
target_compile_options(wsfuzz_starter PRIVATE -fPIC ${WSFUZZ_COVERAGE_FLAGS})
# With no fault in it, as a user builds it.
wsfuzz_add_adapter(starter EXCLUDE_FROM_ALL
  SOURCES ${starter}/adapter.cc ${starter}/example/example_socket.cc
  ENGINES ${WSFUZZ_ENGINE} SANITIZERS "${WSFUZZ_SANITIZERS}")
target_include_directories(starter_${WSFUZZ_ENGINE} PRIVATE ${starter}/example)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
separate_arguments(common_flags UNIX_COMMAND
                   "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
set(script ${CMAKE_CURRENT_SOURCE_DIR}/build)
set(compiler ${CMAKE_CXX_COMPILER} ${common_flags} -std=c++${CMAKE_CXX_STANDARD}
             "$<TARGET_PROPERTY:wsfuzz_core,COMPILE_OPTIONS>")

add_custom_command(
  OUTPUT precompiled.pch includes.txt
  COMMAND ${script} prepare ${compiler}
  DEPENDS ${script} precompiled.h ${core_libraries}
  COMMENT "Preparing for the mutants"
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(wsfuzz_mutant_groundwork DEPENDS precompiled.pch
                  COMMENT "Ready for the mutants")

# A folder's time changes when a file joins or leaves it. CONFIGURE_DEPENDS
# would do as well, but leaves Ninja with work to do on every run.
file(GLOB patches */*.patch)
list(TRANSFORM patches REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             ${CMAKE_CURRENT_SOURCE_DIR} ${folders})

add_custom_target(mutants COMMENT "Built every mutant")
foreach(patch IN LISTS patches)
  cmake_path(GET patch STEM name)
  set(library ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/mutant_${name}.so)
  file(STRINGS ${patch} changes_starter REGEX "^[+]+ b/tools/starter/")
  set(libraries ${core_libraries})
  if(changes_starter)
    set(libraries wsfuzz_starter)
  endif()
  list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>"
       OUTPUT_VARIABLE archives)
  add_custom_command(
    OUTPUT ${library}
    COMMAND ${script} mutant ${patch} ${library} ${archives} -- ${compiler}
    DEPENDS ${patch} exports.map precompiled.pch ${libraries}
    COMMENT "Building mutant ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(mutant_${name} DEPENDS ${library} COMMENT "Built ${name}")
  add_dependencies(mutant_${name} wsfuzz_mutant_groundwork)
  add_dependencies(mutants mutant_${name})
endforeach()

if(WSFUZZ_BUILD_TESTS)
  add_subdirectory(tests)
endif()
