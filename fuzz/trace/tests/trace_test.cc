#include <gtest/gtest.h>

#include "fuzz/trace/difference.h"
#include "fuzz/trace/profile.h"

namespace wsfuzz {
namespace {

TEST(Trace, NeverDatesARecordBeforeTheOneAheadOfIt) {
  Trace trace;
  trace.Add({Event::kPing, {7}}, AsBytes("a"));
  trace.Add({Event::kPong, {3}});
  EXPECT_EQ(Describe(trace, Moment{7}), R"(ping "a"; pong "")");
}

TEST(FirstDifference, NamesTheField) {
  Trace trace;
  Trace reference;
  trace.Add({Event::kFail, {2}, 1002});
  reference.Add({Event::kFail, {2}, 1007});
  EXPECT_EQ(FirstDifference(trace, reference).value().field, "fail code");
  EXPECT_FALSE(FirstDifference(trace, trace));
}

TEST(Profile, NamesTheFirstCapabilityThatItLacks) {
  const Profile profile{.capabilities = {Capability::kServer}};
  EXPECT_EQ(profile.Lack({Capability::kServer}), "");
  EXPECT_EQ(profile.Lack({Capability::kLimit, Capability::kClient}),
            "it has no client");
}

}  // namespace
}  // namespace wsfuzz
