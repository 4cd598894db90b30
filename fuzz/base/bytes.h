// Byte strings, and a cursor that cannot leave one.

#ifndef WSFUZZ_FUZZ_BASE_BYTES_H_
#define WSFUZZ_FUZZ_BASE_BYTES_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace wsfuzz {

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;

inline ByteView AsBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

inline std::string_view AsText(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes ToBytes(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

inline void Append(Bytes& to, ByteView bytes) {
  to.insert(to.end(), bytes.begin(), bytes.end());
}

inline void AppendBigEndian(Bytes& to, uint64_t value, int width) {
  for (int i = width - 1; i >= 0; --i) {
    to.push_back(static_cast<uint8_t>(value >> (8 * i)));
  }
}

inline bool Equal(ByteView a, ByteView b) { return AsText(a) == AsText(b); }

// Where two strings part: the shorter one's size if it begins the other.
inline size_t CommonPrefix(ByteView a, ByteView b) {
  const size_t size = std::min(a.size(), b.size());
  if (Equal(a.first(size), b.first(size))) return size;
  size_t same = 0;
  while (a[same] == b[same]) ++same;
  return same;
}

// FNV-1a, which unlike std::hash is the same in every build.
inline uint64_t StableHash(ByteView bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const uint8_t byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

// Reading past the end yields zeros, which lets any string be decoded.
class ByteCursor {
 public:
  explicit ByteCursor(ByteView bytes) : rest_(bytes) {}

  bool empty() const { return rest_.empty(); }

  uint8_t Byte() { return empty() ? uint8_t{0} : Take(1)[0]; }

  uint64_t BigEndian(int width) {
    uint64_t value = 0;
    for (int i = 0; i < width; ++i) value = value << 8 | Byte();
    return value;
  }

  // Up to `size` bytes.
  ByteView Take(uint64_t size) {
    const ByteView taken = rest_.first(
        static_cast<size_t>(std::min<uint64_t>(size, rest_.size())));
    rest_ = rest_.subspan(taken.size());
    return taken;
  }

  ByteView Rest() { return Take(rest_.size()); }

 private:
  ByteView rest_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_BASE_BYTES_H_
