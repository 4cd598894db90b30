#include "fuzz/executors/block_cache.h"

#include <gtest/gtest.h>

#include <map>

#include "fuzz/base/random.h"

namespace wsfuzz {
namespace {

// The size of each block that the cache holds.
std::map<void*, size_t> held_blocks;

void Release(void* block) { ASSERT_EQ(held_blocks.erase(block), 1U); }

TEST(BlockCache, GivesEachBlockBackOnceAndOnlyForItsSize) {
  constexpr size_t kBlocks = 100000;  // More than it can hold.
  static BlockCache<6, Release> cache;
  std::vector<char> memory(kBlocks);
  Random random(1);
  size_t taken = 0;
  for (char& block : memory) {
    cache.Give(&block, held_blocks[&block] = random.Below(8));
    const size_t size = random.Below(16);
    if (void* other = cache.Take(size)) {
      ASSERT_EQ(held_blocks.at(other), size);
      Release(other);
      ++taken;
    }
  }
  EXPECT_GT(taken, kBlocks / 3);
  EXPECT_LT(held_blocks.size(), kBlocks / 3);
  size_t bytes = 0;
  for (const auto& [block, size] : held_blocks) bytes += size + (size == 0);
  // By now each of the six sizes has its longest list.
  EXPECT_EQ(cache.bytes(), bytes + size_t{6} * 4096 * sizeof(void*));
}

}  // namespace
}  // namespace wsfuzz
