// Blocks into bits.

#include <algorithm>
#include <bit>

#include "fuzz/protocol/deflate_alphabets.h"
#include "fuzz/protocol/deflate_blocks.h"

namespace wsfuzz::deflate {
namespace {

constexpr size_t kTailSize = 4;

size_t IndexOfRange(std::span<const Range> ranges, size_t value) {
  const auto after = std::partition_point(
      ranges.begin(), ranges.end(),
      [&](const Range& range) { return range.base <= value; });
  return static_cast<size_t>(after - ranges.begin()) - 1;
}

// The lengths of a complete code for the symbols that `is_used`, and for others
// if those are fewer than `fewest`. One symbol alone gets one bit.
Bytes CodeLengthsFor(const std::vector<bool>& is_used, size_t fewest,
                     bool is_deep) {
  std::vector<size_t> symbols;
  const auto used =
      static_cast<size_t>(std::count(is_used.begin(), is_used.end(), true));
  const size_t count = std::max({used, fewest, is_deep ? kLongestCode + 1 : 0});
  // The unused ones come first, and take the short codes.
  for (const bool wanted : {false, true}) {
    for (size_t i = 0; i < is_used.size(); ++i) {
      if (is_used[i] == wanted && (wanted || symbols.size() < count - used)) {
        symbols.push_back(i);
      }
    }
  }
  const auto depth_for = [](size_t leaves) {
    return std::max<size_t>(std::bit_width(leaves - 1), 1);
  };
  // A chain of one code for each length, with a balanced tree at its end.
  size_t chain = 0;
  while (is_deep && chain + 1 + depth_for(count - chain - 1) <= kLongestCode) {
    ++chain;
  }
  Bytes lengths(is_used.size());
  for (size_t i = 0; i < count; ++i) {
    const size_t depth = depth_for(count - chain);
    const bool is_shorter =
        count > 1 && i - chain < (size_t{1} << depth) - (count - chain);
    lengths[symbols[i]] = static_cast<uint8_t>(
        i < chain ? i + 1 : chain + depth - (is_shorter ? 1 : 0));
  }
  return lengths;
}

// A canonical Huffman code (3.2.2).
struct CodeToWrite {
  explicit CodeToWrite(ByteView given)
      : lengths(ToBytes(given)), codes(given.size()) {
    std::array<size_t, kLongestCode + 2> next{};
    for (const uint8_t length : lengths) next[length + 1U] += length != 0;
    for (size_t i = 1; i < next.size(); ++i) {
      next[i] = 2 * (next[i - 1] + next[i]);
    }
    for (size_t i = 0; i < lengths.size(); ++i) codes[i] = next[lengths[i]]++;
  }

  // How many lengths a header must list.
  size_t Listed(size_t fewest) const {
    size_t count = lengths.size();
    while (count > fewest && lengths[count - 1] == 0) --count;
    return count;
  }

  Bytes lengths;
  std::vector<size_t> codes;
};

class BlockWriter {
 public:
  void Write(const Block& block) {
    if (block.type == BlockType::kStored) return WriteStored(block);
    WriteHeader(block.type, block.is_final);
    if (block.type == BlockType::kFixed) {
      static const CodeToWrite kLiteralCode(kFixedLiteralLengths);
      static const CodeToWrite kDistanceCode(kFixedDistanceLengths);
      WriteTokens(kLiteralCode, kDistanceCode, block);
    } else {
      WriteDynamic(block);
    }
    if (block.is_final) Pad(0);
  }

  // Writes `block` only if `wanted` has the same bits there.
  bool WriteIfIn(ByteView wanted, const Block& block) {
    const size_t start = position_;
    Write(block);
    const size_t whole = position_ / 8;
    const size_t first = start / 8;
    if (bytes_.size() <= wanted.size() &&
        Equal(ByteView(bytes_).subspan(first, whole - first),
              wanted.subspan(first, whole - first)) &&
        (whole == bytes_.size() || bytes_[whole] == Written(wanted[whole]))) {
      return true;
    }
    position_ = start;
    bytes_.resize((start + 7) / 8);
    if (start % 8 != 0) bytes_.back() = Written(bytes_.back());
    return false;
  }

  Bytes Finish() && { return std::move(bytes_); }

 private:
  // Of the byte that is begun, the bits so far.
  uint8_t Written(uint8_t byte) const {
    return static_cast<uint8_t>(byte & ((1U << position_ % 8) - 1));
  }

  void Put(size_t value, size_t width) {
    for (size_t i = 0; i < width; ++i, ++position_) {
      if (position_ % 8 == 0) bytes_.push_back(0);
      bytes_.back() |= static_cast<uint8_t>((value >> i & 1) << position_ % 8);
    }
  }

  void Put(const CodeToWrite& code, size_t symbol) {
    for (size_t i = code.lengths[symbol]; i-- > 0;) {
      Put(code.codes[symbol] >> i, 1);
    }
  }

  void Put(const CodeToWrite& code, size_t first_symbol,
           std::span<const Range> ranges, size_t value) {
    const size_t index = IndexOfRange(ranges, value);
    Put(code, first_symbol + index);
    Put(value - ranges[index].base, ranges[index].extra_bits);
  }

  void Pad(size_t bits) { Put(bits, 8 * bytes_.size() - position_); }

  void WriteHeader(BlockType type, bool is_final) {
    Put(is_final ? 1 : 0, 1);
    Put(static_cast<size_t>(type), 2);
  }

