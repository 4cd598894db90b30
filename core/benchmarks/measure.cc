#include "measure.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <deque>
#include <functional>
#include <memory>
#include <stdexcept>
#include <utility>

#include "allocations.h"
#include "contender.h"

namespace wsfuzz::bench {
namespace {

// Each round times every entry once, so that drift hits all of them alike.
constexpr size_t kRounds = 15;

// One contender on one workload.
class Entry {
 public:
  using Factory = std::function<std::unique_ptr<Contender>(Harness&)>;

  Entry(const Workload& workload, std::string impl, const Factory& make)
      : harness_(workload),
        impl_(std::move(impl)),
        contender_(make(harness_)) {}

  // Checks the contents of a first pass, then registers a benchmark of as many
  // passes as fill `seconds`.
  void Register(double seconds) {
    Pass(/*check_contents=*/true);
    int passes = 0;
    const std::clock_t start = std::clock();
    double elapsed = 0;
    while (elapsed < seconds / 2) {
      Pass(/*check_contents=*/false);
      ++passes;
      elapsed = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    }
    benchmark::RegisterBenchmark(name().c_str(), [this](
                                                     benchmark::State& state) {
      Run(state);
    })->Iterations(std::max(1, static_cast<int>(passes * seconds / elapsed)));
  }

  void AddSample(double seconds_per_pass) {
    samples_.push_back(seconds_per_pass);
  }

  Result Summarize() {
    const Workload& workload = harness_.workload();
    std::sort(samples_.begin(), samples_.end());
    const double median = samples_.at(samples_.size() / 2);
    const auto count = static_cast<double>(workload.count);
    return {
        .workload = workload.name,
        .impl = impl_,
        .bytes_per_second = static_cast<double>(workload.wire.size()) / median,
        .messages_per_second = count / median,
        .allocations_per_message = static_cast<double>(allocations_) /
                                   static_cast<double>(passes_) / count};
  }

 private:
  std::string name() const { return harness_.workload().name + "/" + impl_; }

  void Run(benchmark::State& state) {
    while (state.KeepRunning()) Pass(/*check_contents=*/false);
  }

  void RunWorkload() {
    switch (harness_.workload().direction) {
      case Workload::Direction::kReceive:
        return contender_->ReceiveAll();
      case Workload::Direction::kSend:
        return contender_->SendAll();
      case Workload::Direction::kAccept:
        return contender_->AcceptAll();
      case Workload::Direction::kConnect:
        return contender_->ConnectAll();
    }
  }

  void Pass(bool check_contents) {
    const uint64_t allocations_before = AllocationCount();
    harness_.Begin(check_contents);
    RunWorkload();
    allocations_ += AllocationCount() - allocations_before;
    ++passes_;
    if (impl_ != "xor" && !harness_.Passed()) {
      throw std::runtime_error(name() +
                               ": the messages are not the workload's");
    }
  }

  Harness harness_;
  std::string impl_;
  std::unique_ptr<Contender> contender_;
  std::vector<double> samples_;
  uint64_t passes_ = 0;
  uint64_t allocations_ = 0;
};

// Hands each timing to its entry, and prints nothing.
class Collector : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(std::deque<Entry>& entries) : entries_(entries) {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      entries_.at(static_cast<size_t>(run.family_index))
          .AddSample(run.cpu_accumulated_time /
                     static_cast<double>(run.iterations));
    }
  }

 private:
  std::deque<Entry>& entries_;
};

}  // namespace

std::vector<Result> Measure(const std::vector<Workload>& workloads,
                            core::Kernels kernels, double seconds) {
  std::deque<Entry> entries;
  for (const Workload& workload : workloads) {
    entries.emplace_back(workload, "core", [kernels](Harness& harness) {
      return MakeCore(harness, kernels, Calls::kBatch);
    });
    if (workload.direction == Workload::Direction::kReceive &&
        !workload.is_compressed()) {
      entries.emplace_back(workload, "core-single",
                           [kernels](Harness& harness) {
                             return MakeCore(harness, kernels, Calls::kSingle);
                           });
    }
    entries.emplace_back(workload, "beast", MakeBeast);
    if (workload.is_compressed()) {
      entries.emplace_back(workload, "zlib", MakeZlib);
      continue;
    }
    if (!workload.is_handshake()) {  // wslay has none.
      entries.emplace_back(workload, "wslay", MakeWslay);
    }
    entries.emplace_back(workload, "websocketpp", MakeWebsocketpp);
    if (workload.direction == Workload::Direction::kReceive &&
        workload.read_size == kReadSize) {
      entries.emplace_back(workload, "xor", MakeXor);
    }
  }
  for (Entry& entry : entries) {
    entry.Register(seconds /
                   static_cast<double>(entries.size() * (kRounds + 1)));
  }

  Collector collector(entries);
  for (size_t round = 1; round <= kRounds; ++round) {
    std::fprintf(stderr, "round %zu of %zu\n", round, kRounds);
    benchmark::RunSpecifiedBenchmarks(&collector, "all");
  }
  benchmark::ClearRegisteredBenchmarks();

  std::vector<Result> results;
  results.reserve(entries.size());
  for (Entry& entry : entries) results.push_back(entry.Summarize());
  return results;
}

}  // namespace wsfuzz::bench
