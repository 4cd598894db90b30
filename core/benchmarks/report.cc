#include "report.h"

#include <algorithm>
#include <cstdio>
#include <string_view>

#include "nlohmann/json.hpp"

namespace wsfuzz::bench {
namespace {

// Zero if `impl` does not run the result's workload.
double RatioTo(std::string_view impl, const std::vector<Result>& results,
               const Result& result) {
  const auto base =
      std::find_if(results.begin(), results.end(), [&](const Result& other) {
        return other.workload == result.workload && other.impl == impl;
      });
  if (base == results.end()) return 0;
  return result.bytes_per_second / base->bytes_per_second;
}

}  // namespace

void PrintTable(const std::vector<Result>& results) {
  std::printf("%-20s %-12s %9s %12s %9s %15s %8s\n", "workload", "impl", "MB/s",
              "ns/message", "vs beast", "allocs/message", "vs zlib");
  std::string_view workload;
  for (const Result& result : results) {
    const bool starts_group = result.workload != workload;
    workload = result.workload;
    std::printf(
        "%s%-20s %-12s %9.0f %12.1f %9.2f %15.2f", starts_group ? "\n" : "",
        starts_group ? result.workload.c_str() : "", result.impl.c_str(),
        result.bytes_per_second / 1e6, 1e9 / result.messages_per_second,
        RatioTo("beast", results, result), result.allocations_per_message);
    const double to_zlib = RatioTo("zlib", results, result);
    if (to_zlib > 0) std::printf(" %8.2f", to_zlib);
    std::putchar('\n');
  }
}

void PrintJson(const std::vector<Result>& results) {
  auto list = nlohmann::ordered_json::array();
  for (const Result& result : results) {
    list.push_back(
        {{"workload", result.workload},
         {"impl", result.impl},
         {"bytes_per_second", result.bytes_per_second},
         {"messages_per_second", result.messages_per_second},
         {"ratio_to_beast", RatioTo("beast", results, result)},
         {"allocations_per_message", result.allocations_per_message}});
    const double to_zlib = RatioTo("zlib", results, result);
    if (to_zlib > 0) list.back()["ratio_to_zlib"] = to_zlib;
  }
  std::puts(list.dump().c_str());
}

}  // namespace wsfuzz::bench
