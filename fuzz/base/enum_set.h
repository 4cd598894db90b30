#ifndef WSFUZZ_FUZZ_BASE_ENUM_SET_H_
#define WSFUZZ_FUZZ_BASE_ENUM_SET_H_

#include <cstdint>
#include <initializer_list>

namespace wsfuzz {

// A set of the values of an enumeration that has at most 64.
template <typename Enum>
class EnumSet {
 public:
  constexpr EnumSet(std::initializer_list<Enum> members = {}) {
    for (const Enum member : members) Add(member);
  }

  constexpr void Add(Enum member) { bits_ |= Bit(member); }
  constexpr void Remove(Enum member) { bits_ &= ~Bit(member); }
  constexpr bool Has(Enum member) const { return (bits_ & Bit(member)) != 0; }

 private:
  static constexpr uint64_t Bit(Enum member) {
    return uint64_t{1} << static_cast<int>(member);
  }

  uint64_t bits_ = 0;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_BASE_ENUM_SET_H_
