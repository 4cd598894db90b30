#ifndef WSFUZZ_FUZZ_EXECUTORS_IN_PROCESS_H_
#define WSFUZZ_FUZZ_EXECUTORS_IN_PROCESS_H_

#include "fuzz/executors/executor.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz {

// Drives an adapter in this process, through the table of wsfuzz/endpoint.h.
class InProcessExecutor final : public Executor {
 public:
  explicit InProcessExecutor(const wsfuzz_endpoint& table);

  const wsfuzz_endpoint& table() const { return table_; }
  const Profile& profile() const override { return profile_; }

  // In session.cc, surroundings.cc, pair.cc and kernel_calls.cc.
  Trace Play(const Script& script, std::span<const Reads> reads) const override;
  std::vector<Side> PlaySurrounded(const Scenario& scenario) const override;
  Pair PlayPair(const Scenario& scenario) const override;
  Trace PlayMask(const Settings& settings, ByteView bytes,
                 std::span<const Reads> reads, uint64_t offset) const override;
  Trace PlayUtf8(const Script& script, bool masked) const override;
  Trace PlayEncoder(const Settings& settings,
                    std::span<const Encoding> encodings) const override;

 private:
  wsfuzz_endpoint table_;
  Profile profile_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_IN_PROCESS_H_
