find_package(benchmark REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_library(WSFUZZ_WSLAY_LIBRARY wslay REQUIRED)
find_path(WSFUZZ_WEBSOCKETPP_INCLUDE websocketpp/frame.hpp REQUIRED)

add_executable(wsfuzz_bench
  allocations.cc
  contender_beast.cc
  contender_core.cc
  contender_websocketpp.cc
  contender_wslay.cc
  contender_xor.cc
  contender_zlib.cc
  main.cc
  measure.cc
  report.cc
  workload.cc)
target_include_directories(wsfuzz_bench SYSTEM PRIVATE
  ${WSFUZZ_WEBSOCKETPP_INCLUDE})
# The peers run without their assertions, as in a release.
target_compile_definitions(wsfuzz_bench PRIVATE NDEBUG)
target_compile_options(wsfuzz_bench PRIVATE -O2)
target_link_libraries(wsfuzz_bench PRIVATE
  wsfuzz::core wsfuzz::zlib wsfuzz_warnings CLI11::CLI11
  nlohmann_json::nlohmann_json benchmark::benchmark Boost::headers
  Threads::Threads ZLIB::ZLIB ${WSFUZZ_WSLAY_LIBRARY})
