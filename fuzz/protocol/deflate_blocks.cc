#include "fuzz/protocol/deflate_blocks.h"

namespace wsfuzz::deflate {

void Block::AddLiterals(ByteView bytes) {
  if (bytes.empty()) return;
  if (tokens.empty() || tokens.back().is_match()) tokens.emplace_back();
  Append(tokens.back().literals, bytes);
}

void Block::AddMatch(size_t length, size_t distance, size_t count) {
  if (count == 0) return;
  if (!tokens.empty() && tokens.back().length == length &&
      tokens.back().distance == distance) {
    tokens.back().count += count;
  } else {
    tokens.push_back({{}, length, distance, count});
  }
}

uint64_t InflatedSize(const Blocks& blocks) {
  uint64_t size = 0;
  for (const Block& block : blocks) {
    for (const Token& token : block.tokens) size += token.size();
  }
  return size;
}

}  // namespace wsfuzz::deflate
