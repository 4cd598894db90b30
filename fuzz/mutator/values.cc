#include "fuzz/mutator/values.h"

#include <algorithm>

#include "fuzz/protocol/unicode.h"

namespace wsfuzz {
namespace {

uint32_t AnyCodePointIn(uint32_t least, uint32_t most, Random& random) {
  if (random.OneIn(3)) return random.Pick({least, most});
  return static_cast<uint32_t>(random.Between(least, most));
}

// The rows of the Unicode standard's table of well-formed byte sequences.
uint32_t AnyScalarValue(Random& random) {
  constexpr uint32_t kRows[][2] = {
      {0, 0x7f},          {0x80, 0x7ff},      {0x800, 0xfff},
      {0x1000, 0xcfff},   {0xd000, 0xd7ff},   {0xe000, 0xffff},
      {0x10000, 0x3ffff}, {0x40000, 0xfffff}, {0x100000, 0x10ffff}};
  const auto& row = random.Pick(kRows);
  return AnyCodePointIn(row[0], row[1], random);
}

Bytes AnyAscii(Random& random) {
  Bytes word(random.Pick({1U, 1U, 3U, 5U}));
  for (uint8_t& letter : word) {
    letter = static_cast<uint8_t>(random.OneIn(8) ? random.Below(0x80)
                                                  : random.Between('a', 'z'));
  }
  return word;
}

}  // namespace

uint64_t Near(uint64_t value, Random& random) {
  return value + random.Pick<uint64_t>({0, 0, 1, UINT64_MAX});
}

size_t AnySize(Random& random) {
  const size_t roll = random.Below(200);
  if (roll < 20) return 0;
  if (roll < 90) return random.Between(1, 9);
  if (roll < 125) return random.Between(10, 140);
  if (roll < 140) return random.Between(124, 128);
  if (roll < 180) return (size_t{8} << random.Below(6)) + random.Below(7) - 3;
  if (roll < 192) return random.Between(141, 700);
  if (roll < 198) return (size_t{512} << random.Below(6)) + random.Below(5) - 2;
  return random.OneIn(4) ? random.Between(0x10000, 0x10200)
                         : random.Between(0xfffe, 0x10001);
}

size_t AnyControlSize(Random& random) {
  if (random.OneIn(2)) return random.Below(5);
  return random.OneIn(2) ? random.Between(122, 125) : random.Below(126);
}

uint64_t AnyLength(uint64_t disguise, Random& random) {
  const size_t bit = random.OneIn(3)
                         ? random.Between(7, 63)
                         : random.Pick({8U, 15U, 16U, 31U, 32U, 63U});
  switch (random.Below(6)) {
    case 0:
      return Near(random.Pick<uint64_t>({125, 126, 0xffff, UINT64_MAX}),
                  random);
    case 1:
      return random.Next() >> random.Below(64);
    case 2:
    case 3:
      return (uint64_t{1} << bit) + disguise;
    case 4:
      return Near((uint64_t{1} << bit) - disguise, random);
    default:
      return Near(uint64_t{1} << bit, random);
  }
}

uint64_t AnyPlace(uint64_t size, Random& random) {
  const uint64_t anywhere = random.Next() % (size + 1);
  const uint64_t few = std::min<uint64_t>(random.Below(4), size);
  switch (random.Below(5)) {
    case 0:
      return few;
    case 1:
      return size - few;
    case 2: {
      const uint64_t edge = anywhere & ~((uint64_t{8} << random.Below(4)) - 1);
      return edge - std::min(few, edge);
    }
    default:
      return anywhere;
  }
}

uint16_t AnyValidCloseCode(Random& random) {
  return static_cast<uint16_t>(random.Pick<size_t>(
      {1000, random.Between(1000, 1003), random.Between(1007, 1014),
       random.Between(3000, 4999), random.Pick({3000U, 3999U, 4000U, 4999U})}));
}

uint16_t AnyCloseCode(Random& random) {
  return static_cast<uint16_t>(random.Pick<uint64_t>(
      {random.Between(999, 1016), random.Between(999, 1016),
       Near(random.Pick({0U, 1100U, 2000U, 3000U, 4000U, 5000U}), random),
       random.Pick({999U, 1004U, 1006U, 1015U, 2999U, 5000U}),  // Just outside.
       random.Below(5200), random.Next(),
       AnyValidCloseCode(random) ^ uint64_t{1} << random.Below(16)}));
}

Key AnyKey(Random& random) {
  Key key = {random.Byte(), random.Byte(), random.Byte(), random.Byte()};
  const auto plain = random.Pick<uint8_t>({0, 0, 0x80, 0xff});
  if (random.OneIn(4)) key.fill(plain);
  if (random.OneIn(4)) random.Pick(key) = plain;
  return key;
}

Bytes AnyCharacter(Random& random) {
  const uint32_t scalar = AnyScalarValue(random);
  Bytes character;
  AppendUtf8(character, scalar, ShortestUtf8Width(scalar));
  return character;
}

Data AnyText(size_t size, Random& random) {
  const bool is_ascii = random.OneIn(3);
  Data text;
  for (size_t parts = random.Between(1, 4); parts > 0; --parts) {
    const auto left = static_cast<size_t>(size - text.size());
    const Bytes unit =
        is_ascii || random.OneIn(3) ? AnyAscii(random) : AnyCharacter(random);
    const uint64_t most = parts == 1 ? left : AnyPlace(left, random);
    text.Add(unit, most / unit.size());
  }
  // Padding before, as often as after, lets a text end in any character.
  Data padded(AsBytes("."), size - text.size());
  if (random.OneIn(2)) std::swap(padded, text);
  padded.Add(text);
  return padded;
}

Data AnyTextAcross(uint64_t edge, Random& random) {
  Bytes character;
  while (character.size() < 2) character = AnyCharacter(random);
  Data text(AsBytes("a"), edge - random.Between(1, character.size() - 1));
  text.Add(character);
  return text;
}

Data AnyBinary(size_t size, Random& random) {
  // An odd period shows a byte that is out of place by any power of two.
  Bytes pattern(random.Pick({1U, 3U, 5U, 7U}));
  for (uint8_t& byte : pattern) byte = random.Byte();
  return Data(pattern, size).Slice(0, size);
}

Bytes AnyTextFlaw(Random& random) {
  Bytes flaw;
  switch (random.Below(6)) {
    case 0: {  // Overlong.
      const int width = random.Pick({2, 3, 4});
      const uint32_t most = width == 2 ? 0x7f : width == 3 ? 0x7ff : 0xffff;
      AppendUtf8(flaw, AnyCodePointIn(0, most, random), width);
      return flaw;
    }
    case 1:
      AppendUtf8(flaw, AnyCodePointIn(0xd800, 0xdfff, random), 3);
      return flaw;
    case 2:
      AppendUtf8(
          flaw,
          AnyCodePointIn(0x110000, random.Pick({0x17ffffU, 0x1fffffU}), random),
          4);
      return flaw;
    case 3:
      return {static_cast<uint8_t>(random.Byte() | 0x80)};
    default:
      while (flaw.size() < 2) flaw = AnyCharacter(random);
      if (random.OneIn(2)) {
        flaw.resize(random.Between(1, flaw.size() - 1));
      } else {
        flaw[random.Between(1, flaw.size() - 1)] =
            random.Pick<uint8_t>({0, 'a', 0x7f, 0xc0, 0xc2, 0xff});
      }
      return flaw;
  }
}

Bytes AnyIllFormedSequence(Random& random) {
  constexpr uint8_t kFirst[] = {0x80, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0,
                                0xe1, 0xec, 0xed, 0xee, 0xef, 0xf0, 0xf1,
                                0xf3, 0xf4, 0xf5, 0xf7, 0xf8, 0xff};
  constexpr uint8_t kContinuations[] = {0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf};
  Bytes sequence;
  while (IsUtf8(sequence)) {
    sequence.resize(random.Between(1, 5));
    for (uint8_t& byte : sequence) {
      byte =
          random.OneIn(12) ? random.Pick(kFirst) : random.Pick(kContinuations);
      if (&byte == sequence.data()) byte = random.Pick(kFirst);
      if (random.OneIn(8)) byte = random.Byte();
    }
  }
  return sequence;
}

}  // namespace wsfuzz
