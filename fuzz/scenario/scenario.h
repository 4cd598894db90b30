// A scenario as it is written and mutated. Both forms spell exactly this.
//
// The peer's bytes and the reads that deliver them are separate steps: bytes
// and frames are put on the wire, and reads take them off. So a cut can fall
// anywhere while a frame stays a frame. What is left at the end is read last.

#ifndef WSFUZZ_FUZZ_SCENARIO_SCENARIO_H_
#define WSFUZZ_FUZZ_SCENARIO_SCENARIO_H_

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "fuzz/scenario/data.h"
#include "fuzz/scenario/frame_codec.h"
#include "fuzz/scenario/settings.h"

namespace wsfuzz {

struct WireBytes {
  Data data;

  bool operator==(const WireBytes&) const = default;
};

struct WireFrame {
  Opcode opcode = Opcode::kText;
  bool fin = true;
  uint8_t rsv = 0;
  // With neither of these two, the frame is masked as the role demands.
  std::optional<Key> key;
  bool unmasked = false;
  // The length is written in at least this form.
  LengthForm form = LengthForm::k7Bit;
  // Declared in place of the payload's true length.
  std::optional<uint64_t> length;
  Data data;  // Unmasked.

  Header HeaderFor(Role receiver) const;

  bool operator==(const WireFrame&) const = default;
};

// Up to `count` reads of up to `size` bytes, ending when the wire is empty.
struct Read {
  std::optional<uint64_t> size;  // Unset: all there is.
  uint64_t count = 1;

  bool operator==(const Read&) const = default;
};

struct Send {
  Role side = Role::kServer;  // Who calls. Only a pair has a choice.
  Opcode opcode = Opcode::kText;
  bool fin = true;               // Set for a control frame.
  std::optional<uint16_t> code;  // A Close without one has no data.
  Data data;

  bool operator==(const Send&) const = default;
};

struct EndOfTransport {
  bool operator==(const EndOfTransport&) const = default;
};

// In a pair, `side` reads from what the other has sent.
struct Pass {
  Role side = Role::kServer;
  Read read;

  bool operator==(const Pass&) const = default;
};

using Step =
    std::variant<WireBytes, WireFrame, Read, Send, EndOfTransport, Pass>;

struct Scenario {
  Settings settings;
  std::vector<Step> steps;

  bool operator==(const Scenario&) const = default;
};

// The step's data, or null if its kind has none.
const Data* DataOf(const Step& step);
Data* DataOf(Step& step);

// How many bytes a step puts on the wire to `receiver`.
uint64_t WireSize(const Step& step, Role receiver);

// What counts against the limits on expansion: all data, and the longest
// header for each frame. UINT64_MAX if it is more.
uint64_t ExpandedSize(const Step& step);
uint64_t ExpandedSize(const Scenario& scenario);

// Shortens data and drops frames until the expanded size is within `bound`.
void Truncate(Scenario& scenario, uint64_t bound);

bool Plays(Target target, const Step& step);

// Makes `scenario` one for `target`: sets the role that the target fixes, and
// drops the steps that it does not play.
void Aim(Scenario& scenario, Target target);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_SCENARIO_H_
