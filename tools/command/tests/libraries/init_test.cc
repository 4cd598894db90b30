#include <csignal>

#include "absl/strings/str_replace.h"
#include "tools/command/tests/support.h"

namespace wsfuzz {
namespace {

using ::testing::HasSubstr;

using Init = CommandTest;

constexpr char kOurCommand[] = "-DWSFUZZ_COMMAND=" WSFUZZ_COMMAND;

bool Succeeds(std::vector<std::string> arguments) {
  return RunToEnd({.arguments = std::move(arguments),
                   .environment = {{"CC", "clang"}, {"CXX", "clang++"}}})
      .ok();
}

TEST_F(Init, TheStarterFailsOnAPlantedFaultAndKeepsItAsATest) {
  ASSERT_EQ(Wsfuzz({"init", "my fuzz"}).status, 0);
  ASSERT_TRUE(
      Succeeds({"cmake", "-GNinja", "-Smy fuzz", "-Bbuild", kOurCommand}));
  const auto check = [] {
    EXPECT_TRUE(Succeeds({"ninja", "-Cbuild", "mine_libfuzzer"}));
    return Wsfuzz({"check", "--impl", "build/adapters/mine", "--strict"});
  };
  const auto ctest = [] {
    return OutputOf({{"ctest", "--test-dir", "build", "--output-on-failure"}},
                    8)
        .value();
  };
  EXPECT_EQ(check().status, 0);
  EXPECT_THAT(ctest(), HasSubstr("mine_regressions (Skipped)"));
  // A suite that another clang built could not load it with this check.
  EXPECT_EQ(Read("build/adapters/mine/libfuzzer.so")
                .find("__ubsan_handle_function_type_mismatch"),
            std::string::npos);

  const Path library = "my fuzz/example/example_socket.cc";
  Write(library, absl::StrReplaceAll(Read(library), {{"& 0x70", "& 0x60"}}));
  EXPECT_EQ(check().status, 1);

  Write("bug.ws", "recv text rsv3\n");
  EXPECT_EQ(
      Wsfuzz({"regress", "--impl=build/adapters/mine", "bug.ws", "--json"})
          .json()["seed"],
      "my fuzz/regressions/server/regression-F-07-wrongly-accepted.ws");
  EXPECT_THAT(ctest(), testing::AllOf(HasSubstr("Signature: F-07"),
                                      HasSubstr("mine_regressions (Failed)")));

  Write("my fuzz/wsfuzz.waivers", "F-07: built in\n");
  const Ended waived = check();
  EXPECT_EQ(waived.status, 0);
  EXPECT_THAT(waived.output, HasSubstr("accepted: built in"));
  EXPECT_THAT(ctest(), testing::ContainsRegex("mine_regressions [. ]*Passed"));
}

TEST_F(Init, CoverageShowsTheLibrarysLinesEvenWhereItCrashes) {
  ASSERT_EQ(Wsfuzz({"init"}).status, 0);
  Write("example/example_socket.cc",
        absl::StrReplaceAll(
            Read("example/example_socket.cc"),
            {{"::TakeClose(std::string_view body) {",
              "::TakeClose(std::string_view body) {\n__builtin_trap();"}}));
  ASSERT_TRUE(Succeeds({"cmake", "-GNinja", "-Bbuild", kOurCommand}));
  const auto measure = [](const char* source) {
    return Wsfuzz({"coverage", "--impl=build/adapters/mine", "--no-seeds",
                   "--dir=campaign", "--json", "--source", source});
  };
  Write("campaign/corpus/server/a.ws", "recv ping\n");
  EXPECT_THAT(measure("example").errors,
              HasSubstr("cmake --build build --target mine_coverage"));
  ASSERT_TRUE(Succeeds({"ninja", "-Cbuild", "mine_coverage"}));
  const Json before = measure("example/example_socket.cc").json();
  EXPECT_EQ(before[0]["file"], "example/example_socket.cc");
  EXPECT_GT(before[0]["lines"]["covered"], 0);
  EXPECT_THAT(Read("coverage/index.html"), HasSubstr("example_socket.cc"));

  Write("campaign/corpus/server/0.ws", "recv close\n");
  const Ended after = measure("example/example_socket.cc");
  EXPECT_THAT(after.errors, HasSubstr("2 inputs, of which 1 crashed"));
  EXPECT_GT(after.json()[0]["lines"]["covered"], before[0]["lines"]["covered"]);
  EXPECT_THAT(measure("wsfuzz").errors, HasSubstr("no measured file"));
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
