// Random DEFLATE streams, which lean toward the valid ones that no compressor
// makes.

#ifndef WSFUZZ_FUZZ_MUTATOR_STREAMS_H_
#define WSFUZZ_FUZZ_MUTATOR_STREAMS_H_

#include <cstddef>

#include "fuzz/base/random.h"
#include "fuzz/protocol/deflate_blocks.h"

namespace wsfuzz {

// What a message's matches may reach.
struct History {
  size_t size = 0;
  size_t window = deflate::kLargestWindow;
};

// Valid blocks for one message. Their literals are UTF-8 if it `is_text`.
deflate::Blocks AnyBlocks(History history, bool is_text, Random& random);
// Changes one block or one token. The result may be invalid.
void MutateBlocks(deflate::Blocks& blocks, History history, Random& random);
// Makes a payload corrupt or disputed, or gives it another ending.
void Damage(Bytes& payload, Random& random);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MUTATOR_STREAMS_H_
