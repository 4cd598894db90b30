// All that an endpoint was seen to do in one scenario.

#ifndef WSFUZZ_FUZZ_ENDPOINTS_TRACE_H_
#define WSFUZZ_FUZZ_ENDPOINTS_TRACE_H_

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fuzz/catalogue.h"
#include "fuzz/scenario/bytes.h"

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
};

constexpr bool IsMessage(Event event) { return event <= Event::kBinary; }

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

class Trace {
 public:
  // A record is never dated before the one ahead of it.
  void Add(Record record, ByteView data = {});
  void AddStreamed(Moment at, ByteView payload);

  std::span<const Record> records() const { return records_; }
  std::span<const Record> At(Moment moment) const;
  // These give null if there is none.
  const Record* Find(Event event, Moment moment) const;
  const Record* First(Event event) const;
  ByteView DataOf(const Record& record) const;

  State final_state() const { return state_; }
  ByteView sent() const { return sent_; }
  // All payload that was handed over in pieces, and when the last piece was.
  ByteView streamed() const { return streamed_; }
  Moment last_streamed() const { return last_streamed_; }

  // The start of the first read or call that used the heap; that got stuck.
  std::optional<Moment> allocated;
  std::optional<Moment> stalled;
  // The steps whose calls were not made, as the library had reported an end.
  std::vector<size_t> steps_after_end;

 private:
  std::vector<Record> records_;
  Bytes data_;
  Bytes sent_;
  Bytes streamed_;
  Moment last_streamed_;
  State state_ = State::kOpen;
};

std::string_view Name(State state);
std::string_view Name(Event event);

// "byte 7", "call 2".
std::string Describe(Moment moment);
// Such as "fail 1002 (F-07)" or "sent pong "a"".
std::string Describe(const Trace& trace, const Record& record);
// All that happened at `moment`, or "nothing".
std::string Describe(const Trace& trace, Moment moment);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_ENDPOINTS_TRACE_H_
