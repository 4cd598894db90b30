// The measurements of docs/findings.md. Each prints a table.

#ifndef WSFUZZ_TOOLS_COMMAND_FINDINGS_BENCHMARK_BENCHMARK_H_
#define WSFUZZ_TOOLS_COMMAND_FINDINGS_BENCHMARK_BENCHMARK_H_

#include <vector>

#include "tools/command/findings/benchmark/burial.h"

namespace wsfuzz {

// `wsfuzz minimize` on each reproducer, buried in 100 KB; with `rivals`, also
// libFuzzer's minimizer and afl-tmin.
absl::Status MeasureMinimizers(const std::vector<Specimen>& specimens,
                               bool rivals);

// `wsfuzz triage` on 1,000 and on 10,000 crash files of these mutants.
absl::Status MeasureTriage(const std::vector<Specimen>& specimens);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FINDINGS_BENCHMARK_BENCHMARK_H_
