#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_SPAWNED_PROGRAM_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_SPAWNED_PROGRAM_H_

#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "tools/command/sockets/url.h"
#include "tools/command/support/files.h"
#include "tools/command/support/process.h"

namespace wsfuzz::sockets {

// One life of the program that follows --spawn. It and all that it starts end
// with this object or with our process, however that ends.
class SpawnedProgram {
 public:
  // In `command`, {port} and {url} stand for those of `url`.
  static absl::StatusOr<std::unique_ptr<SpawnedProgram>> Start(
      std::vector<std::string> command, const Url& url,
      const Environment& environment);

  SpawnedProgram(Child subreaper, Descriptor output);
  ~SpawnedProgram() { Stop(); }

  // The program's parent. It exits with the program's status.
  Child& subreaper() { return subreaper_; }
  // Ends it if it still runs, and gives the last of what it printed.
  const std::string& Stop();

 private:
  void KeepLastOutput();

  Child subreaper_;
  Descriptor output_;
  std::string last_output_;
  std::thread reader_;
};

}  // namespace wsfuzz::sockets

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_SPAWNED_PROGRAM_H_
