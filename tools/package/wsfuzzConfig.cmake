# What find_package(wsfuzz) reads. It gives wsfuzz::core, wsfuzz::endpoint and
# wsfuzz_add_adapter(), and wsfuzz::zlib where zlib is found.
include(${CMAKE_CURRENT_LIST_DIR}/wsfuzzTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/wsfuzz_adapter.cmake)
find_package(ZLIB QUIET)
if(ZLIB_FOUND)
  include(${CMAKE_CURRENT_LIST_DIR}/wsfuzzZlibTargets.cmake OPTIONAL)
endif()
