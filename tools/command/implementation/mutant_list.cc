#include "tools/command/implementation/mutant_list.h"

#include <algorithm>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "fuzz/protocol/catalogue.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/support/console.h"

namespace wsfuzz {

absl::StatusOr<std::vector<Mutant>> ListMutants() {
  std::vector<Mutant> mutants;
  for (const Path& path : FilesBelow(InCheckout("fuzz/mutants"))) {
    if (path.extension() != ".patch") continue;
    ASSIGN_OR_RETURN(const std::string patch, ReadFile(path));
    Mutant mutant{.name = path.stem()};
    for (absl::string_view line : absl::StrSplit(patch, '\n')) {
      if (absl::ConsumePrefix(&line, "Fault: ")) {
        mutant.fault = View(line);
      }
      if (absl::ConsumePrefix(&line, "Expected: ")) {
        mutant.expected = absl::StrSplit(line, ' ', absl::SkipEmpty());
      }
      mutant.is_hard |= absl::StartsWith(line, "Hard: ");
      mutant.is_of_starter |= absl::StartsWith(line, "+++ b/tools/starter/");
    }
    if (mutant.expected.empty()) {
      return InputError(Shown(path), ": the `Expected:` line is missing");
    }
    mutants.push_back(std::move(mutant));
  }
  const auto rank = [](const Mutant& mutant) {
    return FindId(mutant.expected[0]).value_or(Id::kDiff);
  };
  std::stable_sort(
      mutants.begin(), mutants.end(),
      [&](const Mutant& a, const Mutant& b) { return rank(a) < rank(b); });
  return mutants;
}

absl::StatusOr<Mutant> FindMutant(std::string_view name) {
  ASSIGN_OR_RETURN(const std::vector<Mutant> mutants, ListMutants());
  for (const Mutant& mutant : mutants) {
    if (mutant.name == name) return mutant;
  }
  return Error("there is no mutant `", Printable(name), "`; `", CommandName(),
               " mutants --list` names them");
}

}  // namespace wsfuzz
