// Masking (RFC 6455, 5.3).

#ifndef WSFUZZ_CORE_MASK_H_
#define WSFUZZ_CORE_MASK_H_

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "wsfuzz/core/kernels.h"

namespace wsfuzz::core {

// Four key bytes, lined up with the next payload byte.
class MaskKey {
 public:
  // The zero key, which changes nothing.
  MaskKey() = default;
  // Reads four bytes in wire order.
  explicit MaskKey(const uint8_t* bytes) { std::memcpy(&word_, bytes, 4); }

  // Writes four bytes in wire order.
  void CopyTo(uint8_t* bytes) const { std::memcpy(bytes, &word_, 4); }

  // The key for the payload that lies `count` bytes further on.
  MaskKey After(uint64_t count) const {
    const int bits = static_cast<int>(count % 4) * 8;
    MaskKey key;
    key.word_ = kLittleEndian ? std::rotr(word_, bits) : std::rotl(word_, bits);
    return key;
  }

  // The key byte for the payload byte at `index`.
  uint8_t operator[](uint64_t index) const {
    return static_cast<uint8_t>(After(index).word_ >> (kLittleEndian ? 0 : 24));
  }

  // The key as a four-byte load from memory gives it.
  uint32_t word() const { return word_; }

  bool operator==(const MaskKey&) const = default;

 private:
  static constexpr bool kLittleEndian =
      std::endian::native == std::endian::little;

  uint32_t word_ = 0;
};

// Masks or unmasks `data` in place. To go on with the same payload, pass
// `key.After(data.size())`.
void Mask(Kernels kernels, std::span<uint8_t> data, MaskKey key);

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_MASK_H_
