#include "fuzz/monitors/header_rules.h"

#include "fuzz/scenario/data.h"

namespace wsfuzz {

std::optional<Breach> JudgeHeader(const Header& header,
                                  const HeaderContext& context,
                                  size_t skipped) {
  const Opcode opcode = header.opcode;
  const bool is_control = IsControl(opcode);
  const bool knows_messages = context.knows_messages;
  const bool to_server = context.receiver == Role::kServer;
  const bool is_short = header.form == LengthForm::k7Bit;
  const bool in_message = context.message_size.has_value();
  const size_t length_end = header.length_end();

  const auto breaks = [&](bool is_broken) {
    return is_broken && skipped-- == 0;
  };
  if (breaks(header.rsv != 0)) {
    return Breach{1, Id::kF07, "an RSV bit is set"};
  }
  if (breaks(!IsDefined(opcode))) {
    return Breach{1, Id::kF08, "the opcode is reserved"};
  }
  if (breaks(is_control && !header.fin)) {
    return Breach{1, Id::kC03, "a control frame lacks FIN"};
  }
  if (breaks(knows_messages && opcode == Opcode::kContinuation &&
             !in_message)) {
    return Breach{1, Id::kF03, "there is no message to continue"};
  }
  if (breaks(StartsMessage(opcode) && in_message)) {
    return Breach{1, Id::kF04, "a message is still in progress"};
  }
  if (breaks(to_server && !header.key)) {
    return Breach{2, Id::kM02, "a frame to a server is not masked"};
  }
  if (breaks(!to_server && header.key)) {
    return Breach{2, Id::kX02, "a frame to a client is masked"};
  }
  if (breaks(is_control && !is_short)) {
    return Breach{2, Id::kC02, "a control frame has an extended length"};
  }
  if (breaks(opcode == Opcode::kClose && header.length == 1)) {
    return Breach{2, Id::kX03, "a Close's body is one byte"};
  }
  if (breaks(header.length > INT64_MAX)) {
    return Breach{length_end, Id::kF10, "the length's top bit is set"};
  }
  if (breaks(header.form != ShortestForm(header.length))) {
    return Breach{length_end, Id::kF09, "the length fits a shorter form"};
  }
  const uint64_t size =
      SaturatingAdd(context.message_size.value_or(0), header.length);
  if (breaks(knows_messages && !is_control && size > context.limit)) {
    return Breach{length_end, Id::kX04, "the message passes the limit"};
  }
  return std::nullopt;
}

}  // namespace wsfuzz
