# What find_package(wsfuzz) reads. It gives wsfuzz::core, wsfuzz::endpoint and
# wsfuzz_add_adapter().
include(${CMAKE_CURRENT_LIST_DIR}/wsfuzzTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/wsfuzz_adapter.cmake)
