// Faults that leave no violation and no ordinary crash, planted in the
// starter's library. Each must fail `run`.

#include <cstdlib>

#include "absl/strings/str_replace.h"
#include "tools/command/tests/fuzzing/fixture.h"

namespace wsfuzz {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

// One build holds them all. The variable PLANT chooses one, and the message
// "boom" sets it off.
constexpr std::string_view kPlants = R"(
#include <unistd.h>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <vector>
static char* volatile sink;
static volatile size_t size = 8;
static int Odd(int depth);
[[gnu::noinline]] static int Even(int depth) { return size ? Odd(depth + 1) ^ int(size) : 0; }
[[gnu::noinline]] static int Odd(int depth) { return size ? Even(depth + 1) ^ int(size) : 0; }
[[gnu::noinline]] static std::string Overflow() {
  sink = static_cast<char*>(malloc(size));
  memset(sink, 0, size + 1);
  return "";
}
[[gnu::noinline]] static void Leak() {
  for (int i = 0; i < 4; ++i) sink = static_cast<char*>(malloc(100));
  sink = nullptr;
}
static void Plant(const std::string& message) {
  const std::string plant = getenv("PLANT");
  static std::vector<std::string> cache;
  static bool is_armed;
  static std::mutex mutex;
  // A cache with no bound would break R-01.
  if (plant == "cache" && cache.size() < 5000) cache.emplace_back(100, 'a');
  is_armed |= message == "arm";
  if (message != "boom") return;
  if (plant == "leak") Leak();
  if (plant == "_exit") _exit(0);
  if (plant == "quick_exit") quick_exit(0);
  if (plant == "exit") exit(2);
  if (plant == "allocation") sink = static_cast<char*>(malloc(3ULL << 30)), free(sink);
  if (plant == "deadlock") mutex.lock(), mutex.lock();
  if (plant == "overflow" || (plant == "state" && is_armed)) Overflow();
  if (plant == "state-exit" && is_armed) _exit(0);
  if (plant == "recursion") Even(0);
}
)";

constexpr char kHostileOptions[] =
    "halt_on_error=0:log_path=elsewhere:print_summary=0:strip_path_prefix=/:"
    "detect_leaks=0:malloc_context_size=0:allocator_may_return_null=1:"
    "exitcode=0:symbolize=0:handle_segv=0:replace_intrin=0:color=always:"
    "stack_trace_format=%n:max_allocation_size_mb=8192:suppressions=all.supp";
constexpr const char* kOptionVariables[] = {"ASAN_OPTIONS", "LSAN_OPTIONS",
                                            "UBSAN_OPTIONS", "MSAN_OPTIONS"};

class FalseGreen : public CampaignFixture {
 protected:
  FalseGreen() {
    static const ScratchFolder kStarter;
    static const bool kIsBuilt = Build(kStarter.path());
    EXPECT_TRUE(kIsBuilt);
    std::filesystem::create_directory_symlink(
        kStarter.path() / "build/adapters/mine", "mine");
    Write("all.supp", "leak:*\n");
  }

  ~FalseGreen() override {
    for (const char* name : kOptionVariables) unsetenv(name);
  }

  static bool Build(const Path& folder) {
    if (Wsfuzz({"init", folder}).status != 0) return false;
    const Path library = folder / "example/example_socket.cc";
    Write(library,
          absl::StrReplaceAll(Read(library),
                              {{"namespace {\n", Cat(kPlants, "namespace {\n")},
                               {"  if (!fin) return;\n",
                                "if (!fin) return; Plant(message_);"}}));
    return RunToEnd({.arguments = {"cmake", "-GNinja", "-S", folder, "-B",
                                   folder / "build"},
                     .environment = {{"CC", "clang"}, {"CXX", "clang++"}}})
               .ok() &&
           RunToEnd({{"ninja", "-C", folder / "build", "mine"}}).ok();
  }

  static void BeHostile() {
    for (const char* name : kOptionVariables) setenv(name, kHostileOptions, 1);
  }

  // Both engines play these, and libFuzzer the smaller first. AFL++ goes by
  // their names, up or down by its version. With this many, some "boom" follows
  // some "arm" in either order.
  static Ended RunWithPlant(const char* plant, const std::string& engine,
                            const char* implementation = "mine") {
    setenv("PLANT", plant, 1);
    const Path folder = Cat(plant, "-", engine);
    for (int i = 1; i <= 10; ++i) {
      WriteInput(
          folder / "corpus/server" / Cat(i),
          Cat("recv ping \"", std::string(static_cast<size_t>(4 * i), 'p'),
              "\"\nrecv text \"", i % 2 == 0 ? "boom" : "arm", "\""));
    }
    return Fuzz({"server", "--runs=0", "--impl", implementation, "--engine",
                 engine, "--dir", folder});
  }

  static Json ExpectFinding(const char* plant, const std::string& engine,
                            const std::string& signature) {
    SCOPED_TRACE(Cat(plant, " under ", engine));
    const Ended ended = RunWithPlant(plant, engine);
    EXPECT_EQ(ended.status, 1) << ended.errors;
    if (ended.status != 1) return Json::object();
    EXPECT_THAT(Statuses(ended), ElementsAre("new")) << ended.output;
    Json finding = ended.json()["findings"][0];
    EXPECT_EQ(finding["signature"], signature);
    EXPECT_THAT(Read(finding["reproducer"]), HasSubstr("\"boom\""));
    return finding;
  }

