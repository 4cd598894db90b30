// A scenario expanded to what one endpoint meets: bytes, reads and calls.

#ifndef WSFUZZ_FUZZ_SCENARIO_SCRIPT_H_
#define WSFUZZ_FUZZ_SCENARIO_SCRIPT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

// Something done on our side, between two reads.
struct Call {
  size_t offset = 0;  // How many bytes were received before it.
  size_t step = 0;    // Its index in the scenario.
  Action action;
  // It was made from a message's callback, within the read or call before it.
  bool is_from_callback = false;
};

// `count` reads of `size` bytes each.
struct Reads {
  size_t size = 0;
  size_t count = 1;
};

// In place of a step's index: the bytes that were not read by the end.
inline constexpr size_t kLaterBytes = SIZE_MAX;
// Likewise: the cuts past those that a profile allows.
inline constexpr size_t kLaterCuts = SIZE_MAX - 1;
// Likewise: the opening handshake; all the steps after it.
inline constexpr size_t kWholeHandshake = SIZE_MAX - 2;
inline constexpr size_t kAllSteps = SIZE_MAX - 3;
// Likewise: the setting that turns compression on.
inline constexpr size_t kCompression = SIZE_MAX - 4;

// A step of the scenario that the endpoint was spared.
struct UnplayedStep {
  size_t step = 0;
  std::string_view reason;
};

// No read reaches across a call's offset, and together they cover `wire`.
struct Script {
  Settings settings;
  Bytes wire;
  std::vector<Reads> reads;
  std::vector<Call> calls;
  std::vector<UnplayedStep> unplayed;
};

SendCall Expand(const Send& send);

// Adds the reads that `read` makes of `available` bytes. Returns their sum.
size_t AddReads(const Read& read, size_t available, std::vector<Reads>& reads);

// For every target but the pair, whose bytes arise as it is played. A scenario
// of several connections is expanded strand by strand (strands.h).
Script Expand(const Scenario& scenario);

// Drops the wire from `size` on, with its reads and the calls after them.
void CutShort(Script& script, size_t size);

// How many bytes of the wire share a read with the end of the head.
size_t JoinedSize(const Script& script, std::span<const Reads> reads);

// One call to the encoder.
struct Encoding {
  Header header;
  std::optional<Bytes> payload;  // Unset: the header alone is asked for.
  size_t room = 0;
};

// The calls for those frames of `scenario` that an encoder can be asked for:
// with the scenario's room where that is too little, then with just enough.
std::vector<Encoding> EncodingsOf(const Scenario& scenario);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_SCRIPT_H_
