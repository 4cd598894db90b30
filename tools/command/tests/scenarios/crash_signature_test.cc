#include "tools/command/implementation/crash_signature.h"

#include "gtest/gtest.h"

namespace wsfuzz {
namespace {

TEST(ReadReport, NamesTheTopFramesOfTheCodeUnderTest) {
  const std::optional<CrashSignature> crash = ReadReport(R"(
==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x60 at pc 0x55
    #0 0x55 in __asan_memcpy <null> (wsfuzz_player+0xa1)
    #1 0x56 in wsfuzz::Trace::Add(int) /ws/fuzz/moved/here.cc:9:3 (wsfuzz_player+0xa2)
    #2 0x57 in int wsfuzz::core::Take<129>(std::span<int>) /ws/core/src/a.cc:7:2 (wsfuzz_player+0xa3)
    #3 0x58 in (anonymous namespace)::Receive() /mine/fuzz/harness/a.cc:5:1 (libfuzzer.so+0xa4)
    #4 0x59 in Entry() /mine/fuzz/harness/a.cc:3:1 (libfuzzer.so+0xa5)

SUMMARY: AddressSanitizer: heap-buffer-overflow (/fuzz/ws/bin/wsfuzz_player+0xa1)
)");
  ASSERT_TRUE(crash);
  EXPECT_EQ(crash->id, "heap-buffer-overflow");
  EXPECT_EQ(crash->signature, "heap-buffer-overflow in Take from Receive");
  EXPECT_FALSE(ReadReport("Done 100 runs in 1 second(s)\n"));
}

std::string SignatureOf(std::string_view kind,
                        const std::vector<std::string>& functions) {
  std::string log;
  for (const std::string& function : functions) {
    log += "    #0 0x55 in " + function + " /src/socket.cc:7:2\n";
  }
  log.append("\nSUMMARY: AddressSanitizer: ").append(kind).append(" here\n");
  return ReadReport(log).value().signature;
}

TEST(ReadReport, NamesAFunctionWithoutItsDecorations) {
  for (const char* function :
       {"ws::Take[abi:cxx11](int)", "Take.part.0.cold", "Take.llvm.1234",
        "std::string ws::Frame[abi:v2]::Take[abi:cxx11]<1>(int) const",
        "decltype(auto) Take<int>(int)"}) {
    EXPECT_EQ(SignatureOf("SEGV", {function}), "SEGV in Take") << function;
  }
}

TEST(ReadReport, NamesAStackOverflowByItsRecursionWhereverItEnds) {
  for (std::vector<std::string> stack : std::vector<std::vector<std::string>>{
           {}, {"Take()"}, {"Leaf()", "Take()"}, {"Other()", "Leaf()"}}) {
    for (int i = 0; i < 50; ++i) {
      stack.insert(stack.end(), {"Feed()", "Take()"});
    }
    EXPECT_EQ(SignatureOf("stack-overflow", stack),
              "stack-overflow in Feed from Take");
  }
  EXPECT_EQ(SignatureOf("stack-overflow", {"Take()", "Feed()"}),
            "stack-overflow in Take from Feed");
}

}  // namespace
}  // namespace wsfuzz
