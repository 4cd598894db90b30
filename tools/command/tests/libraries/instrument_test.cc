// INSTRUMENT, on a library that has each habit of real CMake projects.

#include "tools/command/implementation/checkout.h"
#include "tools/command/tests/support.h"

namespace wsfuzz {
namespace {

using Instrument = CommandTest;

TEST_F(Instrument, KeepsAllThatTheLibrarysOwnDirectorySays) {
  const Path project = InCheckout("tools/command/tests/libraries/project");
  ASSERT_EQ(OutputOf({{"cmake", "-GNinja", "-S", project, "-B", "my build",
                       "-DCMAKE_C_COMPILER=clang"}})
                .status(),
            absl::OkStatus());
  for (const std::string kind : {"SHARED", "STATIC"}) {
    SCOPED_TRACE(kind);
    // Each source checks its own settings as it is compiled.
    ASSERT_EQ(RunToEnd({{"ninja", "-Cmy build", kind}}), absl::OkStatus());
    const Path module = Cat("my build/adapters/", kind, "/libfuzzer.so");
    const std::string defined =
        OutputOf({{"nm", "--defined-only", "--just-symbols", module}}).value();
    for (const char* file : {"plain", "conditional", "generated", "objects",
                             "linked_objects", "second"}) {
      EXPECT_THAT(defined, testing::HasSubstr(Cat("\n", file, "_is_guided\n")));
    }
    EXPECT_THAT(defined, testing::Not(testing::HasSubstr("_is_original")));
    EXPECT_THAT(defined, testing::Not(testing::HasSubstr("unused_objects")));
    EXPECT_THAT(OutputOf({{"readelf", "--dynamic", module}}).value(),
                testing::AllOf(testing::HasSubstr("libm.so"),
                               testing::Not(testing::HasSubstr("libsocket"))));
  }
}

}  // namespace
}  // namespace wsfuzz
