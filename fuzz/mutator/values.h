// Random values that lean toward the edges where implementations go wrong.

#ifndef WSFUZZ_FUZZ_MUTATOR_VALUES_H_
#define WSFUZZ_FUZZ_MUTATOR_VALUES_H_

#include <cstddef>
#include <cstdint>

#include "fuzz/base/random.h"
#include "fuzz/protocol/frame_codec.h"
#include "fuzz/scenario/data.h"

namespace wsfuzz {

// `value`, or one of its neighbours.
uint64_t Near(uint64_t value, Random& random);

// A size to fill with real bytes. Most are small, since long ones cost time.
size_t AnySize(Random& random);
size_t AnyControlSize(Random& random);
// Any 64-bit number. Some equal `disguise` once their upper bits are lost.
uint64_t AnyLength(uint64_t disguise, Random& random);
// An index from 0 to `size`, often at an end or at the edge of a vector.
uint64_t AnyPlace(uint64_t size, Random& random);

uint16_t AnyValidCloseCode(Random& random);
uint16_t AnyCloseCode(Random& random);
Key AnyKey(Random& random);

// Exactly `size` bytes, in few runs.
Data AnyText(size_t size, Random& random);
Data AnyBinary(size_t size, Random& random);
// It ends in a character that lies on both sides of `edge`, which is 3 or more.
Data AnyTextAcross(uint64_t edge, Random& random);

Bytes AnyCharacter(Random& random);
// A few bytes that are not UTF-8 on their own.
Bytes AnyTextFlaw(Random& random);
// Any such row of up to five bytes, most often of those at which a class ends.
Bytes AnyIllFormedSequence(Random& random);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MUTATOR_VALUES_H_
