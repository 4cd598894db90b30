// The file that says which findings are accepted, and why (docs/verdicts.md).

#ifndef WSFUZZ_FUZZ_MONITORS_WAIVERS_H_
#define WSFUZZ_FUZZ_MONITORS_WAIVERS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/monitors/verdict.h"

namespace wsfuzz {

struct Waiver {
  // An ID, a signature, or "strict" for all that breaks no MUST.
  std::string pattern;
  std::string reason;
  std::string place;  // "FILE:LINE".

  // The finding may be a sanitizer's as well.
  bool Matches(std::string_view signature, RequirementLevel level,
               std::span<const Alias> aliases = {}) const;
  // It matches, or was written for a fault that is now told with this one.
  bool Concerns(std::string_view signature, RequirementLevel level,
                std::span<const Alias> aliases) const;
};

struct Waivers {
  std::vector<Waiver> entries;
  // One line for each, as "FILE:LINE: cause". Empty if the file is sound.
  std::string mistakes;
  // Likewise, for lines that cannot do what they seem to. The file still opens.
  std::string warnings;

  // Null if the finding is not waived.
  const Waiver* Find(std::string_view signature, RequirementLevel level,
                     std::span<const Alias> aliases = {}) const;
};

// `file_name` is only for the messages.
Waivers ReadWaivers(std::string_view text, std::string_view file_name);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_WAIVERS_H_
