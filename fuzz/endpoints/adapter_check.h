// An adapter's mistakes, which must not pass for findings in its library. Each
// check gives the mistake, or else nothing.

#ifndef WSFUZZ_FUZZ_ENDPOINTS_ADAPTER_CHECK_H_
#define WSFUZZ_FUZZ_ENDPOINTS_ADAPTER_CHECK_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "wsfuzz/endpoint.h"

namespace wsfuzz {

// `contents` are those of a shared object that this program is to load.
std::string MistakeInBuild(std::string_view contents);

std::string MistakeInTable(const wsfuzz_endpoint* endpoint);

// `most_consumed` is the size of the read under way.
std::string_view MistakeInEvent(const wsfuzz_event* event, size_t most_consumed,
                                bool is_of_decoder);

// Prints the cause and exits with status 2.
[[noreturn]] void ExitOverSetup(std::string_view cause);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_ENDPOINTS_ADAPTER_CHECK_H_
