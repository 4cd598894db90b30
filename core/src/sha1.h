// SHA-1 (RFC 3174). The accept value needs it, though not for security.

#ifndef WSFUZZ_CORE_SRC_SHA1_H_
#define WSFUZZ_CORE_SRC_SHA1_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace wsfuzz::core {

class Sha1 {
 public:
  using Digest = std::array<uint8_t, 20>;

  // It uses the processor's SHA instructions, if there are any and it may.
  explicit Sha1(bool portable_only = false);

  void Add(std::string_view bytes);
  // The digest of all that was added. It must be the last call.
  Digest Finish();

 private:
  static constexpr size_t kBlockSize = 64;

  void Compress();

  uint32_t hash_[5] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476,
                       0xC3D2E1F0};
  bool uses_instructions_;
  uint64_t size_ = 0;
  uint8_t block_[kBlockSize] = {};
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_SHA1_H_
