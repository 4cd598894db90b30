#include "tools/command/tests/support.h"

#include <fcntl.h>

#include <cstdlib>

namespace wsfuzz {
namespace {

Child StartCommand(std::vector<std::string> arguments, const Path& streams) {
  const auto create = [&](const char* name) {
    return Descriptor::Open(streams / name, O_WRONLY | O_CREAT).value();
  };
  const Descriptor output = create("output");
  const Descriptor errors = create("errors");
  arguments.insert(arguments.begin(), WSFUZZ_COMMAND);
  return Child::Start({.arguments = std::move(arguments),
                       .output = output.get(),
                       .errors = errors.get()})
      .value();
}

}  // namespace

Running::Running(std::vector<std::string> arguments)
    : child_(StartCommand(std::move(arguments), streams_.path())) {}

Ended Running::Finish() {
  const int status = child_.Wait();
  return {status, ReadFile(streams_.path() / "output").value(),
          ReadFile(streams_.path() / "errors").value()};
}

CommandTest::CommandTest() {
  std::filesystem::current_path(folder_.path());
  // A test program that a test builds and starts must run all of its cases.
  unsetenv("GTEST_TOTAL_SHARDS");
  unsetenv("GTEST_SHARD_INDEX");
}

CommandTest::~CommandTest() { std::filesystem::current_path(folder_before_); }

void CommandTest::Write(const Path& path, std::string_view contents) {
  ASSERT_EQ(WriteFile(path, contents), absl::OkStatus());
}

std::string CommandTest::Read(const Path& path) {
  return ReadFile(path).value();
}

}  // namespace wsfuzz
