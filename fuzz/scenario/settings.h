// What a scenario fixes before its first step.

#ifndef WSFUZZ_FUZZ_SCENARIO_SETTINGS_H_
#define WSFUZZ_FUZZ_SCENARIO_SETTINGS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "fuzz/base/strings.h"
#include "fuzz/protocol/frame_codec.h"
#include "fuzz/scenario/handshake.h"
#include "fuzz/scenario/targets.h"

namespace wsfuzz {

// The values are part of the engine form.
enum class KernelPath : uint8_t { kBest, kPortable, kAvx2, kAvx512 };

inline constexpr std::array<std::string_view, 2> kRoleNames = {"server",
                                                               "client"};
inline constexpr std::array<std::string_view, 4> kKernelPathNames = {
    "best", "portable", "avx2", "avx512"};

constexpr std::string_view Name(Role role) {
  return kRoleNames[static_cast<size_t>(role)];
}
constexpr std::string_view Name(KernelPath path) {
  return kKernelPathNames[static_cast<size_t>(path)];
}

constexpr Role Peer(Role role) {
  return role == Role::kServer ? Role::kClient : Role::kServer;
}

constexpr Target ConnectionTarget(Role role) {
  return role == Role::kServer ? Target::kServer : Target::kClient;
}

inline constexpr uint64_t kDefaultLimit = 16 << 20;
inline constexpr size_t kAlignments = 64;
// The first also masks each frame to a server that names no key.
inline constexpr std::array<Key, 3> kDefaultKeys = {{{0x37, 0xfa, 0x21, 0x3d},
                                                     {0xa1, 0x08, 0xc6, 0x5e},
                                                     {0x00, 0x9b, 0xff, 0x74}}};

constexpr Key OtherKey(Key key) {
  return kDefaultKeys[key == kDefaultKeys[0] ? 1 : 0];
}

struct Settings {
  Target target = Target::kServer;
  Role role = Role::kServer;
  uint64_t limit = kDefaultLimit;
  // A client's mask keys, used in turn. None stands for the default ones.
  std::vector<Key> keys;
  // What each call first finds in the output buffer. Unset: always enough.
  std::optional<uint64_t> room;
  // How far past a 64-byte boundary each read begins.
  uint8_t alignment = 0;
  KernelPath kernels = KernelPath::kBest;
  // Unset: the connection starts out open.
  std::optional<Handshake> handshake;

  std::span<const Key> keys_in_use() const {
    if (keys.empty()) return kDefaultKeys;
    return keys;
  }

  // What an exact client's handshake key is made of. No two bytes are equal
  // under the default keys, so a misplaced one shows.
  std::array<uint8_t, 16> nonce() const {
    const std::span<const Key> source = keys_in_use();
    std::array<uint8_t, 16> bytes{};
    for (size_t i = 0; i < bytes.size(); ++i) {
      bytes[i] = static_cast<uint8_t>(source[i / 4 % source.size()][i % 4] + i);
    }
    return bytes;
  }

  bool compresses() const { return handshake && handshake->deflate; }
  bool operator==(const Settings&) const = default;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_SETTINGS_H_
