// Keeps from a library what no sound application would ask of it.

#ifndef WSFUZZ_FUZZ_ENDPOINTS_CALL_GATE_H_
#define WSFUZZ_FUZZ_ENDPOINTS_CALL_GATE_H_

#include <cstddef>
#include <string_view>

#include "fuzz/monitors/sender.h"
#include "fuzz/scenario/script.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz {

class CallGate {
 public:
  CallGate(const wsfuzz_endpoint& endpoint, const Settings& settings)
      : endpoint_(endpoint),
        rules_{.receiver = settings.role, .limit = settings.limit} {}

  // Why not to make a call to send, after `received`. If there is no reason,
  // the call counts as made.
  std::string_view WhyNot(const Call& call, ByteView received);

 private:
  std::string_view WhyNotExpressible(const Call& call) const;
  bool IsOpenAfter(ByteView received);

  const wsfuzz_endpoint& endpoint_;
  const StreamRules rules_;
  Sender sender_;
  bool is_open_ = true;
  size_t read_ = 0;
  size_t between_messages_ = 0;  // The last such offset.
};

// `script` with a limit that the library can keep and the calls that it can
// take, and without empty reads or anything after the transport's end. Its
// `unplayed` says what was left out.
Script FitToLibrary(const wsfuzz_endpoint& endpoint, Script script);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_ENDPOINTS_CALL_GATE_H_
