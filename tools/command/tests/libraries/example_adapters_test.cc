// The adapters in fuzz/adapters/examples/.

#include <set>

#include "absl/strings/str_replace.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/tests/support.h"

namespace wsfuzz {
namespace {

class ExampleAdapters : public CommandTest {
 protected:
  static std::string Example(const char* name) {
    return Read(InCheckout("fuzz/adapters/examples") / name);
  }

  static void Compile(const std::string& source, const std::string& library) {
    Write("adapter.cc", source);
    ASSERT_EQ(RunToEnd({{"clang++", "-std=c++20", "-Wall", "-Werror", "-shared",
                         "-fPIC", "-I", InCheckout("fuzz/endpoints/include"),
                         "-I", InCheckout("tools/starter/files/example"), "-I",
                         InCheckout("fuzz/adapters/examples"), "adapter.cc",
                         library, "-o", "adapter.so"}}),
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
  Compile(Example("streaming.cc"), "-lwslay");
  EXPECT_THAT(SignaturesOf("./adapter.so"), testing::IsSubsetOf(whole));
}

TEST_F(ExampleAdapters, OneCallbackForEveryEndShowsNoFinding) {
  ASSERT_EQ(
      RunToEnd({{"clang++", "-std=c++20", "-fPIC", "-c",
                 InCheckout("tools/starter/files/example/example_socket.cc")}}),
      absl::OkStatus());
  Compile(Example("one_callback.cc"), "example_socket.o");
  EXPECT_THAT(SignaturesOf("./adapter.so"), testing::IsEmpty());

  // The file's advice for a callback whose code tells nothing.
  std::string silent = Example("one_callback.cc");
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
