// A DEFLATE stream (RFC 1951) described by its blocks, literals and matches. It
// can say what no compressor makes, and what no inflater can follow.

#ifndef WSFUZZ_FUZZ_PROTOCOL_DEFLATE_BLOCKS_H_
#define WSFUZZ_FUZZ_PROTOCOL_DEFLATE_BLOCKS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "fuzz/base/bytes.h"

namespace wsfuzz::deflate {

inline constexpr size_t kShortestMatch = 3;
inline constexpr size_t kLongestMatch = 258;
inline constexpr size_t kLargestWindow = 32768;
inline constexpr size_t kLongestStored = 65535;

// Some literals, or else `count` equal matches.
struct Token {
  Bytes literals;
  size_t length = 0;
  size_t distance = 0;
  size_t count = 1;

  bool is_match() const { return length != 0; }
  uint64_t size() const { return literals.size() + uint64_t{length} * count; }
  bool operator==(const Token&) const = default;
};

enum class BlockType : uint8_t { kStored, kFixed, kDynamic };

// Valid ways to write a block that compressors do not take, as bits.
enum Style : uint8_t {
  kDeep = 1,   // Its codes are up to 15 bits long.
  kFull = 2,   // Every symbol has a code.
  kWide = 4,   // It lists all code lengths, so that a run may span both codes.
  kPlain = 8,  // It lists them with no repeat.
  kOnes = 16,  // A stored block's padding bits are set.
};
inline constexpr uint8_t kDynamicStyles = 16;

struct Block {
  BlockType type = BlockType::kFixed;
  bool is_final = false;
  uint8_t style = 0;
  std::vector<Token> tokens;  // A stored block writes only the literals.

  // These keep neighbours of one kind in one token.
  void AddLiterals(ByteView bytes);
  void AddMatch(size_t length, size_t distance, size_t count = 1);

  bool operator==(const Block&) const = default;
};

using Blocks = std::vector<Block>;

uint64_t InflatedSize(const Blocks& blocks);

// deflate_writer.cc

// A message's payload (RFC 7692, 7.2.1): the blocks, an empty stored one unless
// that is the last, and all that less the last four bytes.
Bytes Encode(const Blocks& blocks);
// The blocks that Encode() turns into just these bytes, if there are any.
std::optional<Blocks> Decode(ByteView payload);

// deflate_reader.cc

// Where the bytes stop, or the reading of them.
enum class Stop : uint8_t {
  kAtStoredLengths,  // As a message must.
  kAfterFinalBlock,
  kBetweenBlocks,
  kInsideBlock,
  kCorrupt,
  kDisputed,  // Inflaters differ on whether it is corrupt.
};

struct Parse {
  Blocks blocks;  // With no style. The last is as much as was read of it.
  Stop stop = Stop::kBetweenBlocks;
  std::string_view reason;  // For the last two kinds of stop.
};

// It needs no window, as it does not follow the matches.
Parse ParseBlocks(ByteView bytes);

}  // namespace wsfuzz::deflate

#endif  // WSFUZZ_FUZZ_PROTOCOL_DEFLATE_BLOCKS_H_
