// Masking and UTF-8 validation on every path that this processor has.

#include <gtest/gtest.h>

#include <bit>
#include <cstring>

#include "support.h"

namespace wsfuzz::core {
namespace {

// Whether `bytes` begin the encoding of a scalar value. It reasons about the
// values that they could still become, where the core compares bytes.
bool BeginsScalar(std::span<const uint8_t> bytes, size_t width) {
  constexpr uint32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  uint32_t low = bytes[0] & (0x7FU >> width);
  for (const uint8_t byte : bytes.subspan(1)) {
    if (byte >> 6 != 2) return false;
    low = low << 6 | (byte & 63U);
  }
  const size_t unknown_bits = 6 * (width - bytes.size());
  low <<= unknown_bits;
  const uint32_t high = low + (1U << unknown_bits) - 1;
  return high >= kLeast[width] && low <= 0x10FFFF &&
         (low < 0xD800 || high > 0xDFFF);
}

struct Expected {
  size_t valid;
  bool complete;
};

Expected Judge(std::span<const uint8_t> text) {
  size_t start = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto width = static_cast<size_t>(std::countl_one(text[start]));
    if (width != 0 &&
        (width == 1 || width > 4 ||
         !BeginsScalar(text.subspan(start, at + 1 - start), width))) {
      return {at, at == start};
    }
    if (at + 1 - start >= width) start = at + 1;
  }
  return {text.size(), start == text.size()};
}

// Bytes at a chosen alignment, between guards that must not change.
class Placed {
 public:
  Placed(const Bytes& bytes, size_t alignment)
      : storage_(bytes.size() + 256, kGuard) {
    const auto address = reinterpret_cast<uintptr_t>(storage_.data());
    start_ = 128 - address % 64 + alignment;
    size_ = bytes.size();
    std::memcpy(&storage_[start_], bytes.data(), size_);
  }

  std::span<uint8_t> span() {
    return std::span(storage_).subspan(start_, size_);
  }

  bool Holds(const Bytes& bytes) const {
    return Copy(storage_) ==
           Bytes(start_, kGuard) + bytes +
               Bytes(storage_.size() - start_ - size_, kGuard);
  }

 private:
  static constexpr char kGuard = 'G';

  std::vector<uint8_t> storage_;
  size_t start_;
  size_t size_;
};

class KernelTest : public testing::TestWithParam<KernelPath> {
 protected:
  // Validates `text`, plain and masked, in two pieces.
  bool Agrees(const Bytes& text, size_t alignment = 0, size_t cut = 0) const {
    const Expected expected = Judge(View(text));
    const Bytes masked = Masked(text, kRfcKey);
    Placed data(masked, alignment);
    Utf8Progress plain = ValidateUtf8(kernels_, {}, View(text).first(cut));
    Utf8Progress fused = UnmaskUtf8(kernels_, {}, data.span().first(cut), key_);
    if (plain.valid == cut && fused.valid == cut) {
      plain = ValidateUtf8(kernels_, plain.state, View(text).subspan(cut));
      fused = UnmaskUtf8(kernels_, fused.state, data.span().subspan(cut),
                         key_.After(cut));
      plain.valid += cut;
      fused.valid += cut;
    }
    return plain.valid == expected.valid && fused.valid == expected.valid &&
           plain.state == fused.state &&
           (plain.state == Utf8State::kComplete) == expected.complete &&
           data.Holds(text.substr(0, expected.valid) +
                      masked.substr(expected.valid));
  }

