// An adapter's mistakes, which must not pass for findings in its library. Each
// check gives the mistake, or else nothing.

#ifndef WSFUZZ_FUZZ_EXECUTORS_ADAPTER_CHECK_H_
#define WSFUZZ_FUZZ_EXECUTORS_ADAPTER_CHECK_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "wsfuzz/endpoint.h"

namespace wsfuzz {

constexpr bool Declares(const wsfuzz_endpoint& table, wsfuzz_trait trait) {
  return (table.traits & trait) != 0;
}

constexpr bool TakesCalls(const wsfuzz_endpoint& table) {
  return (table.traits & (WSFUZZ_TRAIT_NO_CALLS | WSFUZZ_TRAIT_ECHOES)) == 0;
}

// `contents` are those of a shared object that this program is to load.
std::string MistakeInBuild(std::string_view contents);

// Fills in `table` from the adapter's own, which an earlier release's header
// makes shorter and a later one's longer. What it lacks is zero: absent.
std::string CopyTable(const wsfuzz_endpoint* given, wsfuzz_endpoint& table);

// `most_consumed` is the size of the read under way.
std::string_view MistakeInEvent(const wsfuzz_event* event, size_t most_consumed,
                                bool is_of_decoder);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_ADAPTER_CHECK_H_
