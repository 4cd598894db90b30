#include "fuzz/targets/lineup.h"

#include <dlfcn.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "fuzz/scenario/strings.h"
#include "fuzz/targets/environment.h"

#if WSFUZZ_WITH_MODEL
#include "lean-model/shim/model_endpoint.h"
#endif

// Defined if the linked adapter was compiled with WSFUZZ_WAIVERS_FILE.
extern "C" [[gnu::weak]] const char wsfuzz_waivers[];

namespace wsfuzz {
namespace {

const wsfuzz_endpoint* LinkedModel() {
#if WSFUZZ_WITH_MODEL
  return wsfuzz_get_model();
#else
  return nullptr;
#endif
}

std::string ContentsOrExit(const char* path) {
  std::string contents;
  std::FILE* file = std::fopen(path, "rbe");
  char block[1 << 14];
  while (const size_t size =
             file ? std::fread(block, 1, sizeof block, file) : 0) {
    contents.append(block, size);
  }
  if (!file || std::ferror(file) != 0) {
    ExitOverSetup(Cat(path, ": ", std::strerror(errno)));
  }
  std::fclose(file);
  return contents;
}

void ExitOverAdapter(std::string_view adapter, const std::string& mistake) {
  if (!mistake.empty()) ExitOverSetup(Cat(adapter, " ", mistake));
}

void AddWaivers(std::string_view text, std::string_view name, Lineup& lineup) {
  const Waivers read = ReadWaivers(text, name);
  if (!read.mistakes.empty()) {
    ExitOverSetup(Cat("the waivers cannot be read\n",
                      read.mistakes.substr(0, read.mistakes.size() - 1)));
  }
  lineup.waivers.warnings += read.warnings;
  for (const Waiver& waiver : read.entries) {
    lineup.waivers.entries.push_back(waiver);
  }
}

void Enlist(std::string_view adapter, const wsfuzz_endpoint* endpoint,
            const char* waivers, Lineup& lineup) {
  ExitOverAdapter(adapter, MistakeInTable(endpoint));
  lineup.subject = endpoint;
  if (waivers) AddWaivers(waivers, "built-in waivers", lineup);
}

void LoadAdapter(const char* path, Lineup& lineup) {
  ExitOverAdapter(path, MistakeInBuild(ContentsOrExit(path)));
  // With no slash, the loader would search the system's folders.
  const std::string file = Cat(std::strchr(path, '/') ? "" : "./", path);
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) ExitOverSetup(dlerror());
  void* entry = dlsym(library, "wsfuzz_get_endpoint");
  if (!entry) ExitOverAdapter(path, "does not define wsfuzz_get_endpoint");
  Enlist(path, reinterpret_cast<decltype(&wsfuzz_get_endpoint)>(entry)(),
         static_cast<const char*>(dlsym(library, "wsfuzz_waivers")), lineup);
}

}  // namespace

bool Lineup::Waives(const Objection& objection) const {
  return waivers.Find(objection.Signature(), objection.ground) != nullptr;
}

bool Lineup::Knows(const Objection& objection) const {
  return known.find(Cat("\n", objection.Signature(), "\n")) !=
         std::string::npos;
}

Lineup LineupFromEnvironment() {
  Lineup lineup{.model = LinkedModel()};
  const char* name = std::getenv(environment::kImplementation);
  if (!name || std::string_view(name) == "core") {
    Enlist("the adapter", wsfuzz_get_endpoint(), wsfuzz_waivers, lineup);
  } else if (std::string_view(name) != "model") {
    LoadAdapter(name, lineup);
  } else {
    if (!lineup.model) ExitOverSetup("this build does not hold the model");
    lineup.subject = lineup.model;
  }
  if (const char* path = std::getenv(environment::kWaivers)) {
    AddWaivers(ContentsOrExit(path), path, lineup);
  }
  if (const char* lines = std::getenv(environment::kKnown)) {
    lineup.known = Cat("\n", lines, "\n");
  }
  return lineup;
}

void RequireTarget(const Lineup& lineup, Target target) {
  const std::string_view lack = Lack(*lineup.subject, target);
  if (lack.empty()) return;
  ExitOverSetup(Cat(lineup.subject->name, " lacks what target ", Name(target),
                    " needs: ", lack));
}

}  // namespace wsfuzz
