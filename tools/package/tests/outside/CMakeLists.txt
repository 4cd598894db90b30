# Somebody else's project, which uses the core. It fetches it if REPOSITORY is
# set, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.22)
project(outside VERSION 1 LANGUAGES CXX)
enable_testing()

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(wsfuzz GIT_REPOSITORY ${REPOSITORY} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(wsfuzz)
elseif(COMPRESSING_EXAMPLE)
  find_package(wsfuzz 0.1 REQUIRED COMPONENTS zlib)
else()
  find_package(wsfuzz 0.1 REQUIRED)
endif()

add_executable(echo ${EXAMPLE})
target_link_libraries(echo PRIVATE wsfuzz::core)

if(COMPRESSING_EXAMPLE)
  add_executable(compress ${COMPRESSING_EXAMPLE})
  target_link_libraries(compress PRIVATE wsfuzz::zlib)
endif()

file(WRITE ${PROJECT_BINARY_DIR}/adapter.cc "#include <wsfuzz/endpoint.h>\n")
add_library(adapter OBJECT ${PROJECT_BINARY_DIR}/adapter.cc)
target_link_libraries(adapter PRIVATE wsfuzz::endpoint)
