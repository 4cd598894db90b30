#include <cstdlib>

#include "tools/command/tests/support.h"

namespace wsfuzz {
namespace {

using ::testing::HasSubstr;

class ModelSetup : public CommandTest {
 protected:
  // Calls wsfuzz where setting up the model ends with this status, and where
  // every other build fails, so that the error names the one that was chosen.
  static Ended CallWhereItEndsWith(int status,
                                   std::vector<std::string> arguments) {
    const std::string path = std::getenv("PATH");
    const Path here = std::filesystem::current_path();
    Write("bash", Cat("#!/bin/sh\ncase $1 in */model) exit ", status,
                      "; esac\nexit 1\n"));
    permissions(here / "bash", std::filesystem::perms::owner_all);
    setenv("PATH", Cat(here.string(), ":", path).c_str(), 1);
    Ended ended = Wsfuzz(std::move(arguments));
    setenv("PATH", path.c_str(), 1);
    return ended;
  }
};

TEST_F(ModelSetup, AMachineThatCannotBuildItGoesOnWithoutAndSaysSo) {
  const Ended ended = CallWhereItEndsWith(3, {"run"});
  EXPECT_THAT(ended.errors, HasSubstr("goes on as with --no-model"));
  EXPECT_THAT(ended.errors, HasSubstr("the address-no-model build"));
}

TEST_F(ModelSetup, AnyOtherFailureStopsTheCall) {
  const Ended ended = CallWhereItEndsWith(1, {"run"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_THAT(ended.errors, HasSubstr("the model is not ready"));
}

TEST_F(ModelSetup, NothingStandsInWhereTheModelIsUnderTest) {
  const Ended ended = CallWhereItEndsWith(3, {"run", "--impl", "model"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_THAT(ended.errors, HasSubstr("the model cannot be built here"));
}

}  // namespace
}  // namespace wsfuzz
