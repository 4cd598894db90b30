// The command line of wsfuzz_bench.

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "measure.h"
#include "report.h"
#include "workload.h"

namespace wsfuzz::bench {
namespace {

constexpr double kMaxSeconds = 86400;

struct Arguments {
  std::vector<std::string> workloads;
  double seconds = 20;
  std::string kernels;
  bool json = false;
};

void AddFlags(CLI::App& app, Arguments& arguments) {
  std::vector<std::string> names;
  for (const Workload& workload : AllWorkloads()) {
    names.push_back(workload.name);
  }
  app.add_option("workload", arguments.workloads,
                 "The workloads (default: all)")
      ->check(CLI::IsMember(names));
  app.add_option("--time", arguments.seconds, "Seconds in all (default: 20)")
      ->check(CLI::Range(0.001, kMaxSeconds));
  app.add_option("--kernels", arguments.kernels,
                 "The core's kernel path (default: the fastest here)")
      ->check(CLI::IsMember({"portable", "avx2", "avx512"}));
  app.add_flag("--json", arguments.json, "Print JSON instead of a table");
}

core::Kernels KernelsNamed(const std::string& name) {
  if (name.empty()) return {};
  const auto path = name == "avx512" ? core::KernelPath::kAvx512
                    : name == "avx2" ? core::KernelPath::kAvx2
                                     : core::KernelPath::kPortable;
  if (core::IsAvailable(path)) return core::Kernels(path);
  throw std::runtime_error("this processor lacks " + name);
}

int Run(int argc, char** argv) {
  CLI::App app(
      "Measures the core beside Beast, wslay, WebSocket++, a bare XOR and bare "
      "zlib.");
  Arguments arguments;
  AddFlags(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  std::vector<Workload> workloads = AllWorkloads();
  const std::vector<std::string>& named = arguments.workloads;
  std::erase_if(workloads, [&](const Workload& workload) {
    return !named.empty() &&
           std::count(named.begin(), named.end(), workload.name) == 0;
  });
  const std::vector<Result> results =
      Measure(workloads, KernelsNamed(arguments.kernels), arguments.seconds);
  (arguments.json ? PrintJson : PrintTable)(results);
  return 0;
}

}  // namespace
}  // namespace wsfuzz::bench

int main(int argc, char** argv) {
  try {
    return wsfuzz::bench::Run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "wsfuzz_bench: %s\n", error.what());
    return 2;
  }
}
