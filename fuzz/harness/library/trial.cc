#include "fuzz/harness/library/trial.h"

#include <map>

#include "fuzz/executors/call_gate.h"
#include "fuzz/monitors/library/monitors.h"
#include "fuzz/monitors/library/placed_frame.h"
#include "fuzz/monitors/reference_parse.h"

namespace wsfuzz::library {
namespace {

// In place of refusing a reason that is too long, a library may send its start.
bool IsShortenedCloseReason(const Side& side, const Finding& finding) {
  if (finding.clause != kClause<Id::kX06, "call wrongly taken">.text) {
    return false;
  }
  const auto& [script, trace] = side;
  const auto& call =
      std::get<SendCall>(script.calls[finding.turn.call - 1].action);
  const Bytes body = call.Payload();
  if (!call.code || body.size() <= kLongestControlPayload) return false;
  const PlacedFrames sent(trace.sent(), Peer(script.settings.role), UINT64_MAX);
  const auto close = std::find_if(sent.all().begin(), sent.all().end(),
                                  std::mem_fn(&PlacedFrame::is_close));
  return close != sent.all().end() && close->breaches.empty() &&
         !close->payload.empty() &&
         CommonPrefix(close->payload, body) == close->payload.size();
}

// The reduction puts a call's frame ahead of those that earlier calls had left
// waiting. So there the order of Pings and Pongs tells nothing.
bool IsOnlyOutOfOrder(const Side& side, const Finding& finding) {
  if (finding.clause != kClause<Id::kX06, "control frame not sent">.text) {
    return false;
  }
  const auto& [script, trace] = side;
  const PlacedFrames sent(trace.sent(), Peer(script.settings.role), UINT64_MAX);
  std::map<std::pair<Opcode, Bytes>, size_t> unclaimed;
  for (const PlacedFrame& frame : sent.all()) {
    if (IsControl(frame.header.opcode)) {
      ++unclaimed[{frame.header.opcode, ToBytes(frame.payload)}];
    }
  }
  for (size_t i = 0; i < script.calls.size(); ++i) {
    const Moment at{script.calls[i].offset, i + 1};
    const auto* call = std::get_if<SendCall>(&script.calls[i].action);
    if (finding.turn < at) break;
    if (call &&
        (call->opcode == Opcode::kPing || call->opcode == Opcode::kPong) &&
        !trace.Find(Event::kRefused, at) &&
        unclaimed[{call->opcode, call->data}]-- == 0) {
      return false;
    }
  }
  return true;
}

std::vector<Finding> Unexcused(const Side& side,
                               std::vector<Finding> findings) {
  std::erase_if(findings, [&](const Finding& of) {
    return IsShortenedCloseReason(side, of);
  });
  return findings;
}

}  // namespace

std::vector<Finding> SymptomsOf(const Profile& profile, const Side& side,
                                Verdict& evidence) {
  return Unexcused(
      side, JudgeConnection(profile, side.script, side.script.reads, side.trace,
                            evidence));
}

std::vector<Finding> SymptomsOf(const Profile& profile, const PlainRun& run,
                                Verdict& evidence) {
  std::vector<Finding> findings = JudgeReduced(profile, run, evidence);
  std::erase_if(findings, [&](const Finding& of) {
    return run.has_stretch && IsOnlyOutOfOrder(run.side, of);
  });
  return Unexcused(run.side, std::move(findings));
}

Trial::Trial(const Executor& executor, Script script) {
  Trace trace = executor.Play(script, script.reads);
  run = std::make_shared<Side>(Side{std::move(script), std::move(trace)});
  Verdict uncounted;
  findings = SymptomsOf(executor.profile(), *run, uncounted);
}

Trial::Trial(const Executor& executor, const FrameList& list)
    : Trial(executor, FitToLibrary(executor.profile(), list.ToScript())) {}

bool Trial::HasEnded() const {
  const auto& [script, trace] = *run;
  return trace.First(Event::kFail) || trace.First(Event::kClose) ||
         trace.final_state() == State::kClosed ||
         ParseRun(script, trace).FirstSentClose();
}

}  // namespace wsfuzz::library
