#include "tools/command/commands/measuring/commands.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/support/console.h"

namespace wsfuzz {

ExitOr BenchCommand(const BenchOptions& options) {
  ASSIGN_OR_RETURN(const Path folder, BuildPrograms("bench", {"wsfuzz_bench"}));
  Launch launch{.arguments = {folder / "wsfuzz_bench"},
                .output = STDOUT_FILENO};
  std::vector<std::string>& arguments = launch.arguments;
  if (options.json) arguments.emplace_back("--json");
  if (options.seconds) {
    arguments.push_back(Cat("--time=", Decimal(*options.seconds, 3)));
  }
  arguments.insert(arguments.end(), options.workloads.begin(),
                   options.workloads.end());
  RETURN_IF_ERROR(RunToEnd(launch));
  return Exit::kClean;
}

}  // namespace wsfuzz
