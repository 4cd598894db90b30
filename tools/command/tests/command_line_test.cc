#include "absl/strings/str_split.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/tests/support.h"

namespace wsfuzz {
namespace {

using Calls = CommandTest;

TEST_F(Calls, AWrongOneGetsStatus2AndNoResult) {
  const std::vector<std::string> calls[] = {
      {},
      {"fuzz"},
      {"replay"},
      {"run", "--no-such-flag"},
      {"run", "no-such-target"},
      {"run", "--time", "-1"},
      {"run", "--time", "nan"},
      {"run", "--time", "1d"},
      {"replay", "a.ws", "--timeout", "inf"},
      {"run", "--runs", "-1"},
      {"run", "--jobs", "0"},
      {"run", "--engine", "honggfuzz"},
      {"run", "--impl", "no-such-library"},
      {"run", "--impl", "model", "--no-model"},
      {"run", "--sanitizer", "memory", "--arch", "i386"},
  };
  for (const std::vector<std::string>& call : calls) {
    SCOPED_TRACE(testing::PrintToString(call));
    const Ended ended = Wsfuzz(call);
    EXPECT_EQ(ended.status, 2);
    EXPECT_EQ(ended.output, "");
    EXPECT_NE(ended.errors, "");
  }
  EXPECT_TRUE(std::filesystem::is_empty("."));
}

TEST_F(Calls, TheManualHasEverySubcommand) {
  const std::string help = Wsfuzz({"--help"}).output;
  const std::string manual = Read(InCheckout("docs/command.md"));
  const size_t list = help.find("Subcommands:");
  ASSERT_NE(list, std::string::npos);
  const std::vector<std::string> lines =
      absl::StrSplit(help.substr(list), '\n');
  for (const std::string& line : lines) {
    if (!line.starts_with("  ") || line.starts_with("   ")) continue;
    const std::string name = line.substr(2, line.find(' ', 2) - 2);
    EXPECT_NE(manual.find("| `" + name), std::string::npos) << name;
  }
}

}  // namespace
}  // namespace wsfuzz
