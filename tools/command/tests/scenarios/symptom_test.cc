#include "tools/command/subject/symptom.h"

#include "gtest/gtest.h"

namespace wsfuzz {
namespace {

TEST(ReadReport, NamesTheTopFramesOfTheCodeUnderTest) {
  // The checkout lies in a folder named as one of its own.
  const std::optional<Symptom> symptom = ReadReport(R"(
==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x60 at pc 0x55
    #0 0x55 in __asan_memcpy (/fuzz/ws/bin/wsfuzz_player+0xa1)
    #1 0x56 in wsfuzz::Trace::Add(int) /fuzz/ws/fuzz/endpoints/trace.cc:9:3
    #2 0x57 in int wsfuzz::core::Take<129>(std::span<int>) /fuzz/ws/core/a.cc:7:2
    #3 0x58 in (anonymous namespace)::Receive() /fuzz/ws/fuzz/endpoints/core_adapter.cc:5:1
    #4 0x59 in Entry() /fuzz/ws/fuzz/endpoints/core_adapter.cc:3:1

SUMMARY: AddressSanitizer: heap-buffer-overflow (/fuzz/ws/bin/wsfuzz_player+0xa1)
)");
  ASSERT_TRUE(symptom);
  EXPECT_EQ(symptom->id, "heap-buffer-overflow");
  EXPECT_EQ(symptom->signature, "heap-buffer-overflow in Take from Receive");
  EXPECT_FALSE(ReadReport("Done 100 runs in 1 second(s)\n"));
}

}  // namespace
}  // namespace wsfuzz
