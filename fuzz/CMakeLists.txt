# Makes wsfuzz_LAYER_fast for the fuzzers and the player. It is the layer
# without ASan and UBSan, which are there for the code under test. MSan needs
# all code instrumented, and OSS-Fuzz gives its flags to all.
function(wsfuzz_add_fast_layer layer sources uses)
  set(tested wsfuzz_${layer})
  set(fast ${tested}_fast)
  if(NOT WSFUZZ_SANITIZERS MATCHES address)
    add_library(${fast} ALIAS ${tested})
    return()
  endif()
  # Only tests link the other, and this builds it a quarter sooner.
  target_compile_options(${tested} PRIVATE -Os)
  add_library(${fast} STATIC EXCLUDE_FROM_ALL ${sources})
  foreach(used IN LISTS uses)
    if(TARGET ${used}_fast)
      string(APPEND used _fast)
    endif()
    target_link_libraries(${fast} PUBLIC ${used})
  endforeach()
  target_include_directories(${fast} PUBLIC
    $<TARGET_PROPERTY:${tested},INCLUDE_DIRECTORIES>)
  target_compile_definitions(${fast}
    PUBLIC $<TARGET_PROPERTY:${tested},INTERFACE_COMPILE_DEFINITIONS>
    PRIVATE $<TARGET_PROPERTY:${tested},COMPILE_DEFINITIONS> WSFUZZ_LINKS_ASAN)
  target_link_options(${fast} INTERFACE
    $<TARGET_PROPERTY:${tested},INTERFACE_LINK_OPTIONS>)
  # A sanitizer's report has to find its way through these frames.
  target_compile_options(${fast} PRIVATE
    -fno-omit-frame-pointer -gline-tables-only)
  target_compile_options(${fast} PRIVATE -fsized-deallocation
    --include=fuzz/base/plain_memory.h)
  set_target_properties(${fast} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  wsfuzz_compile_together(${fast})
endfunction()

# Makes the library wsfuzz_LAYER of a folder's sources, less those of programs,
# and the program LAYER_test of those in its tests/.
function(wsfuzz_add_layer layer)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;TESTS_USE;PROGRAMS")
  file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cc library/*.cc
       handshake/*.cc deflate/*.cc)
  file(GLOB tests tests/*_test.cc)
  list(REMOVE_ITEM sources ${arg_PROGRAMS})
  # A folder's time changes when a file joins or leaves it.
  file(GLOB folders deflate handshake library tests)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
               ${CMAKE_CURRENT_SOURCE_DIR} ${folders})
  add_library(wsfuzz_${layer} STATIC EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(wsfuzz_${layer}
    PUBLIC ${arg_USES} PRIVATE wsfuzz_warnings wsfuzz_sanitizers)
  set_target_properties(wsfuzz_${layer} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  wsfuzz_compile_together(wsfuzz_${layer})
  wsfuzz_add_fast_layer(${layer} "${sources}" "${arg_USES}")
  if(WSFUZZ_BUILD_FUZZERS AND WSFUZZ_BUILD_TESTS)
    wsfuzz_add_test(${layer}_test SOURCES ${tests}
                    LIBRARIES wsfuzz_${layer} ${arg_TESTS_USE})
    # Optimizing GoogleTest's macros costs more time than it saves.
    target_compile_options(${layer}_test PRIVATE -O0)
  endif()
endfunction()

# The layers, in order: tools/lint lets each include only those before it.
# These hold no implementation, so the command can link them.
add_subdirectory(base)
add_subdirectory(protocol)
add_subdirectory(scenario)
add_subdirectory(trace)
add_subdirectory(monitors)
add_subdirectory(ipc)
add_subdirectory(mutator)
add_subdirectory(minimizer)
add_subdirectory(suite)
# Without the fuzzers, these make only the player, for running programs.
add_subdirectory(executors)
add_subdirectory(harness)
add_subdirectory(adapters)
if(WSFUZZ_BUILD_FUZZERS)
  add_subdirectory(mutants)
endif()
