#ifndef WSFUZZ_FUZZ_HARNESS_CONFIGURATION_H_
#define WSFUZZ_FUZZ_HARNESS_CONFIGURATION_H_

#include <memory>
#include <string>

#include "fuzz/executors/executor.h"
#include "fuzz/monitors/waivers.h"
#include "fuzz/scenario/settings.h"

namespace wsfuzz {

struct Configuration {
  std::shared_ptr<const Executor> impl;  // The implementation under test.
  // Null if it is not linked or is turned off. It may be `impl`.
  std::shared_ptr<const Executor> model;
  Waivers waivers;
  // The signatures that do not stop a fuzzer, each between two line ends.
  std::string known;

  bool Waives(const Violation& violation) const;
  bool Knows(const Violation& violation) const;
};

// Chooses as the environment says (environment.h), loading a shared object if
// need be. On failure it prints why and exits with status 2.
Configuration ConfigurationFromEnvironment();

// Exits with status 2 unless the implementation serves `target`.
void RequireTarget(const Configuration& config, Target target);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_CONFIGURATION_H_
