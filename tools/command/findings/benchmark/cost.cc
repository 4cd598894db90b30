#include "tools/command/findings/benchmark/cost.h"

#include <fcntl.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <map>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"

namespace wsfuzz {
namespace {

struct ProcessUse {
  pid_t id = 0;
  uint64_t ticks = 0;  // With those of the children that it has reaped.
  uint64_t pages = 0;
};

// By parent. The fields are numbered as in proc(5).
std::multimap<pid_t, ProcessUse> AllProcesses() {
  std::multimap<pid_t, ProcessUse> processes;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    pid_t id = 0;
    std::string line;
    if (!absl::SimpleAtoi(entry.path().filename().string(), &id) ||
        !std::getline(std::ifstream(entry.path() / "stat"), line)) {
      continue;
    }
    const std::vector<std::string> fields =
        absl::StrSplit(line.substr(line.rfind(')') + 2), ' ');
    const auto field = [&](size_t number) {
      return std::stoull(fields.at(number - 3));
    };
    processes.emplace(
        field(4), ProcessUse{id, field(14) + field(15) + field(16) + field(17),
                             field(24)});
  }
  return processes;
}

// Our child comes first.
std::vector<ProcessUse> Descendants() {
  const std::multimap<pid_t, ProcessUse> processes = AllProcesses();
  std::vector<ProcessUse> family = {{getpid()}};
  for (size_t i = 0; i < family.size(); ++i) {
    const auto [first, last] = processes.equal_range(family[i].id);
    for (auto child = first; child != last; ++child) {
      family.push_back(child->second);
    }
  }
  return {family.begin() + 1, family.end()};
}

void Sample(const std::vector<ProcessUse>& family, Cost& cost) {
  if (family.empty()) return;
  const auto page = static_cast<uint64_t>(getpagesize());
  ProcessUse sum;
  for (const ProcessUse& process : family) {
    sum.ticks += process.ticks;
    sum.pages += process.pages;
  }
  cost.processor_seconds = std::max(
      cost.processor_seconds, static_cast<double>(sum.ticks) /
                                  static_cast<double>(sysconf(_SC_CLK_TCK)));
  cost.own_bytes = std::max(cost.own_bytes, family[0].pages * page);
  cost.all_bytes = std::max(cost.all_bytes, sum.pages * page);
}

double SecondsOfReapedChildren() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return absl::ToDoubleSeconds(absl::DurationFromTimeval(usage.ru_utime) +
                               absl::DurationFromTimeval(usage.ru_stime));
}

}  // namespace

absl::StatusOr<Cost> MeasureCost(Launch launch, const Path& log,
                                 double most_processor_seconds) {
  ASSIGN_OR_RETURN(const Descriptor output,
                   Descriptor::Open(log, O_WRONLY | O_CREAT | O_TRUNC));
  launch.output = launch.errors = output.get();
  const double reaped_before = SecondsOfReapedChildren();
  const absl::Time start = absl::Now();
  ASSIGN_OR_RETURN(Child child, Child::Start(launch));
  Cost cost;
  for (size_t round = 0; !child.Poll(); ++round) {
    absl::SleepFor(absl::Milliseconds(5));
    if (round % 20 != 0) continue;
    const std::vector<ProcessUse> family = Descendants();
    Sample(family, cost);
    if (cost.processor_seconds < most_processor_seconds) continue;
    for (const ProcessUse& process : family) kill(process.id, SIGINT);
  }
  cost.status = child.Wait();
  cost.seconds = absl::ToDoubleSeconds(absl::Now() - start);
  cost.processor_seconds = std::max(cost.processor_seconds,
                                    SecondsOfReapedChildren() - reaped_before);
  return cost;
}

}  // namespace wsfuzz