  Kernels kernels_{GetParam()};
  MaskKey key_{View(kRfcKey).data()};
};

std::string PathName(const testing::TestParamInfo<KernelPath>& path) {
  const char* names[] = {"Portable", "Avx2", "Avx512"};
  return names[static_cast<int>(path.param)];
}

INSTANTIATE_TEST_SUITE_P(, KernelTest, testing::ValuesIn(AvailablePaths()),
                         PathName);

TEST_P(KernelTest, PathCanBeForced) { EXPECT_EQ(kernels_.path(), GetParam()); }

TEST_P(KernelTest, MasksAtEveryAlignmentAndSize) {
  const Bytes data = Random(1).Binary(600);
  for (size_t size = 0; size <= data.size(); ++size) {
    const Bytes expected = Masked(data.substr(0, size), kRfcKey);
    for (size_t alignment = 0; alignment < 64; ++alignment) {
      Placed placed(data.substr(0, size), alignment);
      Mask(kernels_, placed.span(), key_);
      ASSERT_TRUE(placed.Holds(expected)) << size << " at " << alignment;
    }
  }
}

TEST_P(KernelTest, MaskingGoesOnAfterAnyCut) {
  const Bytes data = Random(2).Binary(300);
  for (size_t cut = 0; cut <= data.size(); ++cut) {
    Placed placed(data, 0);
    Mask(kernels_, placed.span().first(cut), key_);
    Mask(kernels_, placed.span().subspan(cut),
         key_.After((uint64_t{1} << 40) + cut));
    ASSERT_TRUE(placed.Holds(Masked(data, kRfcKey))) << cut;
  }
}

TEST_P(KernelTest, AcceptsEveryScalarValue) {
  Bytes text;
  for (uint32_t scalar = 0; scalar <= 0x10FFFF; ++scalar) {
    if (scalar < 0xD800 || scalar > 0xDFFF) text += EncodeUtf8(scalar);
  }
  const Utf8Progress progress = ValidateUtf8(kernels_, {}, View(text));
  EXPECT_EQ(progress.valid, text.size());
  EXPECT_EQ(progress.state, Utf8State::kComplete);
}

TEST_P(KernelTest, JudgesEveryPairOfBytesAcrossABlockEdge) {
  Bytes text(136, 'a');
  for (unsigned pair = 0; pair <= 0xFFFF; ++pair) {
    text[63] = static_cast<char>(pair >> 8);
    text[64] = static_cast<char>(pair);
    // As many continuations as the lead asks for, so that only the pair counts.
    text[65] = pair >= 0xE000 ? '\x80' : 'a';
    text[66] = pair >= 0xF000 ? '\x80' : 'a';
    ASSERT_EQ(ValidateUtf8(kernels_, {}, View(text)).valid,
              Judge(View(text)).valid)
        << pair;
  }
}

TEST_P(KernelTest, JudgesEachKindOfSequenceAtEveryPlaceInAscii) {
  for (const char* hex :
       {"80", "ff", "c3", "c3a9", "c3a980", "e282", "e282ac", "e282ac80",
        "f09f98", "f09f9880", "f09f988080", "e2c3a9", "e2 f0 90"}) {
    for (size_t before = 0; before < 400; ++before) {
      for (const size_t after : {0U, 1U, 300U}) {
        ASSERT_TRUE(Agrees(Bytes(before, 'a') + Hex(hex) + Bytes(after, 'a'),
                           before % 7))
            << hex << " between " << before << " and " << after;
      }
    }
  }
}

// Every byte that is not ASCII, then one from each class that can follow it,
// and up to three more.
std::vector<Bytes> ShortSequences() {
  std::vector<Bytes> sequences;
  for (unsigned first = 0x80; first <= 0xFF; ++first) {
    const Bytes lead(1, static_cast<char>(first));
    sequences.push_back(lead);
    for (const char* second : {"80", "8f", "90", "9f", "a0", "bf", "c2"}) {
      for (const char* rest : {"", "80", "c2", "bf80", "80c2", "80bf80"}) {
        sequences.push_back(lead + Hex(second) + Hex(rest));
      }
    }
  }
  return sequences;
}

// The text is two of the widest blocks and a tail, and each lane has an edge.
TEST_P(KernelTest, JudgesEveryShortSequenceAtEveryPlaceInABlock) {
  constexpr size_t kSize = 2 * 64 + 9;
  for (const Bytes& sequence : ShortSequences()) {
    const size_t valid = Judge(View(sequence + "a")).valid;
    Bytes text(kSize, 'a');
    for (size_t place = 0; place + sequence.size() < kSize; ++place) {
      std::memcpy(&text[place], sequence.data(), sequence.size());
      const size_t expected = valid > sequence.size() ? kSize : place + valid;
      if (ValidateUtf8(kernels_, {}, View(text)).valid != expected) {
        FAIL() << testing::PrintToString(sequence) << " at " << place;
      }
      text[place] = 'a';
    }
  }
}

TEST_P(KernelTest, JudgesTextAtEveryAlignmentAndSize) {
  Random random(3);
  for (size_t size = 0; size < 600; ++size) {
    Bytes text = random.Text(size);
    for (size_t alignment = 0; alignment < 64; ++alignment) {
      if (alignment == 48 && size > 0) {
        text.replace(random.Below(text.size()), 1, random.Binary(1));
      }
      ASSERT_TRUE(Agrees(text, (alignment + size) % 64,
                         random.Below(2) * random.Below(size + 1)))
          << size << " at " << alignment;
    }
  }
}

}  // namespace
}  // namespace wsfuzz::core
