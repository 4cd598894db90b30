#include <algorithm>
#include <exception>

#include "tools/command/findings/benchmark/benchmark.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

absl::Status RunBenchmark(std::string_view mode,
                          std::vector<std::string> mutants) {
  if (mode != "minimize" && mode != "compare" && mode != "triage") {
    return Error(
        "usage: findings_benchmark minimize|compare|triage [MUTANT...]");
  }
  // Faults of different kinds, crashes among them.
  if (mutants.empty() && mode != "minimize") {
    mutants = {"rsv3-unchecked", "close-reason-unjudged",
               "utf8-judged-per-fragment", "eof-unreported-while-closing",
               "close-reason-overflows-body"};
    if (mode == "compare") {
      mutants.insert(mutants.end(),
                     {"empty-message-dropped", "message-offset-in-16-bits",
                      "bad-utf8-closes-with-1002", "eof-reported-when-closed",
                      "second-header-byte-assumed"});
    }
  }
  ASSIGN_OR_RETURN(const std::vector<Specimen> specimens,
                   LoadSpecimens(mutants));
  return mode == "triage" ? MeasureTriage(specimens)
                          : MeasureMinimizers(specimens, mode == "compare");
}

}  // namespace
}  // namespace wsfuzz

int main(int argc, char** argv) {
  absl::Status status;
  try {
    status = wsfuzz::RunBenchmark(argc > 1 ? argv[1] : "",
                                  {argv + std::min(argc, 2), argv + argc});
  } catch (const std::exception& error) {
    status = wsfuzz::Error(error.what());
  }
  if (!status.ok()) wsfuzz::Note(status);
  return status.ok() ? 0 : 2;
}
