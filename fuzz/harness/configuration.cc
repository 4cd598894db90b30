#include "fuzz/harness/configuration.h"

#include <dlfcn.h>

#include <cstdlib>
#include <cstring>

#include "fuzz/base/setup.h"
#include "fuzz/base/strings.h"
#include "fuzz/executors/adapter_check.h"
#include "fuzz/executors/in_process.h"
#include "fuzz/executors/relayed.h"
#include "fuzz/ipc/environment.h"
#include "fuzz/ipc/relay.h"

#if WSFUZZ_WITH_MODEL
#include "lean-model/shim/model_endpoint.h"
#endif

// Defined if the linked adapter was compiled with WSFUZZ_WAIVERS_FILE.
extern "C" [[gnu::weak]] const char wsfuzz_waivers[];

namespace wsfuzz {
namespace {

std::shared_ptr<const Executor> LinkedModel() {
#if WSFUZZ_WITH_MODEL
  return std::make_shared<InProcessExecutor>(*wsfuzz_get_model());
#else
  return nullptr;
#endif
}

void ExitOverAdapter(std::string_view adapter, const std::string& mistake) {
  if (!mistake.empty()) ExitOverSetup(Cat(adapter, " ", mistake));
}

void AddWaivers(std::string_view text, std::string_view name,
                Configuration& config) {
  const Waivers read = ReadWaivers(text, name);
  if (!read.mistakes.empty()) {
    ExitOverSetup(Cat("the waivers cannot be read\n",
                      read.mistakes.substr(0, read.mistakes.size() - 1)));
  }
  config.waivers.warnings += read.warnings;
  for (const Waiver& waiver : read.entries) {
    config.waivers.entries.push_back(waiver);
  }
}

void SetImplementation(std::string_view adapter,
                       const wsfuzz_endpoint* endpoint, const char* waivers,
                       Configuration& config) {
  wsfuzz_endpoint table{};
  ExitOverAdapter(adapter, CopyTable(endpoint, table));
  config.impl = std::make_shared<InProcessExecutor>(table);
  if (waivers) AddWaivers(waivers, "built-in waivers", config);
}

void LoadAdapter(const char* path, Configuration& config) {
  ExitOverAdapter(path, MistakeInBuild(ContentsOrExit(path)));
  // With no slash, the loader would search the system's folders.
  const std::string file = Cat(std::strchr(path, '/') ? "" : "./", path);
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) ExitOverSetup(dlerror());
  void* entry = dlsym(library, "wsfuzz_get_endpoint");
  if (!entry) ExitOverAdapter(path, "does not define wsfuzz_get_endpoint");
  SetImplementation(
      path, reinterpret_cast<decltype(&wsfuzz_get_endpoint)>(entry)(),
      static_cast<const char*>(dlsym(library, "wsfuzz_waivers")), config);
}

}  // namespace

bool Configuration::Waives(const Violation& violation) const {
  return waivers.Find(violation.Signature(), violation.level,
                      violation.aliases) != nullptr;
}

bool Configuration::Knows(const Violation& violation) const {
  return known.find(Cat("\n", violation.Signature(), "\n")) !=
         std::string::npos;
}

Configuration ConfigurationFromEnvironment() {
  Configuration config{.model = LinkedModel()};
  const char* name = std::getenv(environment::kImplementation);
  if (!name || std::string_view(name) == "core") {
    SetImplementation("the adapter", wsfuzz_get_endpoint(), wsfuzz_waivers,
                      config);
  } else if (std::string_view(name).starts_with(kRelayPrefix)) {
    config.impl = std::make_shared<RelayedExecutor>(name + kRelayPrefix.size());
  } else if (std::string_view(name) != "model") {
    LoadAdapter(name, config);
  } else {
    if (!config.model) ExitOverSetup("this build does not hold the model");
    config.impl = config.model;
  }
  if (const char* path = std::getenv(environment::kWaivers)) {
    AddWaivers(ContentsOrExit(path), path, config);
  }
  if (const char* lines = std::getenv(environment::kKnown)) {
    config.known = Cat("\n", lines, "\n");
  }
  return config;
}

void RequireTarget(const Configuration& config, Target target) {
  const Profile& profile = config.impl->profile();
  const std::string_view lack = profile.Lack(RowOf(target).needs);
  if (lack.empty()) return;
  ExitOverSetup(
      Cat(profile.name, " lacks what target ", Name(target), " needs: ", lack));
}

}  // namespace wsfuzz
