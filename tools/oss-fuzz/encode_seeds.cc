// Usage: wsfuzz_encode_seeds TARGET FOLDER SEED...
//
// Writes each seed into the folder in engine form, for a seed archive. It is
// built with the fuzz targets' flags, so it reads and writes through the C
// library: MemorySanitizer cannot see into a distribution's C++ library.

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/strings.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

[[noreturn]] void Fail(std::string_view subject, std::string_view cause) {
  std::fputs(Cat(subject, ": ", cause, "\n").c_str(), stderr);
  std::_Exit(2);
}

Scenario ReadSeed(const char* path) {
  std::FILE* file = std::fopen(path, "rb");
  if (!file) Fail(path, std::strerror(errno));
  std::string text;
  char block[4096];
  while (const size_t size = std::fread(block, 1, sizeof block, file)) {
    text.append(block, size);
  }
  if (std::ferror(file)) Fail(path, std::strerror(errno));
  std::fclose(file);

  auto read = ReadTextForm(text);
  if (const auto* mistake = std::get_if<TextMistake>(&read)) {
    Fail(Cat(path, ":", mistake->line), mistake->cause);
  }
  return std::move(*std::get_if<Scenario>(&read));
}

void WriteInput(const std::string& path, const Bytes& input) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (!file ||
      std::fwrite(input.data(), 1, input.size(), file) != input.size() ||
      std::fclose(file) != 0) {
    Fail(path, std::strerror(errno));
  }
}

}  // namespace
}  // namespace wsfuzz

int main(int argc, char** argv) {
  if (argc < 4) wsfuzz::Fail("Usage", "TARGET FOLDER SEED...");
  const auto target =
      wsfuzz::FindByName<wsfuzz::Target>(wsfuzz::kTargetNames, argv[1]);
  if (!target) wsfuzz::Fail(argv[1], "there is no such target");
  for (int i = 3; i < argc; ++i) {
    wsfuzz::Scenario scenario = wsfuzz::ReadSeed(argv[i]);
    Aim(scenario, *target);
    Truncate(scenario, wsfuzz::kEngineFormBound);
    wsfuzz::WriteInput(wsfuzz::Cat(argv[2], "/seed-", i - 2),
                       EncodeEngineForm(scenario));
  }
}
