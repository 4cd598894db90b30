// The steps of a scenario.
//
// The peer's bytes and the reads that deliver them are separate steps: bytes
// and frames are put on the wire, and reads take them off. So a cut can fall
// anywhere while a frame stays a frame. What is left at the end is read last.

#ifndef WSFUZZ_FUZZ_SCENARIO_STEPS_H_
#define WSFUZZ_FUZZ_SCENARIO_STEPS_H_

#include <cstdint>
#include <optional>
#include <type_traits>
#include <variant>

#include "fuzz/protocol/capability.h"
#include "fuzz/scenario/data.h"
#include "fuzz/scenario/settings.h"

namespace wsfuzz {

struct WireBytes {
  static constexpr StepKind kKind = StepKind::kBytes;
  Data data;

  bool operator==(const WireBytes&) const = default;
};

struct WireFrame {
  static constexpr StepKind kKind = StepKind::kFrame;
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
  static constexpr StepKind kKind = StepKind::kRead;
  std::optional<uint64_t> size;  // Unset: all there is.
  uint64_t count = 1;

  bool operator==(const Read&) const = default;
};

struct Send {
  static constexpr StepKind kKind = StepKind::kSend;
  Role side = Role::kServer;  // Who calls. Only a pair has a choice.
  Opcode opcode = Opcode::kText;
  bool fin = true;               // Set for a control frame.
  std::optional<uint16_t> code;  // A Close without one has no data.
  Data data;

  bool operator==(const Send&) const = default;
};

struct EndOfTransport {
  static constexpr StepKind kKind = StepKind::kTransport;
  static constexpr Capabilities kNeeds = {Capability::kSeesTransportEnd};
  bool operator==(const EndOfTransport&) const = default;
};

// In a pair, `side` reads from what the other has sent.
struct Pass {
  static constexpr StepKind kKind = StepKind::kPass;
  Role side = Role::kServer;
  Read read;

  bool operator==(const Pass&) const = default;
};

inline constexpr size_t kMostConnections = 4;

// The steps that follow are this connection's. It is opened when first named.
struct Switch {
  static constexpr StepKind kKind = StepKind::kTransport;
  static constexpr Capabilities kNeeds = {Capability::kSeveralConnections};
  uint8_t connection = 0;  // Below kMostConnections. People count from 1.

  bool operator==(const Switch&) const = default;
};

// The connection is destroyed as it stands, and a new one takes its number.
struct Reopen {
  static constexpr StepKind kKind = StepKind::kTransport;
  static constexpr Capabilities kNeeds = {Capability::kSeveralConnections};
  bool operator==(const Reopen&) const = default;
};

// From now on the transport takes only `room` more bytes of what is written.
struct Block {
  static constexpr StepKind kKind = StepKind::kTransport;
  static constexpr Capabilities kNeeds = {Capability::kResumesWriting};
  std::optional<uint64_t> room;  // Unset: it takes everything again.

  bool operator==(const Block&) const = default;
};

// The Send that comes next waits for the callback of a later message.
struct OnMessage {
  static constexpr StepKind kKind = StepKind::kTransport;
  static constexpr Capabilities kNeeds = {Capability::kCallsBack};
  uint8_t skipped = 0;  // How many messages are delivered before that one.

  bool operator==(const OnMessage&) const = default;
};

// The order is part of the engine form, so a new step goes last.
using Step = std::variant<WireBytes, WireFrame, Read, Send, EndOfTransport,
                          Pass, Switch, Reopen, Block, OnMessage>;

// A Send with its data expanded.
struct SendCall {
  Opcode opcode = Opcode::kText;
  bool fin = true;
  std::optional<uint16_t> code;
  Bytes data;

  // What its frame would carry: a Close's code, then the data.
  Bytes Payload() const;
};

// What an executor can do to a connection between two reads.
using Action =
    std::variant<SendCall, EndOfTransport, Switch, Reopen, Block, OnMessage>;

// Such a step is an Action as it stands.
template <typename T>
concept TransportEvent = T::kKind == StepKind::kTransport;

// Such a step changes a connection's surroundings, and gives it no input.
template <typename T>
concept Surrounding = TransportEvent<T> && !std::is_same_v<T, EndOfTransport>;

// For a Step or an Action.
template <typename... Kinds>
bool IsSurrounding(const std::variant<Kinds...>& step) {
  return ((Surrounding<Kinds> && std::holds_alternative<Kinds>(step)) || ...);
}

inline StepKind KindOf(const Step& step) {
  return std::visit([](const auto& typed) { return typed.kKind; }, step);
}

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_STEPS_H_
