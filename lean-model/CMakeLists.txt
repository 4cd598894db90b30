# The Lean model as an endpoint: link wsfuzz_model and include model_endpoint.h.
# docs/model.md says why it is linked as it is. The proofs are Lake's business.

include(cmake/toolchain.cmake)
include(cmake/modules.cmake)

lean_translate(Wsfuzz.Export)
add_library(wsfuzz_model_code OBJECT ${lean_c_files})
add_library(wsfuzz_model_shim OBJECT
  shim/model_endpoint.cc shim/pool.cc shim/runtime.cc)
target_link_libraries(wsfuzz_model_shim PRIVATE
  wsfuzz_endpoint_interface wsfuzz_warnings)
foreach(part wsfuzz_model_code wsfuzz_model_shim)
  target_include_directories(${part} SYSTEM PRIVATE "${lean_prefix}/include")
  target_compile_definitions(${part} PRIVATE NDEBUG)
  # OSS-Fuzz puts its sanitizer in CFLAGS, and for Fuzz Introspector -flto,
  # whose bitcode the join below cannot read.
  target_compile_options(${part} PRIVATE -O2 -fno-sanitize=all -fno-lto)
  set_target_properties(${part} PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endforeach()
target_compile_options(wsfuzz_model_code PRIVATE -w -ffunction-sections)
# Only the rules guide an engine. The rest just moves bytes to and from them.
set(rules ${lean_c_files})
list(FILTER rules INCLUDE REGEX "/Wsfuzz/Spec/")
set_source_files_properties(${rules} PROPERTIES
  COMPILE_OPTIONS "${WSFUZZ_MODEL_COVERAGE_FLAGS}")

# One object with one global symbol, so that the runtime's C++ library and the
# program's never meet. shim/ defines what is wrapped.
set(joined "${CMAKE_CURRENT_BINARY_DIR}/model.o")
set(script "${CMAKE_CURRENT_SOURCE_DIR}/cmake/join.ld")
set(parts $<TARGET_OBJECTS:wsfuzz_model_code>
          $<TARGET_OBJECTS:wsfuzz_model_shim>)
find_program(WSFUZZ_GNU_LD NAMES ld.bfd ld REQUIRED)
find_program(WSFUZZ_GNU_OBJCOPY objcopy REQUIRED)
add_custom_command(
  OUTPUT "${joined}"
  COMMAND "${WSFUZZ_GNU_LD}" -r --force-group-allocation --gc-sections
          --strip-debug -u wsfuzz_get_model -T "${script}"
          --wrap=malloc --wrap=free --wrap=realloc
          --wrap=initialize_libuv --wrap=uv_strerror --wrap=lean_inc_heartbeat
          --wrap=_ZN4lean25initialize_stack_overflowEv
          -o "${joined}" ${parts} --start-group ${lean_libraries} --end-group
  # objcopy leaves GNU unique symbols global unless they are made weak first,
  # and sharing those of std::locale stops the program's streams from printing.
  # The names of _ITM_* outlive their uses, and would fail a static link.
  COMMAND "${WSFUZZ_GNU_OBJCOPY}" --wildcard --weaken-symbol=_Z*
          --strip-unneeded-symbol=_ITM_* "${joined}"
  COMMAND "${WSFUZZ_GNU_OBJCOPY}" --keep-global-symbol=wsfuzz_get_model
          "${joined}"
  DEPENDS wsfuzz_model_code wsfuzz_model_shim ${parts} ${lean_libraries}
          "${script}"
  COMMENT "Joining the model and Lean's runtime"
  COMMAND_EXPAND_LISTS VERBATIM)

add_library(wsfuzz_model STATIC "${joined}")
set_target_properties(wsfuzz_model PROPERTIES LINKER_LANGUAGE CXX)
target_include_directories(wsfuzz_model INTERFACE shim)
target_link_libraries(wsfuzz_model INTERFACE wsfuzz_endpoint_interface)

add_executable(model_speed EXCLUDE_FROM_ALL shim/model_speed.cc)
target_link_libraries(model_speed PRIVATE
  wsfuzz_model wsfuzz_warnings wsfuzz_sanitizers)

if(WSFUZZ_BUILD_TESTS)
  wsfuzz_add_test(model_endpoint_test
    SOURCES shim/model_endpoint_test.cc LIBRARIES wsfuzz_model)
  add_test(NAME model_has_one_global_symbol
           COMMAND "${CMAKE_NM}" --extern-only --defined-only "${joined}")
  set_tests_properties(model_has_one_global_symbol PROPERTIES
    PASS_REGULAR_EXPRESSION "^[0-9a-f]+ T wsfuzz_get_model\n$")
endif()
