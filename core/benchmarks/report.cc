#include "report.h"

#include <algorithm>
#include <cstdio>
#include <string_view>

#include "nlohmann/json.hpp"

namespace wsfuzz::bench {
namespace {

double RatioToBeast(const std::vector<Result>& results, const Result& result) {
  const auto beast =
      std::find_if(results.begin(), results.end(), [&](const Result& other) {
        return other.workload == result.workload && other.impl == "beast";
      });
  return result.bytes_per_second / beast->bytes_per_second;
}

}  // namespace

void PrintTable(const std::vector<Result>& results) {
  std::printf("%-20s %-12s %9s %12s %9s %15s\n", "workload", "impl", "MB/s",
              "ns/message", "vs beast", "allocs/message");
  std::string_view workload;
  for (const Result& result : results) {
    const bool starts_group = result.workload != workload;
    workload = result.workload;
    std::printf(
        "%s%-20s %-12s %9.0f %12.1f %9.2f %15.2f\n", starts_group ? "\n" : "",
        starts_group ? result.workload.c_str() : "", result.impl.c_str(),
        result.bytes_per_second / 1e6, 1e9 / result.messages_per_second,
        RatioToBeast(results, result), result.allocations_per_message);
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
         {"ratio_to_beast", RatioToBeast(results, result)},
         {"allocations_per_message", result.allocations_per_message}});
  }
  std::puts(list.dump().c_str());
}

}  // namespace wsfuzz::bench
