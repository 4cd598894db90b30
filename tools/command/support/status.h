// Errors travel as absl::Status, whose message is what the user is shown.

#ifndef WSFUZZ_TOOLS_COMMAND_SUPPORT_STATUS_H_
#define WSFUZZ_TOOLS_COMMAND_SUPPORT_STATUS_H_

#include <cstdio>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "fuzz/base/strings.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `declaration` is no expression.
#define RETURN_IF_ERROR(expression) \
  if (absl::Status error = (expression); !error.ok()) return error

#define WSFUZZ_PASTE(a, b) a##b
#define WSFUZZ_RESULT_ON(line) WSFUZZ_PASTE(result_on_, line)
#define ASSIGN_OR_RETURN(declaration, expression) \
  auto WSFUZZ_RESULT_ON(__LINE__) = (expression); \
  if (!WSFUZZ_RESULT_ON(__LINE__).ok()) {         \
    return WSFUZZ_RESULT_ON(__LINE__).status();   \
  }                                               \
  declaration = *std::move(WSFUZZ_RESULT_ON(__LINE__))
// NOLINTEND(bugprone-macro-parentheses)

namespace wsfuzz {

// Some builds of Abseil have a string_view of their own.
inline std::string_view View(absl::string_view text) {
  return {text.data(), text.size()};
}

template <typename... Pieces>
absl::Status Error(const Pieces&... pieces) {
  return absl::UnknownError(Cat(pieces...));
}

// An error in one input file. It begins with the file's name, as a compiler's
// does, and does not stop the other files.
template <typename... Pieces>
absl::Status InputError(const Pieces&... pieces) {
  return absl::InvalidArgumentError(Cat(pieces...));
}

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUPPORT_STATUS_H_
