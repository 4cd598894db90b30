// Keeps from a library what no sound application would ask of it.

#ifndef WSFUZZ_FUZZ_EXECUTORS_CALL_GATE_H_
#define WSFUZZ_FUZZ_EXECUTORS_CALL_GATE_H_

#include <cstddef>
#include <string_view>

#include "fuzz/monitors/calls.h"
#include "fuzz/monitors/stream.h"
#include "fuzz/scenario/script.h"
#include "fuzz/trace/profile.h"

namespace wsfuzz {

class CallGate {
 public:
  CallGate(const Profile& profile, const Settings& settings)
      : profile_(profile),
        rules_{.receiver = settings.role, .limit = settings.limit} {}

  // Under compression, what follows `offset` may have ended the connection.
  void TrustUntil(size_t offset) { trusted_ = offset; }

  // Why not to make a call to send, after `received`. If there is no reason,
  // the call counts as made.
  std::string_view WhyNot(const SendCall& call, ByteView received);

 private:
  std::string_view WhyNotExpressible(const SendCall& call) const;
  bool IsOpenAfter(ByteView received);

  const Profile& profile_;
  const StreamRules rules_;
  Sender sender_;
  bool is_open_ = true;
  std::optional<size_t> trusted_;
  size_t read_ = 0;
  size_t between_messages_ = 0;  // The last such offset.
};

// `settings` with a limit that the library can keep. An adapter may hand it the
// keys, so those do not repeat often enough to break X-01.
Settings FitToLibrary(const Profile& profile, Settings settings);

// `script` with such settings and the calls that the library can
// take, and without empty reads or anything after the transport's end. Its
// `unplayed` says what was left out.
Script FitToLibrary(const Profile& profile, Script script);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_CALL_GATE_H_
