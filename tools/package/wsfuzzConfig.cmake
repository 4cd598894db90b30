# What find_package(wsfuzz) reads. It gives wsfuzz::core and wsfuzz::endpoint.
include(${CMAKE_CURRENT_LIST_DIR}/wsfuzzTargets.cmake)
