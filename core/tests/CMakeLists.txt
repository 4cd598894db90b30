set(deflate_sources deflate_negotiation_test.cc deflate_receive_test.cc
                    deflate_send_test.cc deflate_support.cc)
wsfuzz_add_test(core_test
  SOURCES batch_test.cc codec_test.cc handshake_test.cc kernel_test.cc
          receive_test.cc send_test.cc support.cc ${deflate_sources}
  LIBRARIES wsfuzz::core wsfuzz::zlib ZLIB::ZLIB)
# These have no long loops, so optimizing them only slows the build.
if(NOT CMAKE_UNITY_BUILD)
  set_source_files_properties(
    batch_test.cc codec_test.cc handshake_test.cc receive_test.cc send_test.cc
    ${deflate_sources} PROPERTIES COMPILE_OPTIONS -O0)
endif()
