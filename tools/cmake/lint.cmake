# clang-tidy spends its time on the libraries' headers, once for each unit. So
# tools/lint gets targets that use the same libraries as one unit.

# Makes a target with the sources and the flags of all the others.
function(wsfuzz_lint_together name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL)
  set(all_sources)
  foreach(target IN LISTS ARGN)
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder} NORMALIZE)
      list(APPEND all_sources ${source})
    endforeach()
    target_include_directories(${name} PRIVATE
      $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${name} PRIVATE
      $<FILTER:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,EXCLUDE,_ASAN>)
  endforeach()
  list(REMOVE_DUPLICATES all_sources)
  target_sources(${name} PRIVATE ${all_sources})
  target_link_libraries(${name} PRIVATE wsfuzz_warnings wsfuzz_sanitizers)
endfunction()

set(layers base protocol scenario trace monitors ipc mutator minimizer suite
           executors harness)
list(TRANSFORM layers PREPEND wsfuzz_ OUTPUT_VARIABLE libraries)
list(TRANSFORM layers APPEND _test OUTPUT_VARIABLE tests)
wsfuzz_lint_together(lint_layers ${libraries} wsfuzz_engine wsfuzz_player
  wsfuzz_afl_mutator)
wsfuzz_lint_together(lint_layer_tests ${tests} wsfuzz_test_support
  free_endpoint_libfuzzer)
wsfuzz_lint_together(lint_mutant_tests agreement_test mutants_test
  mutants_as_libraries_test wsfuzz_library_mutants peers_test)
wsfuzz_lint_together(lint_command wsfuzz_command wsfuzz_sockets wsfuzz_import)
wsfuzz_lint_together(lint_command_tests command_test socket_test capture_test
  import_fuzzer)
wsfuzz_lint_together(lint_core wsfuzz_core wsfuzz_zlib wsfuzz_core_adapter
  core_compress_example)
wsfuzz_lint_together(lint_model wsfuzz_model_shim model_endpoint_test
  model_speed)
wsfuzz_lint_together(lint_beast peer_beast_libfuzzer confirm_beast_test
  wsfuzz_bench)
wsfuzz_lint_together(lint_core_tests core_test ws_echo_test)
foreach(peer libwebsockets websocketpp wslay)
  wsfuzz_lint_together(lint_${peer} peer_${peer}_libfuzzer confirm_${peer}_test)
endforeach()
