#ifndef WSFUZZ_TOOLS_COMMAND_IMPORT_KEPT_HEAD_H_
#define WSFUZZ_TOOLS_COMMAND_IMPORT_KEPT_HEAD_H_

#include <string_view>

#include "fuzz/scenario/handshake.h"

namespace wsfuzz {

// A captured head as a scenario's handshake, less what is likely to be secret.
// `other` is the other side's head, or empty if that was not captured.
Handshake KeepHead(std::string_view head, Role receiver,
                   std::string_view other);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPORT_KEPT_HEAD_H_
