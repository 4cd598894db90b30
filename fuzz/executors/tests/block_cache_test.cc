#include "fuzz/executors/block_cache.h"

#include <gtest/gtest.h>

#include <map>
#include <memory>

#include "fuzz/base/random.h"

namespace wsfuzz {
namespace {

// The size of each block that the cache holds.
std::map<void*, size_t> held_blocks;

void Release(void* block) { ASSERT_EQ(held_blocks.erase(block), 1U); }

TEST(BlockCache, GivesEachBlockBackOnceAndOnlyForItsSize) {
  constexpr size_t kBlocks = 100000;  // More than it can hold.
  const auto cache = std::make_unique<BlockCache<60, Release>>();
  std::vector<char> memory(kBlocks);
  Random random(1);
  size_t taken = 0;
  for (char& block : memory) {
    cache->Give(&block, held_blocks[&block] = random.Below(64));
    const size_t size = random.Below(128);
    if (void* other = cache->Take(size)) {
      ASSERT_EQ(held_blocks.at(other), size);
      Release(other);
      ++taken;
    }
  }
  EXPECT_GT(taken, kBlocks / 3);
  EXPECT_LT(held_blocks.size(), kBlocks / 3);
  size_t bytes = 0;
  for (const auto& [block, size] : held_blocks) bytes += size + (size == 0);
  EXPECT_EQ(cache->bytes(), bytes);
}

}  // namespace
}  // namespace wsfuzz
