#ifndef WSFUZZ_FUZZ_BASE_VISIT_H_
#define WSFUZZ_FUZZ_BASE_VISIT_H_

#include <variant>

namespace wsfuzz {

template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

// Calls the case that takes the variant's alternative. An alternative with no
// case is a compile error.
template <typename Variant, typename... Cases>
decltype(auto) Visit(Variant& variant, Cases... cases) {
  return std::visit(Overloaded<Cases...>{cases...}, variant);
}

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_BASE_VISIT_H_
