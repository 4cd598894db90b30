// Bits into blocks. Each field is judged as soon as all its bits have come.

#include <algorithm>

#include "fuzz/protocol/deflate_alphabets.h"
#include "fuzz/protocol/deflate_blocks.h"

namespace wsfuzz::deflate {
namespace {

// A canonical Huffman code (3.2.2).
struct CodeToRead {
  explicit CodeToRead(ByteView lengths) {
    for (const uint8_t length : lengths) ++counts[length];
    std::array<size_t, kLongestCode + 2> next{};
    for (size_t length = 1; length <= kLongestCode; ++length) {
      next[length + 1] = next[length] + counts[length];
      spare = 2 * spare - counts[length];
      if (counts[length] != 0) longest = length;
    }
    for (size_t symbol = 0; symbol < lengths.size(); ++symbol) {
      if (lengths[symbol] == 0) continue;
      symbols[next[lengths[symbol]]++] = static_cast<uint16_t>(symbol);
    }
  }

  std::array<uint16_t, kLongestCode + 1> counts{};
  std::array<uint16_t, kFixedLiteralLengths.size()> symbols{};  // By code.
  size_t longest = 1;
  int64_t spare = 1;  // How many more codes of 15 bits would fit.
};

// Its functions return false once the reading has stopped.
class BlockReader {
 public:
  explicit BlockReader(ByteView bytes) : bytes_(bytes) {}

  Parse Run() && {
    while (ReadBlock()) {
    }
    return std::move(parse_);
  }

 private:
  size_t bits_left() const { return 8 * bytes_.size() - position_; }
  size_t padding() const { return bits_left() % 8; }

  bool StopAs(Stop stop, std::string_view reason = {}) {
    parse_.stop = stop;
    parse_.reason = reason;
    return false;
  }

  size_t NextBit() {
    const size_t at = position_++;
    return size_t{bytes_[at / 8]} >> at % 8 & 1;
  }

  bool Read(size_t width, size_t& value) {
    if (width > bits_left()) return StopAs(Stop::kInsideBlock);
    value = 0;
    for (size_t i = 0; i < width; ++i) value |= NextBit() << i;
    return true;
  }

  bool Read(const Range& range, size_t& value) {
    if (!Read(range.extra_bits, value)) return false;
    value += range.base;
    return true;
  }

  bool Read(const CodeToRead& code, size_t& symbol) {
    size_t rank = 0;  // Among the codes of this length and their prefixes.
    size_t shorter = 0;
    for (size_t length = 1; length <= code.longest; ++length) {
      if (bits_left() == 0) return StopAs(Stop::kInsideBlock);
      rank = 2 * rank + NextBit();
      if (rank < code.counts[length]) {
        symbol = code.symbols[shorter + rank];
        return true;
      }
      rank -= code.counts[length];
      shorter += code.counts[length];
    }
    return StopAs(Stop::kCorrupt, "some bits are no code");
  }

  bool ReadBlock() {
    size_t header = 0;
    if (!Read(3, header)) return StopAs(Stop::kBetweenBlocks);
    if (header >> 1 == 3) return StopAs(Stop::kCorrupt, "a block has type 3");
    Block& block = parse_.blocks.emplace_back(
        Block{static_cast<BlockType>(header >> 1), (header & 1) != 0});
    if (!(block.type == BlockType::kStored  ? ReadStored(block)
          : block.type == BlockType::kFixed ? ReadFixed(block)
                                            : ReadDynamic(block))) {
      return false;
    }
    if (!block.is_final) return true;
    size_t pad = 0;
    Read(padding(), pad);
    if (pad != 0) {
      return StopAs(Stop::kDisputed, "a final block's padding is not zero");
    }
    return bits_left() > 0 || StopAs(Stop::kAfterFinalBlock);
  }

  bool ReadStored(Block& block) {
    position_ += padding();
    if (bits_left() == 0) return StopAs(Stop::kAtStoredLengths);
    size_t size = 0;
    size_t complement = 0;
    if (!Read(16, size) || !Read(16, complement)) return false;
    if (size + complement != kLongestStored) {
      return StopAs(Stop::kCorrupt, "a stored block's lengths disagree");
    }
    const ByteView data = ByteCursor(bytes_.subspan(position_ / 8)).Take(size);
    block.AddLiterals(data);
    position_ += 8 * data.size();
    return data.size() == size || StopAs(Stop::kInsideBlock);
  }

