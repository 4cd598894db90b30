// Usage: wsfuzz_encode_seeds TARGET FOLDER SEED...
//
// Writes those of the seeds that the target shares into the folder, in engine
// form, for a seed archive.

#include <cstdio>

#include "fuzz/base/setup.h"
#include "fuzz/base/strings.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

Scenario ReadSeed(const char* path) {
  auto read = ReadTextForm(ContentsOrExit(path));
  if (const auto* mistake = std::get_if<TextMistake>(&read)) {
    ExitOverSetup(Cat(path, ":", mistake->line, ": ", mistake->cause));
  }
  return std::move(*std::get_if<Scenario>(&read));
}

void WriteInput(const std::string& path, const Bytes& input) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (!file ||
      std::fwrite(input.data(), 1, input.size(), file) != input.size() ||
      std::fclose(file) != 0) {
    ExitOverFile(path);
  }
}

}  // namespace
}  // namespace wsfuzz

int main(int argc, char** argv) {
  if (argc < 4) wsfuzz::ExitOverSetup("usage: TARGET FOLDER SEED...");
  const auto target =
      wsfuzz::FindByName<wsfuzz::Target>(wsfuzz::kTargetNames, argv[1]);
  if (!target) {
    wsfuzz::ExitOverSetup(wsfuzz::Cat("there is no target ", argv[1]));
  }
  for (int i = 3; i < argc; ++i) {
    wsfuzz::Scenario scenario = wsfuzz::ReadSeed(argv[i]);
    if (!SharesSeeds(*target, scenario.settings.target)) continue;
    Aim(scenario, *target);
    Truncate(scenario, wsfuzz::kEngineFormBound);
    wsfuzz::WriteInput(wsfuzz::Cat(argv[2], "/seed-", i - 2),
                       EncodeEngineForm(scenario));
  }
}
