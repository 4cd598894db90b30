// The AVX-512 kernels, 64 bytes at a time. A partial block is loaded and stored
// under a byte mask, which leaves the memory outside it alone.

#include "kernel_paths.h"

#ifdef WSFUZZ_CORE_X86

#include <immintrin.h>

#include <cstddef>
#include <cstdint>

#include "utf8_pairs.h"

#define WSFUZZ_AVX512 __attribute__((target("avx512f,avx512bw,avx512vbmi")))

namespace wsfuzz::core::avx512 {
namespace {

constexpr size_t kBlock = 64;
static_assert(kBlock <= kMinSize);

WSFUZZ_AVX512 inline __m512i Repeat(MaskKey key) {
  return _mm512_set1_epi32(static_cast<int>(key.word()));
}

// Unmasks the block at `at`, stores it unless `out` is null, and returns it.
WSFUZZ_AVX512 inline __m512i UnmaskBlock(const uint8_t* in, uint8_t* out,
                                         size_t at, __m512i keys) {
  const __m512i block = _mm512_loadu_si512(in + at) ^ keys;
  if (out != nullptr) _mm512_storeu_si512(out + at, block);
  return block;
}

// The same for `count` bytes, fewer than a block. Zeros follow them.
WSFUZZ_AVX512 inline __m512i UnmaskPart(const uint8_t* in, uint8_t* out,
                                        size_t at, size_t count, __m512i keys) {
  const __mmask64 part = (uint64_t{1} << count) - 1;
  const __m512i block = _mm512_maskz_loadu_epi8(part, in + at) ^
                        _mm512_maskz_mov_epi8(part, keys);
  if (out != nullptr) _mm512_mask_storeu_epi8(out + at, part, block);
  return block;
}

WSFUZZ_AVX512 inline bool IsAscii(__m512i block) {
  return _mm512_movepi8_mask(block) == 0;
}

// Looks up the low nibble of each byte: the table repeats for the other bits.
WSFUZZ_AVX512 inline __m512i LookUp(const NibbleTable& table, __m512i bytes) {
  return _mm512_maskz_permutexvar_epi8(~__mmask64{0}, bytes,
                                       _mm512_load_si512(table.data()));
}

// Nonzero if a byte of `block` cannot follow the three before it.
WSFUZZ_AVX512 inline __m512i Faults(__m512i previous, __m512i block) {
  const __m512i lane_before =
      _mm512_maskz_alignr_epi64(0xFF, block, previous, 6);
  const __m512i back1 = _mm512_alignr_epi8(block, lane_before, 15);
  const __m512i back2 = _mm512_alignr_epi8(block, lane_before, 14);
  const __m512i back3 = _mm512_alignr_epi8(block, lane_before, 13);
  const __m512i kinds = LookUp(kByFirstHigh, _mm512_srli_epi16(back1, 4)) &
                        LookUp(kByFirstLow, back1) &
                        LookUp(kBySecondHigh, _mm512_srli_epi16(block, 4));
  const __m512i third_or_fourth =
      _mm512_subs_epu8(back2, _mm512_set1_epi8(kLeadsThreeBias)) |
      _mm512_subs_epu8(back3, _mm512_set1_epi8(kLeadsFourBias));
  return kinds ^ (third_or_fourth & _mm512_set1_epi8(-0x80));
}

}  // namespace

WSFUZZ_AVX512 void Mask(const uint8_t* in, uint8_t* out, size_t size,
                        MaskKey key) {
  // A partial first block aligns the stores that follow.
  size_t at = -reinterpret_cast<uintptr_t>(out) % kBlock;
  UnmaskPart(in, out, 0, at, Repeat(key));
  const __m512i keys = Repeat(key.After(at));
#pragma GCC unroll 4
  for (size_t blocks = (size - at) / kBlock; blocks > 0; --blocks) {
    _mm512_storeu_si512(out + at, _mm512_loadu_si512(in + at) ^ keys);
    at += kBlock;
  }
  UnmaskPart(in, out, at, size - at, keys);
}

WSFUZZ_AVX512 bool UnmaskText(const uint8_t* in, uint8_t* out, size_t size,
                              MaskKey key) {
  const __m512i keys = Repeat(key);

  // Leading ASCII needs only a look at its top bits.
  size_t at = 0;
  for (; size - at >= 2 * kBlock; at += 2 * kBlock) {
    const __m512i first = _mm512_loadu_si512(in + at) ^ keys;
    const __m512i second = _mm512_loadu_si512(in + at + kBlock) ^ keys;
    if (!IsAscii(first | second)) break;
    if (out == nullptr) continue;
    _mm512_storeu_si512(out + at, first);
    _mm512_storeu_si512(out + at + kBlock, second);
  }

  __m512i previous = _mm512_setzero_si512();
  __m512i faults = _mm512_setzero_si512();
  for (; size - at >= kBlock; at += kBlock) {
    const __m512i block = UnmaskBlock(in, out, at, keys);
    if (!IsAscii(previous | block)) faults |= Faults(previous, block);
    previous = block;
  }

  // At least one zero follows the tail, and exposes a cut character.
  const __m512i tail = UnmaskPart(in, out, at, size - at, keys);
  if (!IsAscii(previous | tail)) faults |= Faults(previous, tail);
  return _mm512_test_epi8_mask(faults, faults) == 0;
}

}  // namespace wsfuzz::core::avx512

#endif  // WSFUZZ_CORE_X86
