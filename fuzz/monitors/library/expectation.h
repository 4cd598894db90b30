// What a library must or may do, matched with what it did. A library cannot
// tell which byte caused an event, so the two are matched by their order.

#ifndef WSFUZZ_FUZZ_MONITORS_LIBRARY_EXPECTATION_H_
#define WSFUZZ_FUZZ_MONITORS_LIBRARY_EXPECTATION_H_

#include <optional>
#include <span>
#include <string>

#include "fuzz/protocol/frame_codec.h"
#include "fuzz/trace/trace.h"

namespace wsfuzz::library {

// A message or a control frame, reported or sent.
struct Act {
  Opcode kind = Opcode::kText;
  ByteView payload;
  Moment at;
};

// An act that is allowed from its moment on.
struct Expectation : Act {
  bool owed = true;

  bool IsMetBy(const Act& act) const {
    return act.kind == kind && act.at >= at && Equal(act.payload, payload);
  }
};

struct Mismatch {
  enum Kind { kMissing, kRepeated, kWrongKind, kWrongBytes, kStray };

  Kind kind = kMissing;
  const Expectation* expectation = nullptr;  // Null for a stray act.
  const Act* act = nullptr;                  // Null for a missing one.
  // Nothing more was required, so the act may stem from a later frame.
  bool is_surplus = false;

  Moment at() const { return act ? act->at : expectation->at; }
};

// The first place where `acts` are not `expectations`, less some that are not
// owed.
std::optional<Mismatch> FirstMismatch(std::span<const Expectation> expectations,
                                      std::span<const Act> acts);

// Such as `text "a"`, shown from where it parts from `other`.
std::string Describe(const Act* act, const Act* other = nullptr);

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_MONITORS_LIBRARY_EXPECTATION_H_
