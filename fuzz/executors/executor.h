#ifndef WSFUZZ_FUZZ_EXECUTORS_EXECUTOR_H_
#define WSFUZZ_FUZZ_EXECUTORS_EXECUTOR_H_

#include <span>
#include <vector>

#include "fuzz/trace/profile.h"
#include "fuzz/trace/trace.h"

namespace wsfuzz {

// Plays scripts on one implementation, and records what it does. Each function
// is called only if the profile has what its target needs.
class Executor {
 public:
  virtual ~Executor() = default;

  virtual const Profile& profile() const = 0;

  // Plays `script` on a connection, or for the decoder's target on a decoder,
  // with the stream cut into `reads`.
  virtual Trace Play(const Script& script,
                     std::span<const Reads> reads) const = 0;

  // Plays a scenario that has surroundings. Gives a side for each connection,
  // in the order of their opening, whose script holds just what it was given.
  virtual std::vector<Side> PlaySurrounded(const Scenario& scenario) const = 0;

  // Plays the steps on a client and a server, and then passes on what each has
  // sent until both are silent.
  virtual Pair PlayPair(const Scenario& scenario) const = 0;

  // Masks `bytes` with the first key, in the pieces that `reads` cuts, as if
  // they stood at `offset` in a payload. The result is one binary message.
  virtual Trace PlayMask(const Settings& settings, ByteView bytes,
                         std::span<const Reads> reads,
                         uint64_t offset) const = 0;

  // Validates the script's bytes, which with `masked` reach the kernel masked
  // with the first key. The trace has one record: a failure at the refused
  // byte, or else, at the end of the text, a failure or the text.
  virtual Trace PlayUtf8(const Script& script, bool masked) const = 0;

  // Each call is a moment, with the bytes that it wrote, a refusal, or both.
  virtual Trace PlayEncoder(const Settings& settings,
                            std::span<const Encoding> encodings) const = 0;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_EXECUTOR_H_
