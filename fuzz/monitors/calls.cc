#include "fuzz/monitors/calls.h"

#include "fuzz/base/visit.h"
#include "fuzz/monitors/stream.h"

namespace wsfuzz {

CallList ListCalls(const Script& script) {
  CallList list;
  list.requests.reserve(script.calls.size());
  for (size_t i = 0; i < script.calls.size(); ++i) {
    const Moment at{script.calls[i].offset, i + 1};
    Visit(
        script.calls[i].action,
        [&](const SendCall& call) {
          list.requests.push_back({&call, at});
        },
        [&](const EndOfTransport& /*end*/) {
          list.transport_end = list.transport_end.value_or(at);
        },
        [](const Surrounding auto& /*no_input*/) {});
  }
  return list;
}

std::string_view Sender::Take(const SendCall& call) {
  if (IsControl(call.opcode)) {
    if (call.data.size() + (call.code ? 2 : 0) > kLongestControlPayload) {
      return "a control payload is above 125 bytes";
    }
    if (!call.code) return "";
    if (!IsValidCloseCode(*call.code)) return "the close code may not be sent";
    return IsUtf8(call.data) ? "" : "the close reason is not UTF-8";
  }
  if (StartsMessage(call.opcode) && message_) {
    return "an outgoing message is unfinished";
  }
  if (!StartsMessage(call.opcode) && !message_) {
    return "there is no outgoing message to continue";
  }
  const Opcode type = message_.value_or(call.opcode);
  if (type == Opcode::kText) {
    Utf8Reader text = text_;
    if (text.Read(call.data) < call.data.size()) {
      return "the text is not UTF-8";
    }
    if (call.fin && text.inside_character()) {
      return "the text ends inside a character";
    }
    text_ = text;
  }
  message_ = call.fin ? std::optional<Opcode>() : type;
  return "";
}

}  // namespace wsfuzz
