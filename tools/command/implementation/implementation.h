// The code under test, and the build in which it runs.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_IMPLEMENTATION_H_
#define WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_IMPLEMENTATION_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/scenario/settings.h"
#include "tools/command/sockets/options.h"
#include "tools/command/support/files.h"
#include "tools/command/support/process.h"

namespace wsfuzz {

class Relay;

enum class Engine { kLibFuzzer, kAfl };

// As `--engine` spells it.
std::string_view Name(Engine engine);

// This machine's, as `uname -m` and `--arch` spell it.
inline constexpr const char* kNativeArch = WSFUZZ_ARCH;

struct Implementation {
  std::string name = "core";
  std::string sanitizer = "address";  // Or "memory".
  std::string arch = kNativeArch;     // Or "i386", on x86_64.
  bool no_model = false;
  // These two say what counts against it, and are no part of its identity.
  bool strict = false;
  std::optional<Path> waivers;
  SocketOptions socket;  // If its name is a URL.

  // Why the model is not compared, or nothing if it is.
  std::string_view WhyNoModel() const;
  // Such as "core with ASan and UBSan, against the model".
  std::string Describe() const;
  // The flags that choose it, each after a space. They leave out --header,
  // which may hold a secret, and end with a spawned program's command.
  std::string Flags() const;
};

// What that command follows. No other argument can come after it.
inline constexpr std::string_view kSpawnFlag = " --spawn --";

// An implementation's programs, built and ready to start.
struct Programs {
  Path folder;
  Environment environment;
  std::shared_ptr<Relay> relay;  // Through which they reach a running program.

  Path player() const;
  // The file that holds the code under test: its adapter, or else the player.
  Path code_under_test() const;
  Path fuzzer(Target target) const;
};

// Where its build has the model and this machine cannot build that,
// says so and sets `no_model`. Call it before `impl` is used.
absl::Status SettleModel(Implementation& impl);

// Builds the player for libFuzzer's build, and the fuzzers of `targets`. For a
// URL it also starts the relay, and without fuzzers takes a plain player.
absl::StatusOr<Programs> BuildImplementation(
    const Implementation& impl, const std::vector<Target>& targets = {},
    Engine engine = Engine::kLibFuzzer);

// The same for several implementations of one build, at once.
absl::StatusOr<std::vector<Programs>> BuildImplementations(
    const std::vector<Implementation>& impls,
    const std::vector<Target>& targets, Engine engine);

// Builds a player in which the core or a library records its lines for
// llvm-cov.
absl::StatusOr<Programs> BuildForCoverage(const Implementation& impl);

// Each of `named` once, or all if none is.
std::vector<Target> TargetsOrAll(const std::vector<Target>& named);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_IMPLEMENTATION_H_
