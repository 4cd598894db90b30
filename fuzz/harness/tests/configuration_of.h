#ifndef WSFUZZ_FUZZ_HARNESS_TESTS_CONFIGURATION_OF_H_
#define WSFUZZ_FUZZ_HARNESS_TESTS_CONFIGURATION_OF_H_

#include <memory>

#include "fuzz/executors/in_process.h"
#include "fuzz/harness/configuration.h"

namespace wsfuzz {

// With no waivers. `model` may be `&impl`.
inline Configuration ConfigurationOf(const wsfuzz_endpoint& impl,
                                     const wsfuzz_endpoint* model = nullptr) {
  Configuration config{std::make_shared<InProcessExecutor>(impl)};
  if (model) {
    config.model = model == &impl ? config.impl
                                  : std::make_shared<InProcessExecutor>(*model);
  }
  return config;
}

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_TESTS_CONFIGURATION_OF_H_
