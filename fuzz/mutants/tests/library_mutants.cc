#include "fuzz/mutants/tests/library_mutants.h"

#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "fuzz/base/setup.h"
#include "fuzz/base/strings.h"
#include "fuzz/executors/in_process.h"
#include "fuzz/harness/configuration.h"
#include "fuzz/ipc/environment.h"
#include "fuzz/mutator/mutator.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

std::set<std::string> ExpectedIds(const std::string& patch) {
  constexpr std::string_view kLabel = "Expected:";
  const size_t start = patch.find(kLabel) + kLabel.size();
  std::istringstream line(patch.substr(start, patch.find('\n', start) - start));
  return {std::istream_iterator<std::string>(line), {}};
}

}  // namespace

bool IsOfStarter(const std::string& patch) {
  return patch.find("\n+++ b/tools/starter/") != std::string::npos;
}

wsfuzz_endpoint LoadTable(const std::string& path) {
  setenv(environment::kImplementation, path.c_str(), /*replace=*/1);
  const Configuration config = ConfigurationFromEnvironment();
  unsetenv(environment::kImplementation);
  return static_cast<const InProcessExecutor&>(*config.impl).table();
}

std::vector<LibraryMutant> LibraryMutants() {
  std::set<std::filesystem::path> paths;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(WSFUZZ_MUTANT_SOURCES)) {
    if (file.path().extension() == ".ws") paths.insert(file.path());
  }
  std::vector<LibraryMutant> mutants;
  for (std::filesystem::path path : paths) {
    const auto witness =
        std::get<Scenario>(ReadTextForm(ContentsOrExit(path.c_str())));
    const std::string patch =
        ContentsOrExit(path.replace_extension(".patch").c_str());
    if (!FindId(path.parent_path().filename().string()) || IsOfStarter(patch) ||
        !RowOf(witness.settings.target).has_connection()) {
      continue;
    }
    const std::string name = path.stem();
    wsfuzz_endpoint table =
        LoadTable(Cat(WSFUZZ_MUTANT_LIBRARIES, "/mutant_", name, ".so"));
    table.traits = WSFUZZ_TRAIT_FIXED_KEYS | WSFUZZ_TRAIT_NO_HEAP |
                   WSFUZZ_TRAIT_CHECKS_STATE | WSFUZZ_TRAIT_CHECKS_ARGUMENTS |
                   WSFUZZ_TRAIT_REPORTS_STATE;
    mutants.push_back({name, ExpectedIds(patch), witness, table});
  }
  return mutants;
}

std::vector<Scenario> ScenariosNear(Scenario witness, size_t count) {
  const Target target = witness.settings.target;
  const Bytes input = EncodeEngineForm(witness);
  std::vector<Scenario> scenarios = {witness};
  witness.steps.emplace_back(WireBytes{Data(Bytes(70000))});
  Aim(witness, target);
  scenarios.push_back(witness);
  Random random(1);
  while (scenarios.size() < count) {
    scenarios.push_back(
        DecodeEngineForm(Mutate(input, target, 4096, random, nullptr), target));
  }
  return scenarios;
}

bool IsOfHandshakeCode(const LibraryMutant& mutant) {
  return mutant.witness.settings.handshake.has_value();
}

bool Crashes(const LibraryMutant& mutant) {
  return mutant.name == "control-of-126-accepted" ||
         mutant.name == "reserved-control-opcode-accepted";
}

}  // namespace wsfuzz
