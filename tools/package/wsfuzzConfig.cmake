# What find_package(wsfuzz) reads. It gives wsfuzz::core, wsfuzz::endpoint and
# wsfuzz_add_adapter(). The component zlib adds wsfuzz::zlib.
include(${CMAKE_CURRENT_LIST_DIR}/wsfuzzTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/wsfuzz_adapter.cmake)

# Only on request: the search defines ZLIB::ZLIB, which a project with a zlib of
# its own may want to define itself.
if("zlib" IN_LIST wsfuzz_FIND_COMPONENTS)
  set(wsfuzz_zlib_FOUND FALSE)
  find_package(ZLIB QUIET)
  if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/wsfuzzZlibTargets.cmake)
    set(wsfuzz_NOT_FOUND_MESSAGE "This wsfuzz was built without zlib.")
  elseif(NOT ZLIB_FOUND)
    set(wsfuzz_NOT_FOUND_MESSAGE "wsfuzz::zlib needs zlib (zlib1g-dev).")
  else()
    include(${CMAKE_CURRENT_LIST_DIR}/wsfuzzZlibTargets.cmake)
    set(wsfuzz_zlib_FOUND TRUE)
  endif()
  if(wsfuzz_FIND_REQUIRED_zlib AND NOT wsfuzz_zlib_FOUND)
    set(wsfuzz_FOUND FALSE)
  endif()
endif()
