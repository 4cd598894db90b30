// The reference parse of a library's run. Every freedom that a library has is
// data here: an expectation that is not owed, a fault with no deadline, a code
// that fits. After one mistake less is expected, so that it is not reported
// again as others.

#ifndef WSFUZZ_FUZZ_MONITORS_LIBRARY_REFERENCE_PARSE_H_
#define WSFUZZ_FUZZ_MONITORS_LIBRARY_REFERENCE_PARSE_H_

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "fuzz/monitors/library/expectation.h"
#include "fuzz/monitors/reference_parse.h"
#include "fuzz/trace/profile.h"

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
  Moment garbled = kNoMoment;        // From here on it cannot be parsed.
};

// The application's calls.
struct Calls {
  // While open: the first valid call refused, and the first invalid one taken.
  std::optional<Request> wrongly_refused;
  std::optional<Request> wrongly_taken;
  std::vector<Bytes> payloads;
  std::vector<Expectation> messages;
  std::vector<Expectation> pings_and_pongs;
  std::optional<Expectation> close;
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

struct PendingFault {
  Fault fault;
  // The moment by which it must fail, unless it need not notice.
  std::optional<Moment> deadline;
};

// It points into its script, its trace and itself.
struct ReferenceParse {
  // With `takes_long_forms`, the library is known to let F-09 by.
  ReferenceParse(const Script& played, std::span<const Reads> cuts,
                 const Trace& recorded, const Profile& stated,
                 bool takes_long_forms);
  ReferenceParse(const ReferenceParse&) = delete;
  ReferenceParse& operator=(const ReferenceParse&) = delete;

  // The first and the last byte of the read that holds a byte.
  std::pair<size_t, size_t> ReadAround(size_t offset) const;

  const Script& script;
  std::span<const Reads> reads;
  std::vector<size_t> run_ends;  // One for each of `reads`.
  const Trace& trace;
  const Profile& profile;

  FaultyStream received;
  std::vector<PendingFault> pending_faults;
  // The fault that explains a report of something not allowed below.
  const Fault* suspect = nullptr;
  // What a failure's Close may carry. Empty: anything.
  std::vector<uint16_t> fitting_codes;
  const Frame* last_close = nullptr;  // A whole Close, valid or not.

  // What is to be reported, and what was.
  std::vector<Expectation> messages, pings, pongs;
  std::vector<Act> delivered, reported_pings, reported_pongs;
  std::optional<Expectation> close_report;
  std::optional<Expectation> end_report;  // Of the transport's end.
  // What is to be sent in reply.
  std::optional<Expectation> pong_reply;
  std::optional<Expectation> close_reply;

  Calls calls;
  Output output;
  Ending ending;
};

FaultyStream ReadPastFaults(ByteView wire, StreamRules rules);

// `open_until` is the first moment at which the library may have ended.
Calls ReadCalls(const Script& script, const Trace& trace, Moment open_until);
Output ReadOutput(const Script& script, const Trace& trace, Moment confused);

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_MONITORS_LIBRARY_REFERENCE_PARSE_H_
