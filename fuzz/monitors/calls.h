// The application's calls, and which of them make valid frames.

#ifndef WSFUZZ_FUZZ_MONITORS_CALLS_H_
#define WSFUZZ_FUZZ_MONITORS_CALLS_H_

#include <optional>
#include <string_view>
#include <vector>

#include "fuzz/protocol/unicode.h"
#include "fuzz/trace/trace.h"

namespace wsfuzz {

// A call to send, and whether it must be refused.
struct Request {
  const SendCall* call = nullptr;
  Moment at;
  std::string_view refusal;  // Why, or empty if it must be sent.
};

// A script's calls as the monitors see them. It points into the script.
struct CallList {
  std::vector<Request> requests;        // With `refusal` left empty.
  std::optional<Moment> transport_end;  // The first.
};

CallList ListCalls(const Script& script);

// The sending rules, for calls made while the connection is open.
class Sender {
 public:
  // Why `call` must be refused, or else nothing, and it counts as sent.
  std::string_view Take(const SendCall& call);
  bool inside_message() const { return message_.has_value(); }

 private:
  std::optional<Opcode> message_;
  Utf8Reader text_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_CALLS_H_
