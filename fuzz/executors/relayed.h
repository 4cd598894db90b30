#ifndef WSFUZZ_FUZZ_EXECUTORS_RELAYED_H_
#define WSFUZZ_FUZZ_EXECUTORS_RELAYED_H_

#include <string_view>

#include "fuzz/executors/executor.h"

namespace wsfuzz {

// Has the command's relay play each script on a running program (ipc/relay.h).
// If that crashes or hangs, this process ends with the relay's account of it.
class RelayedExecutor final : public Executor {
 public:
  // Exits with status 2 unless a relay has this name.
  explicit RelayedExecutor(std::string_view name);
  RelayedExecutor(const RelayedExecutor&) = delete;
  RelayedExecutor& operator=(const RelayedExecutor&) = delete;
  ~RelayedExecutor() override;

  const Profile& profile() const override { return profile_; }
  Trace Play(const Script& script, std::span<const Reads> reads) const override;

  // Its profile has none of what these need.
  std::vector<Side> PlaySurrounded(const Scenario& scenario) const override;
  Pair PlayPair(const Scenario& scenario) const override;
  Trace PlayMask(const Settings& settings, ByteView bytes,
                 std::span<const Reads> reads, uint64_t offset) const override;
  Trace PlayUtf8(const Script& script, bool masked) const override;
  Trace PlayEncoder(const Settings& settings,
                    std::span<const Encoding> encodings) const override;

 private:
  int socket_;
  Bytes encoded_profile_;  // It holds the profile's name.
  Profile profile_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_RELAYED_H_
