// What is demanded of each turn of a library's run. Each function is the
// definition of the same name in Spec/Library/Allowed.lean, and also names what
// went wrong.

#ifndef WSFUZZ_FUZZ_MONITORS_LIBRARY_DEMANDS_H_
#define WSFUZZ_FUZZ_MONITORS_LIBRARY_DEMANDS_H_

#include <list>
#include <optional>
#include <string_view>

#include "fuzz/monitors/library/case.h"

namespace wsfuzz::library {

// failing.cc: when it fails the connection. These are for a live one.
MaybeFinding RefusesInvalid(const Case& now);
MaybeFinding EndsWithCause(const Case& now);
MaybeFinding FailsWithFittingCode(const Case& now);
// For any connection.
MaybeFinding MakesProgress(const Case& now);
// The finding for a library that has acted on an invalid frame, or past it.
Finding Accepted(const Case& now, const PlacedFrame& frame,
                 std::string_view observed = {});
// The finding for one that ends the connection over a valid frame.
Finding Refused(const Case& now, const Clause& clause);
// Blames `finding` on the limit, if the library has ended the connection at a
// frame that another way of counting would refuse.
void BlameLimit(const Case& now, Finding& finding);

// reports.cc: what it tells the application.
MaybeFinding DeliversMessages(const Case& now);
MaybeFinding ReportsPings(const Case& now);
MaybeFinding ReportsPongs(const Case& now);
MaybeFinding ReportsClose(const Case& now);
MaybeFinding ReportsLostTransport(const Case& now);
// For a connection that is no longer live.
MaybeFinding StaysSilent(const Case& now, const Causes& causes);
// For any.
MaybeFinding StatesAdvance(const Case& now);
// The finding for one that goes on after the peer's Close.
Finding ActedAfterClose(const Case& now, bool as_writing_server,
                        std::string_view observed);

// sending.cc: what it writes. The first two are for any connection.
MaybeFinding SendsValidFrames(const Case& now);
MaybeFinding RespectsOwnClose(const Case& now, const Causes& causes);
MaybeFinding AnswersClose(const Case& now);
MaybeFinding TakesValidCalls(const Case& now);
MaybeFinding SendsClose(const Case& now);

// The demands on sending that span several turns. Each must see every turn.
class Outbox {
 public:
  MaybeFinding AnswersPing(const Case& now);
  MaybeFinding SendsMessages(const Case& now);
  MaybeFinding SendsPingsAndPongs(const Case& now);
  MaybeFinding UsesFreshKeys(const Case& now);

 private:
  // Calls for one kind of control frame that are not yet seen on the wire.
  struct Queue {
    Opcode kind;
    std::list<ByteView> waiting;
    size_t next_frame = 0;  // The first that may yet stand for one.
  };

  const PlacedFrame* unanswered_ping_ = nullptr;
  std::multiset<std::string_view> open_pings_;  // All that no Pong has echoed.
  const PlacedFrame* stray_pong_ = nullptr;     // It echoed none of them.
  Opcode message_type_ = Opcode::kBinary;
  Bytes message_;
  size_t frames_sent_ = 0;
  Queue queues_[2] = {{Opcode::kPing}, {Opcode::kPong}};
  Key key_{};
  size_t key_uses_ = 0;
};

// This many frames in a row with one key are not chance.
inline constexpr size_t kTellingKeyUses = 4;

// evidence.cc: counts the properties that a clean turn has put to the test.
void CountEvidence(const Case& now, Verdict& verdict);

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_MONITORS_LIBRARY_DEMANDS_H_
