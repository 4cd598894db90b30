#include "fuzz/targets/lineup.h"

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

#include "fuzz/scenario/strings.h"
#include "fuzz/targets/environment.h"

#if WSFUZZ_WITH_MODEL
#include "lean-model/shim/model_endpoint.h"
#endif

namespace wsfuzz {
namespace {

const wsfuzz_endpoint* LinkedModel() {
#if WSFUZZ_WITH_MODEL
  return wsfuzz_get_model();
#else
  return nullptr;
#endif
}

const wsfuzz_endpoint* LoadAdapter(const char* path) {
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!library) ExitOverSetup(dlerror());
  void* entry = dlsym(library, "wsfuzz_get_endpoint");
  if (!entry) ExitOverSetup(Cat(path, " does not define wsfuzz_get_endpoint"));
  const wsfuzz_endpoint* endpoint =
      reinterpret_cast<decltype(&wsfuzz_get_endpoint)>(entry)();
  if (!endpoint || endpoint->version != WSFUZZ_ENDPOINT_VERSION ||
      endpoint->size < sizeof *endpoint) {
    ExitOverSetup(Cat(path, " was not built for version ",
                      WSFUZZ_ENDPOINT_VERSION, " of the endpoint interface"));
  }
  return endpoint;
}

}  // namespace

Lineup LineupFromEnvironment() {
  const wsfuzz_endpoint* model = LinkedModel();
  const char* name = std::getenv(environment::kImplementation);
  if (!name || std::string_view(name) == "core") {
    return {wsfuzz_get_endpoint(), model};
  }
  if (std::string_view(name) != "model") return {LoadAdapter(name), model};
  if (!model) ExitOverSetup("this build does not hold the model");
  return {model, model};
}

bool Serves(const wsfuzz_endpoint& endpoint, Target target) {
  switch (target) {
    case Target::kDecoder:
      return endpoint.decoder != nullptr;
    case Target::kEncoder:
      return endpoint.encoder != nullptr;
    case Target::kUtf8:
    case Target::kMask:
      return endpoint.kernels != nullptr;
    default:
      return true;
  }
}

void ExitOverSetup(std::string_view cause) {
  std::fputs(Cat("wsfuzz: ", cause, "\n").c_str(), stderr);
  std::_Exit(2);
}

}  // namespace wsfuzz
