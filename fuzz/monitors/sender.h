// Which calls make valid frames.

#ifndef WSFUZZ_FUZZ_MONITORS_SENDER_H_
#define WSFUZZ_FUZZ_MONITORS_SENDER_H_

#include <optional>
#include <string_view>

#include "fuzz/monitors/stream.h"
#include "fuzz/scenario/script.h"
#include "fuzz/scenario/unicode.h"

namespace wsfuzz {

// The sending rules, for calls made while the connection is open.
class Sender {
 public:
  // Why `call` must be refused, or else nothing, and it counts as sent.
  std::string_view Take(const Call& call) {
    return IsControl(call.opcode) ? JudgeControl(call) : TakeData(call);
  }

 private:
  static std::string_view JudgeControl(const Call& call) {
    if (call.data.size() + (call.code ? 2 : 0) > kLongestControlPayload) {
      return "a control payload is above 125 bytes";
    }
    if (!call.code) return "";
    if (!IsValidCloseCode(*call.code)) return "the close code may not be sent";
    return IsUtf8(call.data) ? "" : "the close reason is not UTF-8";
  }

  std::string_view TakeData(const Call& call) {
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

  std::optional<Opcode> message_;
  Utf8Reader text_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_SENDER_H_
