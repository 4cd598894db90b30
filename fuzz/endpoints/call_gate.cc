#include "fuzz/endpoints/call_gate.h"

#include <utility>

#include "fuzz/endpoints/abilities.h"

namespace wsfuzz {

bool CallGate::Admits(const Call& call, ByteView received) {
  if (Has(endpoint_, WSFUZZ_TRAIT_EXACT)) return true;
  if (!CanExpress(call)) return false;
  if (!Has(endpoint_, WSFUZZ_TRAIT_CHECKS_STATE) && !IsOpenAfter(received)) {
    return false;
  }
  if (!sender_.Take(call).empty()) {
    return Has(endpoint_, WSFUZZ_TRAIT_CHECKS_ARGUMENTS);
  }
  if (call.opcode == Opcode::kClose) is_open_ = false;
  return true;
}

bool CallGate::CanExpress(const Call& call) const {
  if (call.opcode == Opcode::kClose) {
    return !call.code || !IsDisputedCloseCode(*call.code);
  }
  if (IsControl(call.opcode)) {
    return !Has(endpoint_, WSFUZZ_TRAIT_NO_PING_CALLS);
  }
  return (call.fin && StartsMessage(call.opcode)) ||
         !Has(endpoint_, WSFUZZ_TRAIT_NO_FRAGMENTS);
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
  for (Call& call : std::exchange(script.calls, {})) {
    if (call.ends_transport) {
      script.wire.resize(call.offset);
      if (endpoint.end_transport) script.calls.push_back(std::move(call));
      break;
    }
    if (gate.Admits(call, ByteView(script.wire).first(call.offset))) {
      script.calls.push_back(std::move(call));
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
