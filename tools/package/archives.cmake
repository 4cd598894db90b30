# Has CPack make a .deb and a tarball of whatever is installed.

set(CPACK_PACKAGE_CONTACT "Not filled in <contact@example.invalid>"
    CACHE STRING "The maintainer that the .deb names")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_FILE_NAME
    wsfuzz-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
    "Coverage-guided fuzzing for WebSocket (RFC 6455)")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
string(CONCAT CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "The wsfuzz command with its fuzz targets and seeds, and the WebSocket\n"
  "library that they test, with its headers and CMake package.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# llvm-symbolizer names the frames in a sanitizer's report.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS llvm)
if(WSFUZZ_PACKAGE_BUILDS MATCHES afl)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", afl++")
endif()

include(CPack)
