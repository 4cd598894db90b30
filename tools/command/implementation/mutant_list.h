#ifndef WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_MUTANT_LIST_H_
#define WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_MUTANT_LIST_H_

#include <string>
#include <vector>

#include "tools/command/support/files.h"

namespace wsfuzz {

// A planted fault, as the head of its patch under fuzz/mutants/ describes it.
struct Mutant {
  std::string name;
  std::string fault;
  std::vector<std::string> expected;  // IDs, its own first.
  bool is_hard = false;
  bool is_of_starter = false;  // Otherwise it is of the core.
};

// In the order of the catalogue.
absl::StatusOr<std::vector<Mutant>> ListMutants();
absl::StatusOr<Mutant> FindMutant(std::string_view name);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_MUTANT_LIST_H_
