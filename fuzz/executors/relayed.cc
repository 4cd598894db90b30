#include "fuzz/executors/relayed.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "fuzz/base/setup.h"
#include "fuzz/ipc/relay.h"

// libFuzzer takes further counters through these, as it does a module's.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __sanitizer_cov_8bit_counters_init(uint8_t* first,
                                                                 uint8_t* end);
extern "C" [[gnu::weak]] void __sanitizer_cov_pcs_init(const uintptr_t* first,
                                                       const uintptr_t* end);
// NOLINTEND(bugprone-reserved-identifier)

namespace wsfuzz {
namespace {

std::array<uint8_t, kProgramCounters> program_counters;
// libFuzzer demands an address and flags for each counter. Zeros will do.
std::array<uintptr_t, 2 * kProgramCounters> program_addresses;

void RegisterProgramCounters() {
  if (!__sanitizer_cov_8bit_counters_init || !__sanitizer_cov_pcs_init) return;
  __sanitizer_cov_8bit_counters_init(program_counters.data(),
                                     std::to_address(program_counters.end()));
  __sanitizer_cov_pcs_init(program_addresses.data(),
                           std::to_address(program_addresses.end()));
}

Bytes ReceiveFromRelay(int socket) {
  std::optional<Bytes> packet = ReceivePacket(socket);
  if (!packet) ExitOverSetup("the command's relay has gone");
  return *std::move(packet);
}

[[noreturn]] void ExitOverOtherTarget() {
  ExitOverSetup("a running program is played on one plain connection");
}

}  // namespace

RelayedExecutor::RelayedExecutor(std::string_view name)
    : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  // An abstract name begins with a zero byte.
  sockaddr_un address{.sun_family = AF_UNIX};
  const size_t size =
      offsetof(sockaddr_un, sun_path) + 1 +
      name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  if (connect(socket_, reinterpret_cast<const sockaddr*>(&address),
              static_cast<socklen_t>(size)) != 0) {
    ExitOverFile("the command's relay");
  }
  encoded_profile_ = ReceiveFromRelay(socket_);
  profile_ = DecodeProfile(encoded_profile_);
  RegisterProgramCounters();
}

RelayedExecutor::~RelayedExecutor() { close(socket_); }

Trace RelayedExecutor::Play(const Script& script,
                            std::span<const Reads> reads) const {
  SendPacket(socket_, EncodeScript(script, reads));
  RelayAnswer answer = DecodeAnswer(ReceiveFromRelay(socket_));
  if (!answer.last_words.empty()) {
    std::fwrite(answer.last_words.data(), 1, answer.last_words.size(), stderr);
    std::_Exit(answer.exit_status);
  }
  for (const auto& [index, count] : answer.coverage) {
    program_counters[index] = std::max(program_counters[index], count);
  }
  return std::move(answer.trace);
}

std::vector<Side> RelayedExecutor::PlaySurrounded(
    const Scenario& /*scenario*/) const {
  ExitOverOtherTarget();
}

Pair RelayedExecutor::PlayPair(const Scenario& /*scenario*/) const {
  ExitOverOtherTarget();
}

Trace RelayedExecutor::PlayMask(const Settings& /*settings*/,
                                ByteView /*bytes*/,
                                std::span<const Reads> /*reads*/,
                                uint64_t /*offset*/) const {
  ExitOverOtherTarget();
}

Trace RelayedExecutor::PlayUtf8(const Script& /*script*/,
                                bool /*masked*/) const {
  ExitOverOtherTarget();
}

Trace RelayedExecutor::PlayEncoder(
    const Settings& /*settings*/,
    std::span<const Encoding> /*encodings*/) const {
  ExitOverOtherTarget();
}

}  // namespace wsfuzz
