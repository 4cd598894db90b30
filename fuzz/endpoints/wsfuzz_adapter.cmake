# wsfuzz_add_adapter(NAME SOURCES file... [LIBRARIES library...]
#                    [INSTRUMENT target...] [ENGINES libfuzzer|afl...]
#                    [SANITIZERS list] [WAIVERS file] [EXCLUDE_FROM_ALL])
#
# Builds adapters/NAME/ENGINE.so in the build folder, for each engine. Target
# NAME builds them all, and NAME_ENGINE one.
#
# SOURCES get the engine's coverage and the sanitizers, by default
# address,undefined. So do the sources of the library targets in INSTRUMENT,
# which are compiled again for each engine. LIBRARIES are linked as they are.

# The linter does not know cmake_path.
# cmake-lint: disable=E1120,E1126

cmake_policy(VERSION 3.22)

# Compiles the sources of `library` into `module`, with the library's settings.
function(wsfuzz_compile_into module library)
  if(NOT TARGET ${library})
    message(FATAL_ERROR "INSTRUMENT: no target ${library} is defined yet")
  endif()
  get_target_property(type ${library} TYPE)
  get_target_property(is_imported ${library} IMPORTED)
  if(type STREQUAL "INTERFACE_LIBRARY")
    target_link_libraries(${module} PRIVATE ${library})
    return()
  elseif(is_imported)
    message(FATAL_ERROR "INSTRUMENT: ${library} is built already. Add its "
                        "sources to this project, or name it in LIBRARIES.")
  endif()

  get_target_property(folder ${library} SOURCE_DIR)
  get_property(sources TARGET ${library} PROPERTY SOURCES)
  foreach(source IN LISTS sources)
    if(NOT source MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    endif()
    target_sources(${module} PRIVATE ${source})
  endforeach()
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS
          COMPILE_FEATURES)
    set_property(TARGET ${module} APPEND PROPERTY ${property}
                 $<TARGET_PROPERTY:${library},${property}>)
  endforeach()
  get_directory_property(definitions DIRECTORY ${folder} COMPILE_DEFINITIONS)
  target_compile_definitions(${module} PRIVATE ${definitions})
  get_target_property(standard ${library} CXX_STANDARD)
  if(standard)
    target_compile_features(${module} PRIVATE cxx_std_${standard})
  endif()
  get_property(libraries TARGET ${library} PROPERTY LINK_LIBRARIES)
  target_link_libraries(${module} PRIVATE ${libraries})
endfunction()

function(wsfuzz_add_adapter name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXCLUDE_FROM_ALL" "SANITIZERS;WAIVERS"
                        "SOURCES;LIBRARIES;INSTRUMENT;ENGINES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "Expected wsfuzz_add_adapter(NAME SOURCES file...)")
  endif()
  if(NOT "${CMAKE_C_COMPILER_ID}${CMAKE_CXX_COMPILER_ID}" MATCHES "^(Clang)+$")
    message(FATAL_ERROR "An adapter needs clang: set CC=clang CXX=clang++")
  endif()
  if(NOT arg_ENGINES)
    set(arg_ENGINES libfuzzer afl)
  endif()
  if(NOT "SANITIZERS" IN_LIST ARGN)
    set(arg_SANITIZERS address,undefined)
  endif()
  set(coverage_libfuzzer -fsanitize=fuzzer-no-link)
  set(coverage_afl -fsanitize-coverage=trace-pc-guard,trace-cmp)

  add_custom_target(${name} COMMENT "Built the adapter ${name}")
  foreach(engine IN LISTS arg_ENGINES)
    if(NOT DEFINED coverage_${engine})
      message(FATAL_ERROR "The engines are libfuzzer and afl, not ${engine}")
    endif()
    set(module ${name}_${engine})
    add_library(${module} MODULE ${arg_SOURCES})
    add_dependencies(${name} ${module})
    set_target_properties(${module} PROPERTIES
      PREFIX "" OUTPUT_NAME ${engine} EXCLUDE_FROM_ALL ${arg_EXCLUDE_FROM_ALL}
      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/adapters/${name})
    target_link_libraries(${module} PRIVATE ${arg_LIBRARIES})
    if(TARGET wsfuzz::endpoint)
      target_link_libraries(${module} PRIVATE wsfuzz::endpoint)
    else()
      target_include_directories(${module} PRIVATE
        ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include)
    endif()
    # The library's own symbols must win over any like-named in the harness.
    target_link_options(${module} PRIVATE LINKER:-Bsymbolic-functions)
    target_compile_options(${module} PRIVATE ${coverage_${engine}}
      $<$<CONFIG:>:-O1> -gline-tables-only -fno-omit-frame-pointer)
    if(arg_SANITIZERS)
      target_compile_options(${module} PRIVATE
        -fsanitize=${arg_SANITIZERS} -fno-sanitize-recover=all)
      target_link_options(${module} PRIVATE -fsanitize=${arg_SANITIZERS})
    endif()
    # Clang 17 changed how this check calls the sanitizer's runtime. That is the
    # fuzzer's, which another clang may have built.
    if(arg_SANITIZERS AND NOT arg_SANITIZERS MATCHES function)
      target_compile_options(${module} PRIVATE -fno-sanitize=function)
    endif()
    foreach(library IN LISTS arg_INSTRUMENT)
      wsfuzz_compile_into(${module} ${library})
    endforeach()
    if(arg_WAIVERS)
      cmake_path(ABSOLUTE_PATH arg_WAIVERS)
      target_compile_definitions(${module} PRIVATE
        WSFUZZ_WAIVERS_FILE="${arg_WAIVERS}")
      set_property(SOURCE ${arg_SOURCES} APPEND PROPERTY
                   OBJECT_DEPENDS ${arg_WAIVERS})
    endif()
  endforeach()
endfunction()
