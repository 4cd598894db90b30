// The parts of a script that repeat, and the same script with more or fewer
// repeats. Comparing those runs shows how a cost grows (resources.h).

#ifndef WSFUZZ_FUZZ_MONITORS_REPETITION_H_
#define WSFUZZ_FUZZ_MONITORS_REPETITION_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "fuzz/trace/trace.h"

namespace wsfuzz {

struct Repetition {
  // A row of like frames, one long payload, a row of like sends, one long send.
  enum class Kind : uint8_t { kFrames, kPayload, kSends, kSendData };

  Kind kind = Kind::kFrames;
  // What it spans: offsets in the wire, or indices of calls.
  size_t start = 0;
  size_t end = 0;
  size_t count = 0;   // Of repeats in the script itself.
  size_t period = 1;  // Frames or calls in one repeat.
  Bytes unit;         // One repeat: whole frames, or unmasked data.

  bool is_received() const { return kind <= Kind::kPayload; }
  // The bytes of one repeat, and the moment at which the first begins.
  size_t UnitSize(const Script& script) const;
  Moment Start(const Script& script) const;
  // Such as "4096 frames in a row".
  std::string Describe(size_t repeats) const;
};

// The longest of each kind, if it is long enough to measure.
std::vector<Repetition> RepetitionsOf(const Script& script);

// How the repeats of received bytes are cut.
enum class Delivery : uint8_t { kReadByRead, kAtOnce };

// `script` with that many repeats. `end` becomes the moment of the last.
Script WithRepeats(const Script& script, const Repetition& repetition,
                   size_t repeats, Delivery delivery, Moment& end);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_REPETITION_H_
