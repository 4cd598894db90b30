#ifndef WSFUZZ_TOOLS_COMMAND_TESTS_SUPPORT_H_
#define WSFUZZ_TOOLS_COMMAND_TESTS_SUPPORT_H_

#include <string>
#include <string_view>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/command/support/files.h"
#include "tools/command/support/json.h"
#include "tools/command/support/process.h"

namespace wsfuzz {

struct Ended {
  int status = 0;
  std::string output;
  std::string errors;

  Json json() const { return Json::parse(output); }
};

// A call of `wsfuzz`, for a test that acts while it runs.
class Running {
 public:
  explicit Running(std::vector<std::string> arguments);

  Child& child() { return child_; }
  Ended Finish();

 private:
  ScratchFolder streams_;
  Child child_;
};

// Each test works in an empty folder of its own.
class CommandTest : public testing::Test {
 protected:
  CommandTest();
  ~CommandTest() override;

  static Ended Wsfuzz(std::vector<std::string> arguments) {
    return Running(std::move(arguments)).Finish();
  }

  static void Write(const Path& path, std::string_view contents);
  static std::string Read(const Path& path);

 private:
  Path folder_before_ = std::filesystem::current_path();
  ScratchFolder folder_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_TESTS_SUPPORT_H_
