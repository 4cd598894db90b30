// The adapters that docs/adapters.md shows, compiled from that page.

#include <set>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/tests/support.h"

namespace wsfuzz {
namespace {

class ExampleAdapters : public CommandTest {
 protected:
  // Counted from 1.
  static std::string Listing(size_t number) {
    const std::vector<std::string> parts =
        absl::StrSplit(Read(InCheckout("docs/adapters.md")), "```cpp\n");
    return parts.at(number).substr(0, parts.at(number).find("```"));
  }

  static void Compile(const std::string& source, const std::string& library) {
    Write("adapter.cc", source);
    ASSERT_EQ(RunToEnd({{"clang++", "-std=c++20", "-Wall", "-Werror", "-shared",
                         "-fPIC", "-I", InCheckout("fuzz/endpoints/include"),
                         "-I", InCheckout("tools/starter/files/example"), "-I",
                         InCheckout("tools/command/tests/libraries"),
                         "adapter.cc", library, "-o", "adapter.so"}}),
              absl::OkStatus());
  }

  static std::set<std::string> SignaturesOf(const char* impl) {
    const Json json = Wsfuzz({"check", "--impl", impl, "--json"}).json();
    EXPECT_EQ(json["verdicts"]["F-05"], "held");
    std::set<std::string> signatures;
    for (const Json& finding : json["findings"]) {
      signatures.insert(finding["signature"].get<std::string>());
    }
    return signatures;
  }
};

TEST_F(ExampleAdapters, StreamingShowsNoFindingThatWholeMessagesDoNot) {
  // This goes first, as it installs wslay.
  const std::set<std::string> whole = SignaturesOf("wslay");
  Compile(Listing(1), "-lwslay");
  EXPECT_THAT(SignaturesOf("./adapter.so"), testing::IsSubsetOf(whole));
}

TEST_F(ExampleAdapters, OneCallbackForEveryEndShowsNoFinding) {
  ASSERT_EQ(
      RunToEnd({{"clang++", "-std=c++20", "-fPIC", "-c",
                 InCheckout("tools/starter/files/example/example_socket.cc")}}),
      absl::OkStatus());
  Compile(Listing(2), "example_socket.o");
  EXPECT_THAT(SignaturesOf("./adapter.so"), testing::IsEmpty());

  // The page's advice for a callback whose code tells nothing.
  std::string silent = Listing(2);
  ASSERT_EQ(absl::StrReplaceAll(
                {{"if (code == 1006)", "return; if (code)"},
                 {".traits =", ".traits = WSFUZZ_TRAIT_HIDES_CLOSE |"}},
                &silent),
            2);
  Compile(silent, "example_socket.o");
  EXPECT_THAT(SignaturesOf("./adapter.so"), testing::IsEmpty());
}

}  // namespace
}  // namespace wsfuzz