  static void ExpectFindings(const std::string& engine) {
    for (const auto& [plant, signature] :
         {std::pair("leak", "memory-leak in Leak from Plant"),
          {"_exit", "exit"},
          {"quick_exit", "exit"},
          {"exit", "exit"},
          {"allocation", "out-of-memory"},
          {"overflow", "heap-buffer-overflow in Overflow from Plant"},
          {"recursion", "stack-overflow in Even from Odd"}}) {
      const Json finding = ExpectFinding(plant, engine, signature);
      EXPECT_EQ(finding.value("depends_on_state", true), false) << plant;
      EXPECT_EQ(
          Wsfuzz({"replay", "--impl=mine", finding.value("reproducer", "")})
              .status,
          1)
          << plant;
    }
  }

  static void ExpectStateFinding(const char* plant, const std::string& engine,
                                 const std::string& signature) {
    const Json finding = ExpectFinding(plant, engine, signature);
    ASSERT_EQ(finding.value("depends_on_state", false), true);
    const Path reproducer = finding["reproducer"].get<std::string>();
    const Path earlier = reproducer.parent_path() / "earlier";
    EXPECT_EQ(FilesBelow(earlier).size(), 1U);
    EXPECT_THAT(Read(reproducer), HasSubstr("/earlier "));
    EXPECT_EQ(Wsfuzz({"replay", "--impl=mine", reproducer}).status, 0);
    const Ended replayed =
        Wsfuzz({"replay", "--impl=mine", earlier, reproducer});
    EXPECT_EQ(replayed.status, 1);
    EXPECT_THAT(replayed.output,
                HasSubstr(finding["detail"].get<std::string>().substr(0, 17)));
    EXPECT_THAT(Statuses(RunWithPlant(plant, engine)), ElementsAre("known"));
  }
};

class OnEachEngine : public FalseGreen,
                     public testing::WithParamInterface<const char*> {};

INSTANTIATE_TEST_SUITE_P(LibFuzzer, OnEachEngine, testing::Values("libfuzzer"));
INSTANTIATE_TEST_SUITE_P(Afl, OnEachEngine, testing::Values("afl"));

TEST_P(OnEachEngine, TheCleanLibraryPassesEvenIfItKeepsACache) {
  BeHostile();
  for (const char* plant : {"none", "cache"}) {
    setenv("PLANT", plant, 1);
    const Ended ended = Wsfuzz({"run", "--impl=mine", "--engine", GetParam(),
                                "--json", "--runs=2000", "--dir", plant});
    ASSERT_EQ(ended.status, 0) << ended.output << ended.errors;
    EXPECT_THAT(Statuses(ended), IsEmpty());
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(plant)) {
      EXPECT_THAT(entry.path().filename().string(), Not(HasSubstr(":")));
    }
  }
}

TEST_F(FalseGreen, LibFuzzerFindsEachFault) { ExpectFindings("libfuzzer"); }

TEST_P(OnEachEngine, HostileOptionsHideNoFault) {
  BeHostile();
  ExpectFindings(GetParam());
}

TEST_P(OnEachEngine, ADeadlockIsAHang) {
  BeHostile();
  const Json finding = ExpectFinding("deadlock", GetParam(), "timeout");
  EXPECT_THAT(finding.value("detail", ""), HasSubstr("deadlock"));
}

TEST_P(OnEachEngine, AFaultThatDependsOnStateComesWithTheInputBeforeIt) {
  BeHostile();
  ExpectStateFinding("state", GetParam(),
                     "heap-buffer-overflow in Overflow from Plant");
  ExpectStateFinding("state-exit", GetParam(), "exit");
}

TEST_F(FalseGreen, OtherSanitizerOptionsStayTheUsers) {
  setenv("PLANT", "overflow", 1);
  Write("boom.ws", "recv text \"boom\"");
  const auto report = [] {
    return Wsfuzz({"replay", "--impl=mine", "boom.ws"});
  };
  EXPECT_THAT(report().output, HasSubstr("Shadow byte legend"));
  setenv("ASAN_OPTIONS", "print_legend=0", 1);
  EXPECT_THAT(report().output, Not(HasSubstr("Shadow byte legend")));
}

TEST_F(FalseGreen, AFindingIsKnownUnderEverySpellingAndItsFormerSignature) {
  const Json finding = ExpectFinding(
      "overflow", "libfuzzer", "heap-buffer-overflow in Overflow from Plant");
  const Path record =
      Path(finding.value("reproducer", "")).replace_filename("finding.json");
  Write(record,
        absl::StrReplaceAll(Read(record), {{"in Overflow", "in cxx11]"}}));
  const std::string real_path = std::filesystem::canonical("mine");
  for (const char* spelling : {"./mine", "mine/", real_path.c_str(), "mine"}) {
    EXPECT_THAT(Statuses(RunWithPlant("overflow", "libfuzzer", spelling)),
                ElementsAre("known"))
        << spelling;
  }
}

TEST_F(FalseGreen, ReplaySaysWhichStepsWereNotPlayed) {
  setenv("PLANT", "none", 1);
  Write("calls.ws",
        "send ping 61\nsend text 62\nsend text more 63\neof\nrecv 00");
  const Ended ended = Wsfuzz({"replay", "--impl=mine", "calls.ws"});
  EXPECT_THAT(ended.output, HasSubstr("Not played: `send ping \"a\"`: it "
                                      "has no call to send a Ping."));
  const Json json =
      Wsfuzz({"replay", "--impl=mine", "calls.ws", "--json"}).json();
  Words steps;
  for (const Json& entry : json["not_played"]) steps.push_back(entry["step"]);
  EXPECT_THAT(steps, ElementsAre("send ping \"a\"", "send text more \"c\"",
                                 "eof", "the bytes after eof"));
}

}  // namespace
}  // namespace wsfuzz
