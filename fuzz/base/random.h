// A small generator that gives the same numbers with every standard library.

#ifndef WSFUZZ_FUZZ_BASE_RANDOM_H_
#define WSFUZZ_FUZZ_BASE_RANDOM_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace wsfuzz {

// Steele, Lea and Flood's SplitMix64.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  // `bound` must be positive.
  size_t Below(size_t bound) { return static_cast<size_t>(Next() % bound); }
  size_t Between(size_t least, size_t most) {
    return least + Below(most - least + 1);
  }
  bool OneIn(size_t odds) { return Below(odds) == 0; }
  uint8_t Byte() { return static_cast<uint8_t>(Next()); }

  template <typename Range>
  auto&& Pick(Range& choices) {
    return std::data(choices)[Below(std::size(choices))];
  }
  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }

 private:
  uint64_t state_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_BASE_RANDOM_H_
