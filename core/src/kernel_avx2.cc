// The AVX2 kernels, 32 bytes at a time.
//
// A size that is no multiple of 32 ends in a block that overlaps the one before
// it. That block is loaded before anything is stored, so that working in place
// does not mask the overlap twice.

#include "kernel_paths.h"

#ifdef WSFUZZ_CORE_X86

#include <immintrin.h>

#include <cstddef>
#include <cstdint>

#include "utf8_pairs.h"

#define WSFUZZ_AVX2 __attribute__((target("avx2")))

namespace wsfuzz::core::avx2 {
namespace {

constexpr size_t kBlock = 32;
static_assert(kBlock <= kMinSize);

WSFUZZ_AVX2 inline __m256i Load(const uint8_t* from) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i_u*>(from));
}

WSFUZZ_AVX2 inline void Store(uint8_t* to, __m256i block) {
  _mm256_storeu_si256(reinterpret_cast<__m256i_u*>(to), block);
}

WSFUZZ_AVX2 inline __m256i Repeat(MaskKey key) {
  return _mm256_set1_epi32(static_cast<int>(key.word()));
}

WSFUZZ_AVX2 inline bool IsAscii(__m256i block) {
  return _mm256_movemask_epi8(block) == 0;
}

// Looks up the low nibble of each byte.
WSFUZZ_AVX2 inline __m256i LookUp(const NibbleTable& table, __m256i bytes) {
  return _mm256_shuffle_epi8(Load(table.data()),
                             bytes & _mm256_set1_epi8(0x0F));
}

// Nonzero if a byte of `block` cannot follow the three before it.
WSFUZZ_AVX2 inline __m256i Faults(__m256i previous, __m256i block) {
  const __m256i lane_before = _mm256_permute2x128_si256(previous, block, 0x21);
  const __m256i back1 = _mm256_alignr_epi8(block, lane_before, 15);
  const __m256i back2 = _mm256_alignr_epi8(block, lane_before, 14);
  const __m256i back3 = _mm256_alignr_epi8(block, lane_before, 13);
  const __m256i kinds = LookUp(kByFirstHigh, _mm256_srli_epi16(back1, 4)) &
                        LookUp(kByFirstLow, back1) &
                        LookUp(kBySecondHigh, _mm256_srli_epi16(block, 4));
  const __m256i third_or_fourth =
      _mm256_subs_epu8(back2, _mm256_set1_epi8(kLeadsThreeBias)) |
      _mm256_subs_epu8(back3, _mm256_set1_epi8(kLeadsFourBias));
  return kinds ^ (third_or_fourth & _mm256_set1_epi8(-0x80));
}

// The last `count` bytes of `block`, then zeros.
WSFUZZ_AVX2 inline __m256i LastBytes(__m256i block, size_t count) {
  uint8_t padded[2 * kBlock] = {};
  Store(padded, block);
  return Load(padded + kBlock - count);
}

}  // namespace

WSFUZZ_AVX2 void Mask(const uint8_t* in, uint8_t* out, size_t size,
                      MaskKey key) {
  const size_t last_at = size - kBlock;
  const __m256i first = Load(in) ^ Repeat(key);
  const __m256i last = Load(in + last_at) ^ Repeat(key.After(last_at));

  // The first block overlaps as well, so that the stores between are aligned.
  size_t at = kBlock - reinterpret_cast<uintptr_t>(out) % kBlock;
  const __m256i keys = Repeat(key.After(at));
#pragma GCC unroll 4
  for (; at < last_at; at += kBlock) Store(out + at, Load(in + at) ^ keys);

  Store(out, first);
  Store(out + last_at, last);
}

WSFUZZ_AVX2 bool UnmaskText(const uint8_t* in, uint8_t* out, size_t size,
                            MaskKey key) {
  const size_t last_at = size - kBlock;
  const __m256i last = Load(in + last_at) ^ Repeat(key.After(last_at));
  const __m256i keys = Repeat(key);

  // Leading ASCII needs only a look at its top bits.
  size_t at = 0;
  for (; at <= last_at; at += kBlock) {
    const __m256i block = Load(in + at) ^ keys;
    if (!IsAscii(block)) break;
    if (out != nullptr) Store(out + at, block);
  }
  if (at > last_at && IsAscii(last)) {
    if (out != nullptr) Store(out + last_at, last);
    return true;
  }

  __m256i previous = _mm256_setzero_si256();
  __m256i faults = _mm256_setzero_si256();
  for (; at <= last_at; at += kBlock) {
    const __m256i block = Load(in + at) ^ keys;
    if (out != nullptr) Store(out + at, block);
    if (!IsAscii(previous | block)) faults |= Faults(previous, block);
    previous = block;
  }

  // At least one zero follows the tail, and exposes a cut character.
  if (out != nullptr) Store(out + last_at, last);
  if (!IsAscii(previous | last)) {
    faults |= Faults(previous, LastBytes(last, size - at));
  }
  return _mm256_testz_si256(faults, faults) != 0;
}

}  // namespace wsfuzz::core::avx2

#endif  // WSFUZZ_CORE_X86
