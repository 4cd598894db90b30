// The receiving rules that a frame's header can break (RFC 6455, 5).

#ifndef WSFUZZ_FUZZ_MONITORS_HEADER_RULES_H_
#define WSFUZZ_FUZZ_MONITORS_HEADER_RULES_H_

#include <optional>
#include <string_view>

#include "fuzz/protocol/catalogue.h"
#include "fuzz/protocol/frame_codec.h"
#include "fuzz/scenario/settings.h"

namespace wsfuzz {

struct Breach {
  size_t at = 0;  // The byte of the frame that breaks the rule, from 1.
  Id rule = Id::kF07;
  std::string_view reason;  // Such as "an RSV bit is set".
};

// All that the validity of a header depends on.
struct HeaderContext {
  Role receiver = Role::kServer;
  uint64_t limit = UINT64_MAX;
  // False for a decoder, which judges each header alone.
  bool knows_messages = true;
  // Of the message in progress, if there is one.
  std::optional<uint64_t> message_size;
};

// The first rule that is broken, in the order of their bytes, or with `skipped`
// a later one.
std::optional<Breach> JudgeHeader(const Header& header,
                                  const HeaderContext& context,
                                  size_t skipped = 0);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_HEADER_RULES_H_
