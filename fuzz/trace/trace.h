// All that an endpoint was seen to do in one scenario.

#ifndef WSFUZZ_FUZZ_TRACE_TRACE_H_
#define WSFUZZ_FUZZ_TRACE_TRACE_H_

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fuzz/protocol/catalogue.h"
#include "fuzz/scenario/script.h"

namespace wsfuzz {

// A cause: a received byte or a call. Moments are ordered in time, and do not
// depend on how the stream is cut into reads.
struct Moment {
  size_t offset = 0;  // Bytes received, the causing one included.
  size_t call = 0;    // The causing call, from 1, or 0 for a byte.

  bool operator==(const Moment&) const = default;
  // NOLINTNEXTLINE(modernize-use-nullptr): it means the 0 of the comparison.
  std::strong_ordering operator<=>(const Moment&) const = default;
};

enum class State : uint8_t { kOpen, kClosing, kClosed };

enum class Event : uint8_t {
  kText,
  kBinary,
  kPing,
  kPong,
  kClose,
  kFail,
  kRefused,
  kSent,
  kState,
  kHeader,  // Its data is the decoded header, written out again.
  kFrameEnd,
  kOpen,  // Its data is the subprotocol.
};

constexpr bool IsMessage(Event event) { return event <= Event::kBinary; }

// Those of `dated`, which is in the order of time, that belong to `moment`.
template <typename Dated>
std::span<const Dated> AtMoment(const std::vector<Dated>& dated,
                                Moment moment) {
  const auto first =
      std::partition_point(dated.begin(), dated.end(),
                           [&](const Dated& one) { return one.at < moment; });
  auto last = first;
  while (last != dated.end() && last->at == moment) ++last;
  return {first, last};
}

struct Record {
  Event event = Event::kText;
  Moment at;
  uint16_t code = 0;
  std::optional<Id> rule;
  State state = State::kOpen;
  // Where the trace keeps this record's data.
  size_t data_start = 0;
  size_t data_size = 0;
};

// Something that an executor could not make sure of, after `offset` bytes.
struct Caveat {
  size_t offset = 0;
  std::string reason;
};

struct Opening;

class Trace {
 public:
  // A record is never dated before the one ahead of it.
  void Add(Record record, ByteView data = {});
  void AddStreamed(Moment at, ByteView payload);

  std::span<const Record> records() const { return records_; }
  std::span<const Record> At(Moment at) const { return AtMoment(records_, at); }
  // These give null if there is none.
  const Record* Find(Event event, Moment moment) const;
  const Record* First(Event event) const;
  ByteView DataOf(const Record& record) const;

  State final_state() const { return state_; }
  ByteView sent() const { return sent_; }
  // All payload that was handed over in pieces, and when the last piece was.
  ByteView streamed() const { return streamed_; }
  Moment last_streamed() const { return last_streamed_; }

  // Null unless the script has a handshake. The records are of what followed
  // it.
  std::shared_ptr<const Opening> opening;
  // What the heads agree on, if the frames are under permessage-deflate. It is
  // filled in by whoever has judged the opening.
  std::optional<deflate::Parameters> compression;
  // The start of the first read or call that used the heap; that got stuck.
  std::optional<Moment> allocated;
  std::optional<Moment> stalled;
  // The first call to send that changed the data that it was given.
  std::optional<Moment> changed_data;
  // The steps whose calls were not made, as the library had reported an end.
  std::vector<size_t> steps_after_end;
  // From each short write until the transport has room again, if it ever has.
  struct Blockage {
    Moment from;
    std::optional<Moment> until;
  };
  std::vector<Blockage> blockages;
  // Only a running program's trace has these two. What follows the first proves
  // nothing, and is not judged. The second is the first cut that was not
  // forced.
  std::optional<Caveat> inconclusive;
  std::optional<Caveat> unforced_cut;

 private:
  std::vector<Record> records_;
  Bytes data_;
  Bytes sent_;
  Bytes streamed_;
  Moment last_streamed_;
  State state_ = State::kOpen;
};

// What binds the compressed messages of `sender`. Unset if none may be sent.
inline std::optional<deflate::Window> WindowOf(Role sender,
                                               const Trace& trace) {
  if (!trace.compression) return std::nullopt;
  return sender == Role::kServer ? trace.compression->server
                                 : trace.compression->client;
}

// What one endpoint met, and what it did.
struct Side {
  Script script;
  Trace trace;
};

struct Pair {
  std::array<Side, 2> sides;  // By role.
  // False if the two were still answering each other when play was cut off.
  bool drained = true;
};

// The moment at which a text of `size` bytes is declared over.
constexpr Moment EndOfText(size_t size) { return {size, 1}; }

std::string_view Name(State state);
std::string_view Name(Event event);

// "byte 7", "call 2".
std::string Describe(Moment moment);
// Such as "fail 1002 (F-07)" or "sent pong "a"".
std::string Describe(const Trace& trace, const Record& record);
// All that happened at `moment`, or "nothing".
std::string Describe(const Trace& trace, Moment moment);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_TRACE_TRACE_H_
