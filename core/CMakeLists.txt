add_library(wsfuzz_core STATIC
  src/connection.cc
  src/connection_receive.cc
  src/connection_send.cc
  src/deflate_connection.cc
  src/deflate_negotiation.cc
  src/deflate_receive.cc
  src/deflate_send.cc
  src/fields.cc
  src/frame_decoder.cc
  src/frame_encoder.cc
  src/handshake_checks.cc
  src/handshake_client.cc
  src/handshake_key.cc
  src/handshake_server.cc
  src/head_reader.cc
  src/http_grammar.cc
  src/kernel_avx2.cc
  src/kernel_avx512.cc
  src/kernel_portable.cc
  src/kernels.cc
  src/known_fields.cc
  src/mask.cc
  src/message_assembler.cc
  src/message_run.cc
  src/rule.cc
  src/sha1.cc
  src/utf8.cc)
add_library(wsfuzz::core ALIAS wsfuzz_core)
target_include_directories(wsfuzz_core PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(wsfuzz_core PUBLIC cxx_std_20)
target_compile_options(wsfuzz_core PRIVATE -fno-exceptions)
set(libraries wsfuzz_core)

find_package(ZLIB QUIET)
if(ZLIB_FOUND)
  add_library(wsfuzz_zlib STATIC src/zlib/zlib_codec.cc)
  add_library(wsfuzz::zlib ALIAS wsfuzz_zlib)
  target_link_libraries(wsfuzz_zlib PUBLIC wsfuzz_core PRIVATE ZLIB::ZLIB)
  target_compile_options(wsfuzz_zlib PRIVATE -fno-exceptions)
  list(APPEND libraries wsfuzz_zlib)
endif()

# Inside another project, the warnings and the sanitizers are that project's.
if(NOT TARGET wsfuzz_warnings)
  return()
endif()
foreach(library IN LISTS libraries)
  target_link_libraries(${library} PRIVATE
    $<BUILD_INTERFACE:wsfuzz_warnings> $<BUILD_INTERFACE:wsfuzz_sanitizers>)
endforeach()

if(WSFUZZ_BUILD_TESTS)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
if(WSFUZZ_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
