#include "sha1.h"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "kernel_paths.h"

#ifdef WSFUZZ_CORE_X86
#include <cpuid.h>
#include <immintrin.h>
#endif

namespace wsfuzz::core {
namespace {

// The function of round `t`, plus its constant.
[[gnu::always_inline]] inline uint32_t Mix(size_t t, uint32_t b, uint32_t c,
                                           uint32_t d) {
  if (t < 20) return (d ^ (b & (c ^ d))) + 0x5A827999;
  if (t < 40) return (b ^ c ^ d) + 0x6ED9EBA1;
  if (t < 60) return (b & c) + (d & (b ^ c)) + 0x8F1BBCDC;
  return (b ^ c ^ d) + 0xCA62C1D6;
}

void CompressPortably(uint32_t hash[5], const uint8_t* block) {
  // The last 16 words of the schedule.
  uint32_t w[16];
  uint32_t a = hash[0], b = hash[1], c = hash[2], d = hash[3], e = hash[4];
  // Unrolled, each round's choices and indices are settled at compile time.
#pragma GCC unroll 80
  for (size_t t = 0; t < 80; ++t) {
    uint32_t& word = w[t % 16];
    if (t < 16) {
      const uint8_t* bytes = block + 4 * t;
      word = uint32_t{bytes[0]} << 24 | uint32_t{bytes[1]} << 16 |
             uint32_t{bytes[2]} << 8 | bytes[3];
    } else {
      word = std::rotl(
          w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ word, 1);
    }
    const uint32_t next = e + word + Mix(t, b, c, d) + std::rotl(a, 5);
    e = d;
    d = c;
    c = std::rotl(b, 30);
    b = a;
    a = next;
  }
  hash[0] += a;
  hash[1] += b;
  hash[2] += c;
  hash[3] += d;
  hash[4] += e;
}

#ifdef WSFUZZ_CORE_X86

bool HasShaInstructions() {
  // Asked once, since a virtual machine takes microseconds to answer.
  static const bool has_them = [] {
    unsigned a = 0, b = 0, c = 0, d = 0;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 && (b & bit_SHA) != 0;
  }();
  return has_them;
}

// A vector holds four words, the first in its highest lane.
[[gnu::target("sha,ssse3")]] void CompressWithInstructions(
    uint32_t hash[5], const uint8_t* block) {
  const __m128i reverse =
      _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  auto* hash_vector = reinterpret_cast<__m128i*>(hash);
  const __m128i first_abcd =
      _mm_shuffle_epi32(_mm_loadu_si128(hash_vector), 0x1B);
  const __m128i first_e = _mm_set_epi32(static_cast<int>(hash[4]), 0, 0, 0);
  __m128i abcd = first_abcd;
  __m128i earlier = abcd;  // Four rounds ago. Its `a` has become `e`.
  __m128i w[4];
#pragma GCC unroll 20
  for (size_t i = 0; i < 20; ++i) {  // Four rounds each.
    __m128i& words = w[i % 4];
    if (i < 4) {
      const auto* bytes = reinterpret_cast<const __m128i*>(block + 16 * i);
      words = _mm_shuffle_epi8(_mm_loadu_si128(bytes), reverse);
    } else {
      words = _mm_sha1msg1_epu32(words, w[(i + 1) % 4]);
      words = _mm_xor_si128(words, w[(i + 2) % 4]);
      words = _mm_sha1msg2_epu32(words, w[(i + 3) % 4]);
    }
    const __m128i input = i == 0 ? _mm_add_epi32(first_e, words)
                                 : _mm_sha1nexte_epu32(earlier, words);
    earlier = abcd;
    abcd = i < 5    ? _mm_sha1rnds4_epu32(abcd, input, 0)
           : i < 10 ? _mm_sha1rnds4_epu32(abcd, input, 1)
           : i < 15 ? _mm_sha1rnds4_epu32(abcd, input, 2)
                    : _mm_sha1rnds4_epu32(abcd, input, 3);
  }
  _mm_storeu_si128(hash_vector,
                   _mm_shuffle_epi32(_mm_add_epi32(abcd, first_abcd), 0x1B));
  const __m128i e = _mm_sha1nexte_epu32(earlier, first_e);
  hash[4] = static_cast<uint32_t>(_mm_cvtsi128_si32(_mm_srli_si128(e, 12)));
}

#else

bool HasShaInstructions() { return false; }

#endif

}  // namespace

Sha1::Sha1(bool portable_only)
    : uses_instructions_(!portable_only && HasShaInstructions()) {}

void Sha1::Add(std::string_view bytes) {
  while (!bytes.empty()) {
    const size_t used = size_ % kBlockSize;
    const size_t room = kBlockSize - used;
    const size_t taken = bytes.size() < room ? bytes.size() : room;
    std::memcpy(block_ + used, bytes.data(), taken);
    bytes.remove_prefix(taken);
    size_ += taken;
    if (taken == room) Compress();
  }
}

Sha1::Digest Sha1::Finish() {
  // A one bit, zeros, and the length in bits as the last 8 bytes of a block.
  const size_t used = size_ % kBlockSize;
  std::memset(block_ + used, 0, kBlockSize - used);
  block_[used] = 0x80;
  if (used >= kBlockSize - 8) {
    Compress();
    std::memset(block_, 0, kBlockSize);
  }
  const uint64_t bits = size_ * 8;
  for (size_t i = 0; i < 8; ++i) {
    block_[kBlockSize - 1 - i] = static_cast<uint8_t>(bits >> 8 * i);
  }
  Compress();

  Digest digest;
  for (size_t i = 0; i < digest.size(); ++i) {
    digest[i] = static_cast<uint8_t>(hash_[i / 4] >> (24 - i % 4 * 8));
  }
  return digest;
}

void Sha1::Compress() {
#ifdef WSFUZZ_CORE_X86
  if (uses_instructions_) return CompressWithInstructions(hash_, block_);
#endif
  CompressPortably(hash_, block_);
}

}  // namespace wsfuzz::core