  // One that is too long becomes several.
  void WriteStored(const Block& block) {
    Bytes literals;
    for (const Token& token : block.tokens) Append(literals, token.literals);
    ByteCursor rest(literals);
    do {
      const ByteView data = rest.Take(kLongestStored);
      WriteHeader(BlockType::kStored, block.is_final && rest.empty());
      Pad((block.style & kOnes) != 0 ? SIZE_MAX : 0);
      Put(data.size(), 16);
      Put(~data.size(), 16);
      Append(bytes_, data);
      position_ += 8 * data.size();
    } while (!rest.empty());
  }

  void WriteDynamic(const Block& block) {
    const bool is_full = (block.style & kFull) != 0;
    std::vector<bool> literals(kLiteralSymbols, is_full);
    std::vector<bool> distances(kDistanceSymbols, is_full);
    literals[kEndOfBlock] = true;
    for (const Token& token : block.tokens) {
      for (const uint8_t byte : token.literals) literals[byte] = true;
      if (!token.is_match()) continue;
      literals[kFirstLength + IndexOfRange(kLengths, token.length)] = true;
      distances[IndexOfRange(kDistances, token.distance)] = true;
    }
    const bool is_deep = (block.style & kDeep) != 0;
    const CodeToWrite literal_code(CodeLengthsFor(literals, 2, is_deep));
    const CodeToWrite distance_code(CodeLengthsFor(distances, 0, is_deep));

    const bool is_wide = (block.style & kWide) != 0;
    Bytes lengths = literal_code.lengths;
    lengths.resize(literal_code.Listed(is_wide ? SIZE_MAX : kFirstLength));
    const size_t listed = distance_code.Listed(is_wide ? SIZE_MAX : 1);
    Put(lengths.size() - kFirstLength, 5);
    Put(listed - 1, 5);
    Append(lengths, ByteView(distance_code.lengths).first(listed));
    WriteCodeLengths(lengths, block.style);
    WriteTokens(literal_code, distance_code, block);
  }

  void WriteCodeLengths(ByteView lengths, uint8_t style) {
    std::vector<std::pair<size_t, size_t>> runs;  // Symbols and their sizes.
    std::vector<bool> is_used(kCodeLengthOrder.size());
    for (size_t i = 0; i < lengths.size(); i += runs.back().second) {
      const size_t same =
          1 + CommonPrefix(lengths.subspan(i), lengths.subspan(i + 1));
      const size_t repeat = lengths[i] != 0 ? 0 : same < 11 ? 1 : 2;
      const auto [fewest, extra_bits] = kRepeats[repeat];
      if ((style & kPlain) != 0 || same < fewest ||
          (repeat == 0 && (i == 0 || lengths[i - 1] != lengths[i]))) {
        runs.emplace_back(lengths[i], 1);
      } else {
        runs.emplace_back(kFirstRepeat + repeat,
                          std::min(same, fewest + (1U << extra_bits) - 1));
      }
      is_used[runs.back().first] = true;
    }
    const CodeToWrite code(CodeLengthsFor(is_used, 2, /*is_deep=*/false));
    size_t listed = kCodeLengthOrder.size();
    while ((style & kWide) == 0 && listed > 4 &&
           code.lengths[kCodeLengthOrder[listed - 1]] == 0) {
      --listed;
    }
    Put(listed - 4, 4);
    for (size_t i = 0; i < listed; ++i) {
      Put(code.lengths[kCodeLengthOrder[i]], 3);
    }
    for (const auto& [symbol, size] : runs) {
      Put(code, symbol);
      if (symbol < kFirstRepeat) continue;
      const Range& range = kRepeats[symbol - kFirstRepeat];
      Put(size - range.base, range.extra_bits);
    }
  }

  void WriteTokens(const CodeToWrite& literal_code,
                   const CodeToWrite& distance_code, const Block& block) {
    for (const Token& token : block.tokens) {
      for (const uint8_t byte : token.literals) Put(literal_code, byte);
      for (size_t i = 0; token.is_match() && i < token.count; ++i) {
        Put(literal_code, kFirstLength, kLengths, token.length);
        Put(distance_code, 0, kDistances, token.distance);
      }
    }
    Put(literal_code, kEndOfBlock);
  }

  Bytes bytes_;
  size_t position_ = 0;  // In bits.
};

bool EndsWithEmptyStored(std::span<const Block> blocks) {
  return !blocks.empty() && blocks.back().type == BlockType::kStored &&
         blocks.back().tokens.empty();
}

}  // namespace

Bytes Encode(const Blocks& blocks) {
  BlockWriter writer;
  for (const Block& block : blocks) writer.Write(block);
  if (!EndsWithEmptyStored(blocks)) writer.Write({BlockType::kStored});
  Bytes payload = std::move(writer).Finish();
  payload.resize(payload.size() - kTailSize);
  return payload;
}

std::optional<Blocks> Decode(ByteView payload) {
  Parse parse = ParseBlocks(payload);
  if (parse.stop != Stop::kAtStoredLengths) return std::nullopt;
  Bytes stream = ToBytes(payload);
  AppendBigEndian(stream, kLongestStored, kTailSize);
  BlockWriter writer;
  Blocks& blocks = parse.blocks;
  for (Block& block : blocks) {
    while (!writer.WriteIfIn(stream, block)) {
      block.style += block.type == BlockType::kDynamic ? 1 : kOnes;
      if (block.style > kOnes) return std::nullopt;
    }
  }
  if (blocks.back() == Block{BlockType::kStored} &&
      !EndsWithEmptyStored(std::span(blocks).first(blocks.size() - 1))) {
    blocks.pop_back();
  }
  return std::move(blocks);
}

}  // namespace wsfuzz::deflate
