#include "fuzz/mutator/streams.h"

#include <algorithm>

#include "fuzz/mutator/values.h"
#include "fuzz/protocol/unicode.h"

namespace wsfuzz {
namespace {

using deflate::BlockType;
using deflate::kLongestMatch;
using deflate::kShortestMatch;

void ChooseForm(deflate::Block& block, Random& random) {
  const bool has_match =
      std::any_of(block.tokens.begin(), block.tokens.end(),
                  [](const deflate::Token& of) { return of.is_match(); });
  block.type = !has_match && random.OneIn(3) ? BlockType::kStored
               : random.OneIn(3)             ? BlockType::kDynamic
                                             : BlockType::kFixed;
  block.style = 0;
  if (block.type == BlockType::kDynamic) {
    block.style = static_cast<uint8_t>(random.Below(deflate::kDynamicStyles));
  } else if (block.type == BlockType::kStored && random.OneIn(4)) {
    block.style = deflate::kOnes;
  }
}

// A power of two up to `most`, or a neighbour of it.
size_t AnyEdge(size_t most, Random& random) {
  const auto edge = Near(uint64_t{1} << random.Between(8, 15), random);
  return static_cast<size_t>(std::min<uint64_t>(edge, most));
}

size_t AnyMatchLength(Random& random) {
  return random.OneIn(3) ? random.Between(kShortestMatch, kLongestMatch)
                         : random.Pick<size_t>({3, 3, 4, 10, 11, 257, 258});
}

size_t AnyDistance(History history, Random& random) {
  const size_t most = std::min(history.size, history.window);
  if (random.OneIn(3)) return most;
  if (random.OneIn(3)) return AnyEdge(most, random);
  return random.Between(1, random.OneIn(2) ? most : std::min<size_t>(most, 8));
}

// Many bytes at little cost, which end exactly at an edge as often as not.
void AddFilling(deflate::Block& block, size_t size, size_t distance) {
  block.AddMatch(kLongestMatch, distance, size / kLongestMatch);
  const size_t rest = size % kLongestMatch;
  rest < kShortestMatch ? block.AddLiterals(Bytes(rest, 'z'))
                        : block.AddMatch(rest, distance);
}

void AddToken(deflate::Block& block, History& history, bool is_text,
              Random& random) {
  const auto before = static_cast<size_t>(deflate::InflatedSize({block}));
  if (history.size == 0 || random.OneIn(2)) {
    const size_t size = random.OneIn(8)
                            ? std::min<size_t>(AnySize(random), 5000)
                            : random.Between(1, 12);
    // A match may cut a character, so most text is ASCII.
    Bytes bytes = (is_text && random.OneIn(4) ? AnyText(size, random)
                                              : AnyBinary(size, random))
                      .Expand();
    if (is_text && !IsUtf8(bytes)) {
      for (uint8_t& byte : bytes) byte = static_cast<uint8_t>('a' + byte % 26);
    }
    block.AddLiterals(bytes);
  } else if (random.OneIn(12)) {
    const size_t edge = AnyEdge(SIZE_MAX, random);
    AddFilling(block, edge - (edge > history.size ? history.size : 0), 1);
  } else {
    block.AddMatch(AnyMatchLength(random), AnyDistance(history, random));
  }
  history.size += static_cast<size_t>(deflate::InflatedSize({block})) - before;
}

void MutateToken(deflate::Token& token, History history, Random& random) {
  if (!token.is_match()) {
    const Bytes bytes =
        random.OneIn(3) ? AnyCharacter(random) : AnyTextFlaw(random);
    token.literals.insert(
        token.literals.begin() +
            static_cast<ptrdiff_t>(AnyPlace(token.literals.size(), random)),
        bytes.begin(), bytes.end());
  } else if (random.OneIn(4)) {
    token.length = AnyMatchLength(random);
  } else if (random.OneIn(4)) {
    token.count = random.Pick<size_t>({1, 2, 5, 40, 300});
  } else {
    const uint64_t distance = Near(
        random.Pick({history.size, history.window, token.distance}), random);
    token.distance = static_cast<size_t>(
        std::clamp<uint64_t>(distance, 1, deflate::kLargestWindow));
  }
}

}  // namespace

deflate::Blocks AnyBlocks(History history, bool is_text, Random& random) {
  deflate::Blocks blocks(random.Pick({0U, 1U, 1U, 1U, 1U, 1U, 2U, 2U, 3U, 5U}));
  for (deflate::Block& block : blocks) {
    for (size_t i = random.Pick({0U, 1U, 1U, 2U, 2U, 3U, 6U}); i > 0; --i) {
      AddToken(block, history, is_text, random);
    }
    ChooseForm(block, random);
    block.is_final = random.OneIn(8);
  }
  // Only a check at the message's end sees an unfinished character.
  if (is_text && !blocks.empty() && random.OneIn(16)) {
    blocks.back().AddLiterals(AnyTextFlaw(random));
  }
  return blocks;
}

void MutateBlocks(deflate::Blocks& blocks, History history, Random& random) {
  if (blocks.empty()) blocks.emplace_back();
  const size_t index = random.Below(blocks.size());
  for (size_t i = 0; i < index; ++i) {
    history.size += static_cast<size_t>(deflate::InflatedSize({blocks[i]}));
  }
  deflate::Block& block = blocks[index];
  const size_t roll = random.Below(8);
  if (roll == 0) {
    block.is_final = !block.is_final;
  } else if (roll == 1) {
    const deflate::Blocks more = AnyBlocks(history, /*is_text=*/true, random);
    blocks.insert(blocks.begin() + static_cast<ptrdiff_t>(index), more.begin(),
                  more.end());
  } else if (roll == 2) {
    blocks.erase(blocks.begin() + static_cast<ptrdiff_t>(index));
  } else if (roll < 5 || block.tokens.empty()) {
    history.size += static_cast<size_t>(deflate::InflatedSize({block}));
    if (roll != 3) AddToken(block, history, /*is_text=*/true, random);
    ChooseForm(block, random);
  } else {
    const size_t place = random.Below(block.tokens.size());
    for (size_t i = 0; i < place; ++i) {
      history.size += static_cast<size_t>(block.tokens[i].size());
    }
    MutateToken(block.tokens[place], history, random);
  }
}

void Damage(Bytes& payload, Random& random) {
  const size_t roll = payload.empty() ? 0 : random.Below(8);
  if (roll == 0) {
    Append(payload, random.Pick<Bytes>({{0, 0, 0xff, 0xff},
                                        {0, 0, 0xff, 0xff, 0x06},
                                        {0, 0, 0xff, 0xff, 0x03, 0},
                                        {random.Byte()}}));
  } else if (roll < 3) {
    payload.resize(roll == 1 ? payload.size() - 1
                             : random.Below(payload.size()));
  } else if (roll == 3) {
    random.Pick(payload) = random.Byte();
  } else {
    // The headers of blocks are at the front more often than not.
    const size_t reach =
        roll == 4 ? std::min<size_t>(payload.size(), 12) : payload.size();
    payload[random.Below(reach)] ^= static_cast<uint8_t>(1 << random.Below(8));
  }
}

}  // namespace wsfuzz
