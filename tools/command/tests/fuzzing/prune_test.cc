#include "tools/command/tests/fuzzing/fixture.h"

namespace wsfuzz {
namespace {

using ::testing::Contains;
using ::testing::IsSupersetOf;
using ::testing::Key;

class PruneTest : public CampaignFixture {
 protected:
  PruneTest() { Write(".wsfuzz/format", "wsfuzz campaign 1\n"); }
};

TEST_F(PruneTest, DropsOnlyWhatAddsNoCoverage) {
  // A shell would stumble over the name.
  const Path folder = "it's $(odd)\n";
  const Path corpus = folder / "corpus/server";
  std::filesystem::rename(".wsfuzz", folder);
  for (const char* text : {"a", "b", "c", "d", "e", "f"}) {
    WriteInput(corpus / text, Cat("recv text \"", text, "\""));
  }
  WriteInput(corpus / "ping", "recv ping \"a\"");
  WriteInput(corpus / "finding", kRsvCase);
  Write(corpus / "mine.ws", "recv text \"g\" # The same again.\n");
  const Ended ended =
      Wsfuzz({"prune", "server", kRsvMutant, "--json", "--dir", folder});
  ASSERT_EQ(ended.status, 0) << ended.errors;
  const auto kept = Contents(corpus);
  EXPECT_EQ(ended.json()["server"]["corpus"],
            Json({{"before", 9}, {"after", kept.size()}}));
  EXPECT_LE(kept.size(), 5);
  for (const char* name : {"a", "ping", "finding", "mine.ws"}) {
    EXPECT_THAT(kept, Contains(Key(name)));
  }
}

TEST_F(PruneTest, RefreshesSeedsAndDropsOnlyThoseThatItGrew) {
  for (const char* name :
       {"first.ws", "second.ws", "regression-1.ws", "corpus-notes.ws"}) {
    Write(Path("seeds/server") / name, "recv text \"a\"\n");
  }
  const auto written = Contents("seeds");
  Write("seeds/server/corpus-0123456789abcdef.ws", "recv text \"b\"\n");
  WriteInput(".wsfuzz/corpus/server/ping", "recv ping \"new\"");
  WriteInput(".wsfuzz/corpus/server/finding", kRsvCase);
  const Ended ended = Wsfuzz({"prune", "server", kRsvMutant, "--seeds=seeds"});
  ASSERT_EQ(ended.status, 0) << ended.errors;
  const auto seeds = Contents("seeds");
  EXPECT_THAT(seeds, IsSupersetOf(written));
  EXPECT_THAT(
      seeds,
      Contains(Key(Cat("server/corpus-",
                       Digest(Read(".wsfuzz/corpus/server/ping")), ".ws"))));
  EXPECT_EQ(seeds.size(), written.size() + 1);
}

TEST_F(PruneTest, AFailureDropsNothing) {
  Write(".wsfuzz/corpus/mask/a", "same");
  Write(".wsfuzz/corpus/mask/b", "same");
  setenv("ASAN_OPTIONS", "include=missing-file", 1);
  EXPECT_EQ(Wsfuzz({"prune", "mask"}).status, 2);
  unsetenv("ASAN_OPTIONS");
  EXPECT_EQ(FilesBelow(".wsfuzz/corpus").size(), 2);
}

}  // namespace
}  // namespace wsfuzz
