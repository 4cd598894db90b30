#include "tools/command/sockets/spawned_program.h"

#include <fcntl.h>

#include <cerrno>
#include <cstring>

#include "absl/strings/str_replace.h"

namespace wsfuzz::sockets {

absl::StatusOr<std::unique_ptr<SpawnedProgram>> SpawnedProgram::Start(
    std::vector<std::string> command, const Url& url,
    const Environment& environment) {
  for (std::string& word : command) {
    absl::StrReplaceAll({{"{port}", Cat(url.port)}, {"{url}", url.AsWs()}},
                        &word);
  }
  ASSIGN_OR_RETURN(const Descriptor nothing,
                   Descriptor::Open("/dev/null", O_RDONLY));
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) {
    return Error("cannot make a pipe: ", std::strerror(errno));
  }
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  // A program that waits for room in the pipe looks as if it had finished.
  fcntl(ours.get(), F_SETPIPE_SZ, 1 << 20);
  ASSIGN_OR_RETURN(Child child, Child::Start({.arguments = std::move(command),
                                              .environment = environment,
                                              .input = nothing.get(),
                                              .output = theirs.get(),
                                              .errors = theirs.get(),
                                              .is_under_test = true,
                                              .is_guarded = true}));
  return std::make_unique<SpawnedProgram>(std::move(child), std::move(ours));
}

SpawnedProgram::SpawnedProgram(Child subreaper, Descriptor output)
    : subreaper_(std::move(subreaper)),
      output_(std::move(output)),
      reader_(&SpawnedProgram::KeepLastOutput, this) {}

const std::string& SpawnedProgram::Stop() {
  subreaper_.Kill();
  if (reader_.joinable()) reader_.join();
  return last_output_;
}

void SpawnedProgram::KeepLastOutput() {
  // Room for a sanitizer's report.
  char block[1 << 16];
  while (const ssize_t size = read(output_.get(), block, sizeof block)) {
    if (size < 0) continue;  // A signal came.
    last_output_.append(block, static_cast<size_t>(size));
    if (last_output_.size() > 2 * sizeof block) {
      last_output_.erase(0, last_output_.size() - sizeof block);
    }
  }
}

}  // namespace wsfuzz::sockets
