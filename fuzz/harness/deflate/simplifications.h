// The features of compressed traffic that a fault may depend on, each with the
// change that takes it away.

#ifndef WSFUZZ_FUZZ_HARNESS_DEFLATE_SIMPLIFICATIONS_H_
#define WSFUZZ_FUZZ_HARNESS_DEFLATE_SIMPLIFICATIONS_H_

#include <span>
#include <string_view>

#include "fuzz/monitors/library/clause.h"
#include "fuzz/scenario/scenario.h"

namespace wsfuzz::deflate {

struct Simplification {
  library::Clause cause;    // The fault's name if this change cures it.
  std::string_view passes;  // Such as "with its fragments joined".
  void (*apply)(Scenario&);
  bool bears_on_sending = false;
  // If this one cures the fault too, it gives the better name.
  const Simplification* narrower = nullptr;
};

// In the order in which to make them. A scenario is given as frames.
std::span<const Simplification> Simplifications();

}  // namespace wsfuzz::deflate

#endif  // WSFUZZ_FUZZ_HARNESS_DEFLATE_SIMPLIFICATIONS_H_
