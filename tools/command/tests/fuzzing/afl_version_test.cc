#include <cstdlib>

#include "tools/command/tests/support.h"

namespace wsfuzz {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class AflVersion : public CommandTest {
 protected:
  // Fuzzes through an afl-fuzz that records its arguments, and whose help is
  // the real one's, edited by this sed script.
  static Ended FuzzWithHelpEdited(std::string_view script) {
    const std::string path = std::getenv("PATH");
    const Path here = std::filesystem::current_path();
    Write("afl-fuzz", Cat(R"(#!/bin/sh
PATH=${PATH#*:}
if [ "$1" = -h ]; then afl-fuzz -h | sed ')",
                          script, R"('; exit 1; fi
echo "$@" >"${0%/*}/arguments"
exec afl-fuzz "$@"
)"));
    permissions(here / "afl-fuzz", std::filesystem::perms::owner_all);
    setenv("PATH", Cat(here.string(), ":", path).c_str(), 1);
    Ended ended = Wsfuzz({"run", "mask", "--engine", "afl", "--no-seeds",
                          "--runs", "100", "--jobs", "1"});
    setenv("PATH", path.c_str(), 1);
    EXPECT_EQ(ended.status, 0) << ended.errors;
    return ended;
  }
};

TEST_F(AflVersion, TheOneThatBuiltTheTargetsUsesCmpLog) {
  EXPECT_THAT(FuzzWithHelpEdited("").errors, Not(HasSubstr("CmpLog")));
  EXPECT_THAT(Read("arguments"), HasSubstr(" -c "));
}

TEST_F(AflVersion, AnotherGoesWithoutCmpLogAndSaysSo) {
  EXPECT_THAT(FuzzWithHelpEdited("s/afl-fuzz++/&9/").errors,
              HasSubstr("without CmpLog"));
  EXPECT_THAT(Read("arguments"), Not(HasSubstr(" -c ")));
}

TEST_F(AflVersion, OneWithoutALengthLimitIsGivenNone) {
  FuzzWithHelpEdited("/ -G /d");
  EXPECT_THAT(Read("arguments"), Not(HasSubstr(" -G ")));
}

}  // namespace
}  // namespace wsfuzz
