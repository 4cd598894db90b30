#include "fuzz/executors/call_gate.h"

#include <utility>

#include "fuzz/base/visit.h"
#include "fuzz/monitors/library/placed_frame.h"

namespace wsfuzz {
namespace {

// Only a profile that takes no calls sets `most`, so no call lies in between.
void JoinLaterReads(size_t most, Script& script) {
  size_t joined = 0;
  size_t joined_count = 0;
  for (const auto& [size, count] : std::exchange(script.reads, {})) {
    const size_t kept = std::min(count, most);
    if (kept > 0) script.reads.push_back({size, kept});
    most -= kept;
    joined += size * (count - kept);
    joined_count += count - kept;
  }
  if (joined > 0) script.reads.push_back({joined});
  if (joined_count > 1) {
    script.unplayed.push_back(
        {kLaterCuts, "so many reads would take too long"});
  }
}

// Where the first frame starts that is a Close or may be refused.
size_t EndOfValidCompressed(const Script& script) {
  const library::PlacedFrames frames(script.wire, script.settings.role,
                                     script.settings.limit, deflate::Window{});
  for (const library::PlacedFrame& frame : frames.all()) {
    if (frame.is_close() || !frame.MustPass(library::kAnyCounting)) {
      return frame.start;
    }
  }
  return kNever;
}

}  // namespace

std::string_view CallGate::WhyNot(const SendCall& call, ByteView received) {
  if (profile_.is_exact) return "";
  if (const std::string_view why = WhyNotExpressible(call); !why.empty()) {
    return why;
  }
  if (!profile_.Has(Capability::kChecksState) && !IsOpenAfter(received)) {
    return "the connection is closing, and the library does not check that";
  }
  if (!sender_.Take(call).empty()) {
    return profile_.Has(Capability::kChecksArguments)
               ? ""
               : "the call is invalid, and the library does not check that";
  }
  if (call.opcode == Opcode::kClose) is_open_ = false;
  return "";
}

std::string_view CallGate::WhyNotExpressible(const SendCall& call) const {
  if (!profile_.Has(Capability::kTakesCalls)) {
    return profile_.Lack({Capability::kTakesCalls});
  }
  if (call.opcode == Opcode::kClose) {
    return call.code && IsDisputedCloseCode(*call.code)
               ? "libraries differ on whether this code may be sent"
               : "";
  }
  if (IsControl(call.opcode)) {
    return profile_.Lack({call.opcode == Opcode::kPing
                              ? Capability::kSendsPings
                              : Capability::kSendsPongs});
  }
  const bool is_whole = call.fin && StartsMessage(call.opcode);
  return is_whole ? "" : profile_.Lack({Capability::kSendsFragments});
}

bool CallGate::IsOpenAfter(ByteView received) {
  if (trusted_) return is_open_ && received.size() <= *trusted_;
  if (!is_open_ || std::exchange(read_, received.size()) == received.size()) {
    return is_open_;
  }
  const Stream stream = ReadStream(received.subspan(between_messages_), rules_);
  if (!stream.frames.empty()) {
    const Frame& last = stream.frames.back();
    is_open_ = !last.whole() || last.header.opcode != Opcode::kClose;
  }
  if (stream.fault) is_open_ = false;
  size_t settled = stream.messages.empty() ? 0 : stream.messages.back().end;
  for (const Frame& frame : stream.frames) {
    if (!frame.inside_message) settled = std::max(settled, frame.start);
  }
  between_messages_ += settled;
  return is_open_;
}

Settings FitToLibrary(const Profile& profile, Settings settings) {
  if (profile.is_exact) return settings;
  if (!profile.Has(Capability::kHandshake)) settings.handshake.reset();
  if (settings.handshake) settings.handshake->limit = kDefaultHeadLimit;
  settings.limit = profile.NearestLimit(settings.limit);
  std::vector<Key>& keys = settings.keys;
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  if (keys.size() == 1) keys.push_back(OtherKey(keys[0]));
  return settings;
}

Script FitToLibrary(const Profile& profile, Script script) {
  script.settings = FitToLibrary(profile, std::move(script.settings));
  CallGate gate(profile, script.settings);
  if (script.settings.compresses() && !script.calls.empty()) {
    gate.TrustUntil(EndOfValidCompressed(script));
  }
  constexpr std::string_view kEnded = "the transport has ended";
  bool has_ended = false;
  for (Call& call : std::exchange(script.calls, {})) {
    const std::string_view why_not =
        has_ended ? kEnded
                  : Visit(
                        call.action,
                        [&](const SendCall& send) {
                          return gate.WhyNot(
                              send, ByteView(script.wire).first(call.offset));
                        },
                        [&](const TransportEvent auto& event) {
                          return profile.Lack(event.kNeeds);
                        });
    if (!has_ended && std::holds_alternative<EndOfTransport>(call.action)) {
      has_ended = true;
      if (script.wire.size() > call.offset) {
        script.unplayed.push_back({kLaterBytes, kEnded});
      }
      script.wire.resize(call.offset);
    }
    if (why_not.empty()) {
      script.calls.push_back(std::move(call));
    } else {
      script.unplayed.push_back({call.step, why_not});
    }
  }
  size_t offset = 0;
  for (const Reads& reads : std::exchange(script.reads, {})) {
    offset += reads.size * reads.count;
    if (reads.size * reads.count > 0 && offset <= script.wire.size()) {
      script.reads.push_back(reads);
    }
  }
  if (profile.most_reads != SIZE_MAX) {
    JoinLaterReads(profile.most_reads, script);
  }
  return script;
}

}  // namespace wsfuzz
