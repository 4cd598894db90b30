# Finds zlib, for all of the project but the core alone.

# CMake does not look in a 64-bit Debian's folder of 32-bit libraries, but the
# compiler does. OSS-Fuzz runs its targets where there is no shared zlib.
if(WSFUZZ_LIB_FUZZING_ENGINE)
  find_library(ZLIB_LIBRARY libz.a HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
elseif(CMAKE_SIZEOF_VOID_P EQUAL 4)
  find_library(ZLIB_LIBRARY z HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
endif()
find_package(ZLIB REQUIRED)
