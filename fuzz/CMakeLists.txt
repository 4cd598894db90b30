include(catalogue.cmake)
wsfuzz_write_catalogue_rows(
  ${CMAKE_CURRENT_BINARY_DIR}/generated/catalogue_rows.inc)

function(wsfuzz_add_harness_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_library(${name} STATIC ${arg_SOURCES})
  target_include_directories(${name} PUBLIC
    ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/fuzz/generated)
  target_link_libraries(${name}
    PUBLIC ${arg_LIBRARIES} PRIVATE wsfuzz_warnings wsfuzz_sanitizers)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  wsfuzz_compile_together(${name})
endfunction()

# These two, the minimizer and the mutator hold no endpoint, so the command can
# link them.
wsfuzz_add_harness_library(wsfuzz_scenario SOURCES
  scenario/data.cc
  scenario/engine_decoder.cc
  scenario/engine_encoder.cc
  scenario/frame_codec.cc
  scenario/lift.cc
  scenario/scenario.cc
  scenario/script.cc
  scenario/strings.cc
  scenario/text_line.cc
  scenario/text_reader.cc
  scenario/text_writer.cc
  scenario/unicode.cc)
wsfuzz_add_harness_library(wsfuzz_results LIBRARIES wsfuzz_scenario SOURCES
  endpoints/trace.cc
  monitors/verdict.cc
  player/result.cc
  waivers/waivers.cc)

add_subdirectory(minimizer)
add_subdirectory(mutator)

if(NOT WSFUZZ_BUILD_FUZZERS)
  return()
endif()

wsfuzz_add_harness_library(wsfuzz_monitors
  LIBRARIES wsfuzz_results wsfuzz_endpoint_interface SOURCES
  endpoints/trace_difference.cc
  monitors/basics.cc
  monitors/control.cc
  monitors/extra_duties.cc
  monitors/fragmentation.cc
  monitors/masking_and_errors.cc
  monitors/monitors.cc
  monitors/queries.cc
  monitors/reading.cc
  monitors/rules.cc
  monitors/state.cc
  monitors/stream.cc
  monitors/variants.cc)

wsfuzz_add_harness_library(wsfuzz_library_monitors
  LIBRARIES wsfuzz_monitors SOURCES
  monitors/library/duty.cc
  monitors/library/monitors.cc
  monitors/library/reading.cc
  monitors/library/reading_sent.cc
  monitors/library/receiving.cc
  monitors/library/sending.cc)

wsfuzz_add_harness_library(wsfuzz_core_adapter
  LIBRARIES wsfuzz_core wsfuzz_endpoint_interface
  SOURCES endpoints/core_adapter.cc)
target_compile_options(wsfuzz_core PRIVATE ${WSFUZZ_COVERAGE_FLAGS})
target_compile_options(wsfuzz_core_adapter PRIVATE ${WSFUZZ_COVERAGE_FLAGS})

wsfuzz_add_harness_library(wsfuzz_harness
  LIBRARIES wsfuzz_library_monitors wsfuzz_core_adapter ${CMAKE_DL_LIBS} SOURCES
  endpoints/abilities.cc
  endpoints/adapter_check.cc
  endpoints/call_gate.cc
  endpoints/exact_buffer.cc
  endpoints/heap_probe.cc
  endpoints/kernel_calls.cc
  endpoints/pair.cc
  endpoints/session.cc
  player/timeline.cc
  targets/examine.cc
  targets/harness.cc
  targets/library.cc
  targets/lineup.cc
  targets/protocol_coverage.cc
  targets/subjects.cc
  targets/violation.cc)
target_compile_definitions(wsfuzz_harness PUBLIC
  WSFUZZ_ENGINE_AFL=$<STREQUAL:${WSFUZZ_ENGINE},afl>)
if(WSFUZZ_MODEL)
  target_link_libraries(wsfuzz_harness PUBLIC wsfuzz_model)
  target_compile_definitions(wsfuzz_harness PUBLIC WSFUZZ_WITH_MODEL=1)
endif()

function(wsfuzz_add_harness_program name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE
    wsfuzz_harness wsfuzz_warnings wsfuzz_sanitizers)
endfunction()

wsfuzz_add_harness_program(wsfuzz_player player/main.cc)

wsfuzz_add_harness_library(wsfuzz_engine
  LIBRARIES wsfuzz_harness wsfuzz_mutator ${WSFUZZ_ENGINE_LIBRARIES}
  SOURCES targets/engine_features.cc)

foreach(target server client pair decoder encoder utf8 mask)
  wsfuzz_add_harness_program(${target}_fuzzer targets/entry.cc)
  target_compile_definitions(${target}_fuzzer PRIVATE WSFUZZ_TARGET="${target}")
  target_link_libraries(${target}_fuzzer PRIVATE wsfuzz_engine)
endforeach()

include(endpoints/wsfuzz_adapter.cmake)
add_subdirectory(peers)
add_subdirectory(mutants)
if(WSFUZZ_BUILD_TESTS)
  include(tests.cmake)
endif()