  bool ReadFixed(Block& block) {
    static const CodeToRead kLiteralCode(kFixedLiteralLengths);
    static const CodeToRead kDistanceCode(kFixedDistanceLengths);
    return ReadTokens(kLiteralCode, kDistanceCode, block);
  }

  bool Admits(const CodeToRead& code, bool may_be_incomplete = false) {
    if (code.spare < 0) {
      return StopAs(Stop::kCorrupt, "a code is over-subscribed");
    }
    return code.spare == 0 || may_be_incomplete ||
           StopAs(Stop::kDisputed, "a code is incomplete");
  }

  bool ReadDynamic(Block& block) {
    size_t literals = 0;
    size_t distances = 0;
    size_t listed = 0;
    if (!Read({kFirstLength, 5}, literals) || !Read({1, 5}, distances) ||
        !Read({4, 4}, listed)) {
      return false;
    }
    if (literals > kLiteralSymbols || distances > kDistanceSymbols) {
      return StopAs(Stop::kDisputed, "a block lists unusable symbols");
    }
    Bytes lengths;
    if (!ReadCodeLengths(listed, literals + distances, lengths)) return false;
    if (lengths[kEndOfBlock] == 0) {
      return StopAs(Stop::kCorrupt, "a block has no code for its end");
    }
    const CodeToRead literal_code(ByteView(lengths).first(literals));
    const CodeToRead distance_code(ByteView(lengths).last(distances));
    return Admits(literal_code) &&
           Admits(distance_code, distance_code.longest == 1) &&
           ReadTokens(literal_code, distance_code, block);
  }

  bool ReadCodeLengths(size_t listed, size_t count, Bytes& lengths) {
    std::array<uint8_t, kCodeLengthOrder.size()> own{};
    size_t value = 0;
    for (size_t i = 0; i < listed; ++i) {
      if (!Read(3, value)) return false;
      own[kCodeLengthOrder[i]] = static_cast<uint8_t>(value);
    }
    const CodeToRead code(own);
    if (!Admits(code)) return false;
    lengths.reserve(count);
    while (lengths.size() < count) {
      if (!Read(code, value)) return false;
      if (value < kFirstRepeat) {
        lengths.push_back(static_cast<uint8_t>(value));
        continue;
      }
      const bool repeats_last = value == kFirstRepeat;
      size_t times = 0;
      if (!Read(kRepeats[value - kFirstRepeat], times)) return false;
      if ((repeats_last && lengths.empty()) || lengths.size() + times > count) {
        return StopAs(Stop::kCorrupt, "a repeat leaves the code lengths");
      }
      const uint8_t length = repeats_last ? lengths.back() : 0;
      lengths.resize(lengths.size() + times, length);
    }
    return true;
  }

  bool ReadTokens(const CodeToRead& literal_code,
                  const CodeToRead& distance_code, Block& block) {
    for (size_t symbol = 0; Read(literal_code, symbol);) {
      if (symbol == kEndOfBlock) return true;
      if (symbol > kEndOfBlock) {
        if (!ReadMatch(symbol, distance_code, block)) break;
      } else if (block.tokens.empty() || block.tokens.back().is_match()) {
        block.tokens.push_back({{static_cast<uint8_t>(symbol)}});
      } else {
        block.tokens.back().literals.push_back(static_cast<uint8_t>(symbol));
      }
    }
    return false;
  }

  bool ReadMatch(size_t symbol, const CodeToRead& distance_code, Block& block) {
    if (symbol >= kLiteralSymbols) {
      return StopAs(Stop::kCorrupt, "a length symbol is above 285");
    }
    size_t length = 0;
    if (!Read(kLengths[symbol - kFirstLength], length)) return false;
    if (length == kLongestMatch && symbol != kLiteralSymbols - 1) {
      return StopAs(Stop::kDisputed, "the length 258 has the symbol 284");
    }
    if (!Read(distance_code, symbol)) return false;
    if (symbol >= kDistanceSymbols) {
      return StopAs(Stop::kCorrupt, "a distance symbol is above 29");
    }
    size_t distance = 0;
    if (!Read(kDistances[symbol], distance)) return false;
    block.AddMatch(length, distance);
    return true;
  }

  const ByteView bytes_;
  size_t position_ = 0;  // In bits.
  Parse parse_;
};

}  // namespace

Parse ParseBlocks(ByteView bytes) { return BlockReader(bytes).Run(); }

}  // namespace wsfuzz::deflate
