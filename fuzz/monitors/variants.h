// The other ways of playing a script that C-01 and C-07 compare it with.

#ifndef WSFUZZ_FUZZ_MONITORS_VARIANTS_H_
#define WSFUZZ_FUZZ_MONITORS_VARIANTS_H_

#include <optional>
#include <string_view>
#include <vector>

#include "fuzz/scenario/script.h"

namespace wsfuzz {

struct ReferenceParse;

struct Recut {
  std::string_view how;
  std::vector<Reads> reads;
};

// Cuts other than the script's own: the fewest and a fine one, and with `many`
// several more. They depend on the script alone, and their number is bounded.
std::vector<Recut> RecutsOf(const Script& script, const ReferenceParse& parse,
                            bool many);
// Those that a connection is played in.
std::vector<Recut> RecutsOf(const Script& script);

// `script` less the Pings and Pongs inside its finished messages, with its cuts
// and calls left in place. Unset if it has none.
std::optional<Script> WithoutControls(const Script& script,
                                      const ReferenceParse& parse);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_VARIANTS_H_
