// The command line of wsfuzz_bench.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "measure.h"
#include "report.h"
#include "workload.h"

namespace wsfuzz::bench {
namespace {

constexpr double kMaxSeconds = 86400;

struct Arguments {
  std::vector<Workload> workloads;
  double seconds = 20;
  core::Kernels kernels;
  bool json = false;
  bool help = false;
};

void PrintUsage() {
  std::printf(
      "Usage: wsfuzz_bench [WORKLOAD...] [--time S] [--kernels PATH] "
      "[--json]\n\n"
      "Measures the core beside Beast, wslay, WebSocket++ and a bare XOR.\n\n"
      "  --time S        seconds in all (default 20)\n"
      "  --kernels PATH  portable, avx2 or avx512 (default: the fastest here)\n"
      "  --json          print JSON instead of a table\n\n"
      "Workloads (default: all):\n");
  for (const Workload& workload : AllWorkloads()) {
    std::printf("  %s\n", workload.name.c_str());
  }
}

double ParseSeconds(const std::string& text) {
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (*end == '\0' && seconds > 0 && seconds <= kMaxSeconds) return seconds;
  throw std::runtime_error("--time takes seconds above 0, up to a day, not '" +
                           text + "'");
}

core::Kernels ParseKernels(const std::string& name) {
  auto path = core::KernelPath::kPortable;
  if (name == "avx2") {
    path = core::KernelPath::kAvx2;
  } else if (name == "avx512") {
    path = core::KernelPath::kAvx512;
  } else if (name != "portable") {
    throw std::runtime_error("--kernels takes portable, avx2 or avx512, not '" +
                             name + "'");
  }
  if (core::IsAvailable(path)) return core::Kernels(path);
  throw std::runtime_error("this processor lacks " + name);
}

Arguments Parse(std::span<char*> words) {
  Arguments arguments;
  const std::vector<Workload> all = AllWorkloads();
  for (size_t i = 1; i < words.size(); ++i) {
    const std::string word = words[i];
    const auto value = [&] { return ++i < words.size() ? words[i] : ""; };
    const auto named = std::find_if(
        all.begin(), all.end(),
        [&](const Workload& workload) { return workload.name == word; });
    if (word == "--json") {
      arguments.json = true;
    } else if (word == "--help" || word == "-h") {
      arguments.help = true;
    } else if (word == "--time") {
      arguments.seconds = ParseSeconds(value());
    } else if (word == "--kernels") {
      arguments.kernels = ParseKernels(value());
    } else if (named != all.end()) {
      arguments.workloads.push_back(*named);
    } else {
      throw std::runtime_error("'" + word +
                               "' is no workload or option; --help lists them");
    }
  }
  if (arguments.workloads.empty()) arguments.workloads = all;
  return arguments;
}

void Run(const Arguments& arguments) {
  if (arguments.help) return PrintUsage();
  const std::vector<Result> results =
      Measure(arguments.workloads, arguments.kernels, arguments.seconds);
  if (arguments.json) return PrintJson(results);
  PrintTable(results);
}

}  // namespace
}  // namespace wsfuzz::bench

int main(int argc, char** argv) {
  try {
    wsfuzz::bench::Run(wsfuzz::bench::Parse({argv, static_cast<size_t>(argc)}));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "wsfuzz_bench: %s\n", error.what());
    return 2;
  }
}
