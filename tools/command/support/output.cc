#include <fcntl.h>

#include "tools/command/support/console.h"
#include "tools/command/support/files.h"
#include "tools/command/support/process.h"

namespace wsfuzz {

absl::StatusOr<std::string> OutputOf(Launch launch, int highest_status) {
  const ScratchFolder scratch;
  const auto create = [&](const char* name) {
    return Descriptor::Open(scratch.path() / name, O_WRONLY | O_CREAT);
  };
  ASSIGN_OR_RETURN(const Descriptor output, create("output"));
  ASSIGN_OR_RETURN(const Descriptor errors, create("errors"));
  launch.output = output.get();
  launch.errors = errors.get();
  ASSIGN_OR_RETURN(Child child, Child::Start(launch));
  if (const int status = child.Wait(); status > highest_status) {
    Note(ReadFile(scratch.path() / "errors").value_or(""));
    return Error(Shown(Path(launch.arguments[0]).filename()),
                 " ended with status ", status);
  }
  return ReadFile(scratch.path() / "output");
}

}  // namespace wsfuzz
