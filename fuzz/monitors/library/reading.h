// The reading of a library's run. Every freedom that a library has is data
// here: a duty that is not owed, a fault with no deadline, a code that fits.
// So is the benefit of the doubt after one mistake, which keeps it from
// begetting others.

#ifndef WSFUZZ_FUZZ_MONITORS_LIBRARY_READING_H_
#define WSFUZZ_FUZZ_MONITORS_LIBRARY_READING_H_

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "fuzz/monitors/library/duty.h"
#include "fuzz/monitors/reading.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz::library {

inline constexpr Moment kNoMoment{kNever, kNever};

// A stream read on past its faults, with the first breach of each rule.
struct FaultyStream : Stream {
  std::vector<Fault> faults;
};

// What the library put on the wire, as far as it can be understood.
struct Output {
  FaultyStream stream;
  std::vector<std::pair<Moment, Fault>> faults;
  std::vector<Act> frames;
  std::vector<Act> messages;
  std::optional<Moment> unfinished;  // When a frame was left in part.
  Moment garbled = kNoMoment;        // From here on it cannot be.
};

// The application's calls.
struct Calls {
  // The first valid one that was refused while open; invalid one that was
  // taken.
  std::optional<Request> wrongly_refused;
  std::optional<Request> wrongly_taken;
  std::vector<Bytes> payloads;
  std::vector<Duty> messages;
  std::vector<Duty> pings_and_pongs;
  std::optional<Duty> close;
  Moment own_close = kNoMoment;
  Moment transport_end = kNoMoment;
  // From here on, the library and the caller differ over the outgoing message.
  Moment confused = kNoMoment;
  // An outgoing message is left unfinished, which may hold up control frames.
  bool mid_message = false;
};

// The first sign that the library has ended the connection.
struct Ending {
  Moment at = kNoMoment;
  const Record* failure = nullptr;
  const Record* report = nullptr;     // Of a Close.
  std::optional<uint16_t> sent_code;  // Of a Close that no call asked for.
  bool is_handshake = false;  // It took the peer's Close as a valid one.
  bool is_unjust = false;     // Nothing so far allows an end.
};

struct Lapse {
  Fault fault;
  // The moment by which it must fail, unless it need not notice.
  std::optional<Moment> deadline;
};

// It points into its script, its trace and itself.
struct Reading {
  // With `takes_long_forms`, the library is known to let F-09 by.
  Reading(const Script& played, std::span<const Reads> cuts,
          const Trace& recorded, const wsfuzz_endpoint& endpoint,
          bool takes_long_forms);
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;

  // The first and the last byte of the read that holds a byte.
  std::pair<size_t, size_t> ReadAround(size_t offset) const;

  const Script& script;
  std::span<const Reads> reads;
  std::vector<size_t> run_ends;  // One for each of `reads`.
  const Trace& trace;

  FaultyStream received;
  std::vector<Lapse> lapses;
  // The fault that explains a report of something not allowed below.
  const Fault* suspect = nullptr;
  // What a failure's Close may carry. Empty: anything.
  std::vector<uint16_t> fitting_codes;
  const Frame* last_close = nullptr;  // A whole Close, valid or not.

  // What is to be reported, and what was.
  std::vector<Duty> messages, pings, pongs;
  std::vector<Act> delivered, reported_pings, reported_pongs;
  std::optional<Duty> close_report;
  std::optional<Duty> end_report;  // Of the transport's end.
  // What is to be sent in reply.
  std::optional<Duty> pong_reply;
  std::optional<Duty> close_reply;
  // A report is a MUST where the application has to answer.
  bool answers_pings;
  bool answers_close;
  bool promises_no_heap;

  Calls calls;
  Output output;
  Ending ending;
};

FaultyStream ReadPastFaults(ByteView wire, StreamRules rules);

// `open_until` is the first moment at which the library may have ended.
Calls ReadCalls(const Script& script, const Trace& trace, Moment open_until);
Output ReadOutput(const Script& script, const Trace& trace, Moment confused);

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_MONITORS_LIBRARY_READING_H_
