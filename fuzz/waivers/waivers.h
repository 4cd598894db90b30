// The file that says which findings are accepted, and why (docs/libraries.md).

#ifndef WSFUZZ_FUZZ_WAIVERS_WAIVERS_H_
#define WSFUZZ_FUZZ_WAIVERS_WAIVERS_H_

#include <string>
#include <string_view>
#include <vector>

#include "fuzz/monitors/verdict.h"

namespace wsfuzz {

struct Waiver {
  // An ID, a signature, or "strict" for all that breaks no MUST.
  std::string subject;
  std::string reason;
  size_t line = 0;
};

struct Waivers {
  std::vector<Waiver> entries;
  // One line for each, as "FILE:LINE: cause". Empty if the file is sound.
  std::string mistakes;

  // Null if the finding is not waived. It may be a sanitizer's as well.
  const Waiver* Find(std::string_view signature, Ground ground) const;
};

// `file_name` is only for the mistakes.
Waivers ReadWaivers(std::string_view text, std::string_view file_name);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_WAIVERS_WAIVERS_H_
