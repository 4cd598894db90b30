// What can be asked of an endpoint, going by its table.

#ifndef WSFUZZ_FUZZ_ENDPOINTS_ABILITIES_H_
#define WSFUZZ_FUZZ_ENDPOINTS_ABILITIES_H_

#include <cstdint>
#include <string_view>

#include "fuzz/catalogue.h"
#include "fuzz/scenario/settings.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz {

constexpr bool Has(const wsfuzz_endpoint& endpoint, wsfuzz_trait trait) {
  return (endpoint.traits & trait) != 0;
}

// Why the target cannot be played, or the property judged. Empty if it can.
std::string_view Lack(const wsfuzz_endpoint& endpoint, Target target);
std::string_view Lack(const wsfuzz_endpoint& endpoint, Id property);

inline bool Serves(const wsfuzz_endpoint& endpoint, Target target) {
  return Lack(endpoint, target).empty();
}

// The limit nearest to `wanted` that the endpoint can keep.
uint64_t NearestLimit(const wsfuzz_endpoint& endpoint, uint64_t wanted);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_ENDPOINTS_ABILITIES_H_
