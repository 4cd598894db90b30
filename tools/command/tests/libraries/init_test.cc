#include <csignal>

#include "absl/strings/str_replace.h"
#include "tools/command/tests/support.h"

namespace wsfuzz {
namespace {

using Init = CommandTest;

bool Succeeds(std::vector<std::string> arguments) {
  return RunToEnd({.arguments = std::move(arguments),
                   .environment = {{"CC", "clang"}, {"CXX", "clang++"}}})
      .ok();
}

TEST_F(Init, TheStarterPassesUntilAFaultIsPlantedAndThenUntilItIsWaived) {
  ASSERT_EQ(Wsfuzz({"init", "my fuzz"}).status, 0);
  ASSERT_TRUE(Succeeds({"cmake", "-GNinja", "-Smy fuzz", "-Bbuild"}));
  const auto check = [] {
    EXPECT_TRUE(Succeeds({"ninja", "-Cbuild", "mine_libfuzzer"}));
    return Wsfuzz({"check", "--impl", "build/adapters/mine", "--strict"});
  };
  EXPECT_EQ(check().status, 0);
  // A suite that another clang built could not load it with this check.
  EXPECT_EQ(Read("build/adapters/mine/libfuzzer.so")
                .find("__ubsan_handle_function_type_mismatch"),
            std::string::npos);

  const Path library = "my fuzz/example/example_socket.cc";
  Write(library, absl::StrReplaceAll(Read(library), {{"& 0x70", "& 0x60"}}));
  EXPECT_EQ(check().status, 1);

  Write("my fuzz/wsfuzz.waivers", "F-07: built in\n");
  const Ended waived = check();
  EXPECT_EQ(waived.status, 0);
  EXPECT_THAT(waived.output, testing::HasSubstr("accepted: built in"));
}

TEST_F(Init, OneLineCompilesTheHarness) {
  ASSERT_EQ(Wsfuzz({"init"}).status, 0);
  ASSERT_TRUE(Succeeds({"clang++", "-std=c++20", "-fsanitize=fuzzer",
                        "-DWSFUZZ_TARGET=\"server\"", "-Iwsfuzz/include",
                        "-Iexample", "adapter.cc", "example/example_socket.cc",
                        "wsfuzz/harness.cc", "wsfuzz/entry.cc", "-ofuzzer"}));
  EXPECT_TRUE(Succeeds(
      {"./fuzzer", "-runs=200", "-seed=1", "-verbosity=0", "-print_funcs=0"}));
}

TEST_F(Init, WritesNothingWhereAnythingIsInTheWay) {
  for (const char* obstacle : {"adapter.cc", "example"}) {
    Write(obstacle, "mine");
    const Ended ended = Wsfuzz({"init"});
    EXPECT_EQ(ended.status, 2);
    EXPECT_THAT(ended.errors, testing::HasSubstr(Cat(obstacle, " exists")));
    EXPECT_EQ(Read(obstacle), "mine");
    EXPECT_EQ(FilesBelow(".").size(), 1U);
    std::filesystem::remove(obstacle);
  }
}

TEST_F(Init, LeavesNothingBehindWhenItCannotFinish) {
  ASSERT_EQ(Wsfuzz({"init", "first"}).status, 0);
  // The harness is the one file that does not fit.
  const auto before = std::signal(SIGXFSZ, SIG_IGN);
  const bool has_finished = Succeeds(
      {"prlimit", "--fsize=100000", WSFUZZ_COMMAND, "init", "a/second"});
  std::signal(SIGXFSZ, before);
  EXPECT_FALSE(has_finished);
  EXPECT_FALSE(std::filesystem::exists("a"));
}

}  // namespace
}  // namespace wsfuzz
