#include "fuzz/endpoints/call_gate.h"

#include <utility>

#include "fuzz/endpoints/abilities.h"

namespace wsfuzz {

std::string_view CallGate::WhyNot(const Call& call, ByteView received) {
  if (Has(endpoint_, WSFUZZ_TRAIT_EXACT)) return "";
  if (const std::string_view why = WhyNotExpressible(call); !why.empty()) {
    return why;
  }
  if (!Has(endpoint_, WSFUZZ_TRAIT_CHECKS_STATE) && !IsOpenAfter(received)) {
    return "the connection is closing, and the library does not check that";
  }
  if (!sender_.Take(call).empty()) {
    return Has(endpoint_, WSFUZZ_TRAIT_CHECKS_ARGUMENTS)
               ? ""
               : "the call is invalid, and the library does not check that";
  }
  if (call.opcode == Opcode::kClose) is_open_ = false;
  return "";
}

std::string_view CallGate::WhyNotExpressible(const Call& call) const {
  if (call.opcode == Opcode::kClose) {
    return call.code && IsDisputedCloseCode(*call.code)
               ? "libraries differ on whether this code may be sent"
               : "";
  }
  if (IsControl(call.opcode)) {
    return Has(endpoint_, WSFUZZ_TRAIT_NO_PING_CALLS)
               ? "the library has no call to send a Ping or a Pong"
               : "";
  }
  const bool is_whole = call.fin && StartsMessage(call.opcode);
  return !is_whole && Has(endpoint_, WSFUZZ_TRAIT_NO_FRAGMENTS)
             ? "the library has no call to send a fragment"
             : "";
}

bool CallGate::IsOpenAfter(ByteView received) {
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

Script FitToLibrary(const wsfuzz_endpoint& endpoint, Script script) {
  script.settings.limit = NearestLimit(endpoint, script.settings.limit);
  CallGate gate(endpoint, script.settings);
  bool has_ended = false;
  for (Call& call : std::exchange(script.calls, {})) {
    std::string_view why_not;
    if (has_ended) {
      why_not = "the transport has ended";
    } else if (call.ends_transport) {
      has_ended = true;
      if (!endpoint.end_transport) {
        why_not = "the library is not told of the transport's end";
      }
      if (script.wire.size() > call.offset) {
        script.unplayed.push_back({kLaterBytes, "the transport has ended"});
      }
      script.wire.resize(call.offset);
    } else {
      why_not = gate.WhyNot(call, ByteView(script.wire).first(call.offset));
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
  return script;
}

}  // namespace wsfuzz
