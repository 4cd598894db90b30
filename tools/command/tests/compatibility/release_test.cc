// What users built and stored with the first release still works. The files in
// release-1/ are that release's own, or were written by it. Never change them.

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "tools/command/findings/reproducer.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/tests/fuzzing/fixture.h"

namespace wsfuzz {
namespace {

class FirstRelease : public CampaignFixture {
 protected:
  using Edits = std::vector<std::pair<std::string, std::string>>;

  static Path Frozen(const Path& name) {
    return InCheckout("tools/command/tests/compatibility/release-1") / name;
  }

  // Builds its starter against its header, as the adapter `mine`.
  static void BuildStarter(const Edits& edits = {}) {
    for (const char* name : {"adapter.cc", "example_socket.cc",
                             "example_socket.h", "include/wsfuzz/endpoint.h"}) {
      Write(name, absl::StrReplaceAll(Read(Frozen(name)), edits));
    }
    std::filesystem::create_directory("mine");
    ASSERT_TRUE(RunToEnd({{"clang++", "-std=c++20", "-g", "-shared", "-fPIC",
                           "-fsanitize=address,fuzzer-no-link", "-Iinclude",
                           "adapter.cc", "example_socket.cc", "-o",
                           "mine/libfuzzer.so"}})
                    .ok());
  }

  // Each line of the file is a name, a colon and the rest.
  static std::map<std::string, std::string> Listed(const Path& name) {
    std::map<std::string, std::string> listed;
    const std::string text = Read(Frozen(name));
    for (std::string_view rest = text; !rest.empty();) {
      const std::string line(TakeLine(rest));
      listed[line.substr(0, line.find(':'))] = line.substr(line.find(':') + 2);
    }
    return listed;
  }
};

TEST_F(FirstRelease, ItsAdapterPasses) {
  BuildStarter();
  EXPECT_EQ(Wsfuzz({"check", "--impl=mine", "--strict"}).status, 0);
}

TEST_F(FirstRelease, AnAdapterWithALongerTablePassesToo) {
  BuildStarter(
      {{"} wsfuzz_endpoint;",
        "void* added_since[16]; uint64_t later[3]; } wsfuzz_endpoint;"},
       {".send = Send}", ".send = Send, .later = {1, 2, 3}}"}});
  ASSERT_THAT(Read("adapter.cc"), testing::HasSubstr(".later"));
  EXPECT_EQ(Wsfuzz({"check", "--impl=mine", "--strict"}).status, 0);
}

TEST_F(FirstRelease, ItsCampaignKnowsItsViolationAndItsCrash) {
  BuildStarter({{"& 0x70", "& 0x60"},
                {"  if (!fin) return;",
                 "if (message_ == \"boom\") __builtin_memset(new char[1], 0, "
                 "message_.size()); if (!fin) return;"}});
  std::filesystem::copy(Frozen("campaign"), ".wsfuzz",
                        std::filesystem::copy_options::recursive);
  const Ended ended =
      Fuzz({"server", "--impl=mine", "--runs=0", "--fail-on=new"});
  EXPECT_EQ(ended.status, 0) << ended.errors;
  EXPECT_THAT(Statuses(ended), testing::ElementsAre("known", "known"));
  EXPECT_EQ(ended.json()["targets"]["server"]["corpus"], 2);
  const Ended report = Wsfuzz({"report", "-o", "page.html"});
  EXPECT_EQ(report.errors, "Wrote page.html.\n");
}

TEST_F(FirstRelease, ItsWaiversStillWaive) {
  EXPECT_EQ(Wsfuzz({"check", "--impl=wslay"}).status, 1);
  const Ended ended = Wsfuzz({"check", "--impl=wslay", "--json", "--waivers",
                              Frozen("wslay.waivers")});
  EXPECT_EQ(ended.status, 0);
  const Json json = ended.json();
  for (const Json& finding : json["findings"]) {
    // That release took this one for a freedom.
    EXPECT_EQ(finding["waived"],
              finding["signature"] != "C-04 not answered while closing");
  }
}

TEST_F(FirstRelease, EachMutantKeepsItsSignature) {
  const auto listed = Listed("signatures.txt");
  std::vector<Implementation> mutants;
  std::vector<Path> reproducers;
  for (const Path& path : FilesBelow(InCheckout("fuzz/mutants"))) {
    if (path.extension() != ".ws" || !listed.contains(path.stem())) continue;
    mutants.push_back({"mutant:" + path.stem().string()});
    reproducers.push_back(path);
  }
  ASSERT_EQ(mutants.size(), listed.size());
  const auto programs = BuildImplementations(mutants, {}, Engine::kLibFuzzer);
  for (size_t i = 0; i < mutants.size(); ++i) {
    const ScenarioFile file = ScenarioFile::Read(reproducers[i]).value();
    Player player(programs.value()[i], absl::Seconds(1));
    const std::optional<Reproducer> shown = Reproduce(player, file).value();
    // Not every processor has the vector paths.
    if (!shown && file.scenario().settings.kernels > KernelPath::kPortable) {
      continue;
    }
    EXPECT_EQ(shown ? shown->crash.signature : "",
              listed.at(reproducers[i].stem()));
  }
}

// A signature that only followed from another is now an alias of that one.
TEST_F(FirstRelease, EachPeersFindingKeepsItsSignatureAndLevel) {
  for (const auto& [name, signatures] : Listed("peer-signatures.txt")) {
    Player player(BuildImplementation({Path(name).parent_path()}).value());
    const Scenario scenario =
        ScenarioFile::Read(InCheckout("fuzz/peers") / name).value().scenario();
    std::vector<std::string> shown;
    for (const CrashSignature& fault :
         player.Examine(scenario, RequestKind::kVerdict).value().Faults()) {
      shown.push_back(Cat(fault.signature, " (", Name(fault.level), ")"));
      for (const Alias& alias : fault.aliases) {
        shown.push_back(Cat(alias.signature, " (", Name(fault.level), ")"));
      }
    }
    const std::vector<std::string> stored = absl::StrSplit(signatures, ", ");
    EXPECT_THAT(shown, testing::IsSupersetOf(stored));
  }
}

}  // namespace
}  // namespace wsfuzz
