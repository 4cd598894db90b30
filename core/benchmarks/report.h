// Prints results on standard output.

#ifndef WSFUZZ_CORE_BENCHMARKS_REPORT_H_
#define WSFUZZ_CORE_BENCHMARKS_REPORT_H_

#include <vector>

#include "measure.h"

namespace wsfuzz::bench {

void PrintTable(const std::vector<Result>& results);
void PrintJson(const std::vector<Result>& results);

}  // namespace wsfuzz::bench

#endif  // WSFUZZ_CORE_BENCHMARKS_REPORT_H_
