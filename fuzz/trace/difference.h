#ifndef WSFUZZ_FUZZ_TRACE_DIFFERENCE_H_
#define WSFUZZ_FUZZ_TRACE_DIFFERENCE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "fuzz/trace/trace.h"

namespace wsfuzz {

struct Difference {
  size_t index = 0;  // How many records the traces share.
  Moment at;
  std::string field;  // Such as "fail code" or "ping missing".
};

// Where the records of `trace` first part from those of `reference`.
std::optional<Difference> FirstDifference(const Trace& trace,
                                          const Trace& reference);

// The records around `difference` in two columns under these titles.
std::string SideBySide(const Difference& difference, const Trace& trace,
                       std::string_view title, const Trace& reference,
                       std::string_view reference_title);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_TRACE_DIFFERENCE_H_
