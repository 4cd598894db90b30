// The judge of frames against `Allowed`, its definition in Lean.

#include "fuzz/mutants/tests/agreement.h"

#include "fuzz/executors/call_gate.h"
#include "fuzz/executors/in_process.h"
#include "fuzz/harness/handshake/trial.h"
#include "fuzz/harness/tests/free_endpoint.h"
#include "fuzz/harness/tests/runs_to_make.h"
#include "fuzz/monitors/library/monitors.h"
#include "fuzz/monitors/library/placed_frame.h"
#include "fuzz/monitors/library/reduction.h"
#include "fuzz/mutants/tests/turn_log.h"
#include "fuzz/mutator/generate.h"
#include "fuzz/scenario/strands.h"

namespace wsfuzz {
namespace {

// Each of the five tests compares this many traces.
uint64_t Share() { return (RunsToMake(10000) + 4) / 5; }

class Agreement : public AgreementTest {
 protected:
  // Compares the library's trace, and then ever more mutated ones.
  void Compare(const wsfuzz_endpoint& table, const Scenario& scenario) {
    if (ExpandedSize(scenario) > kLongest) return;
    const InProcessExecutor executor(table);
    if (!executor.profile()
             .Lack(RowOf(scenario.settings.target).needs)
             .empty()) {
      return;
    }
    Side side;
    if (Plays(scenario.settings.target, Pass{})) {
      side = executor.PlayPair(scenario).sides[random_.Below(2)];
    } else if (scenario.settings.handshake) {
      const handshake::Trial trial(
          executor, FitToLibrary(executor.profile(), Expand(scenario)));
      if (!trial.verdict.frames_follow || !InflatesToFew(*trial.run)) return;
      side = *trial.run;
    } else if (HasSurroundings(scenario)) {
      std::vector<Side> sides = executor.PlaySurrounded(scenario);
      side = std::move(random_.Pick(sides));
    } else {
      side.script = FitToLibrary(executor.profile(), Expand(scenario));
      side.trace = executor.Play(side.script, side.script.reads);
    }
    TurnLog log(side.script, side.trace);
    Compare(executor.profile(), side.script, log);
    Profile profile = executor.profile();
    if (random_.OneIn(4)) {
      profile = InProcessExecutor(FreeEndpoint(random_.Next())).profile();
    }
    for (int i = 0; i < 2; ++i) {
      log.Mutate(random_);
      Compare(profile, side.script, log);
    }
  }

  Scenario AnyScenario() {
    return GenerateScenario(static_cast<Target>(random_.Below(3)), random_);
  }

  Scenario AnyCompressed() {
    return GenerateCompressed(static_cast<Target>(random_.Below(2)), random_);
  }

 private:
  // The definition is written to be read, and is slow on long frames.
  static constexpr uint64_t kLongest = 1500;

  static bool InflatesToFew(const Side& side) {
    const Settings& settings = side.script.settings;
    const library::PlacedFrames frames(side.script.wire, settings.role,
                                       settings.limit, deflate::Window{});
    return std::all_of(
        frames.compressed().begin(), frames.compressed().end(),
        [](const auto& of) { return of.inflation.size <= 2 * kLongest; });
  }

  void Compare(const Profile& profile, const Script& script,
               const TurnLog& log) {
    Verdict uncounted;
    const Side side{script, log.ToTrace()};
    const bool is_plain = std::none_of(
        script.calls.begin(), script.calls.end(), [](const Call& call) {
          return call.is_from_callback || IsSurrounding(call.action);
        });
    ExpectAgreement(
        is_plain ? library::JudgeConnection(profile, script, script.reads,
                                            side.trace, uncounted)
                 : JudgeReduced(profile, library::Reduce(side), uncounted),
        log.ToJson(profile), script);
  }
};

TEST_F(Agreement, OnTheFreeEndpoint) {
  while (GoesOnTo(Share())) {
    Compare(FreeEndpoint(random_.Next()), AnyScenario());
  }
}

TEST_F(Agreement, OnTheFreeEndpointInAnySurroundings) {
  while (GoesOnTo(Share())) {
    Compare(FreeEndpoint(random_.Next()),
            GenerateSurrounded(static_cast<Target>(random_.Below(2)), random_));
  }
}

TEST_F(Agreement, OnTheMutants) {
  std::vector<LibraryMutant> mutants = LibraryMutants();
  std::erase_if(mutants, Crashes);
  std::erase_if(mutants, IsOfHandshakeCode);
  for (size_t i = 0; i < mutants.size(); ++i) {
    const uint64_t due = Share() * (i + 1) / mutants.size();
    for (const Scenario& scenario :
         ScenariosNear(mutants[i].witness, Share() / mutants.size() / 4)) {
      Compare(mutants[i].table, scenario);
    }
    while (GoesOnTo(due)) Compare(mutants[i].table, AnyScenario());
  }
}

TEST_F(Agreement, OnCompression) {
  std::vector<LibraryMutant> mutants = LibraryMutants();
  std::erase_if(mutants, [](const auto& of) {
    return !of.witness.settings.compresses();
  });
  std::vector<wsfuzz_endpoint> peers = BuiltPeers();
  std::erase_if(peers, [](const wsfuzz_endpoint& of) { return !of.deflate; });
  ASSERT_GE(peers.size(), 2U);
  for (const LibraryMutant& mutant : mutants) {
    Compare(mutant.table, mutant.witness);
  }
  while (GoesOnTo(Share())) {
    Compare(random_.Pick({FreeEndpoint(random_.Next()), random_.Pick(peers),
                          random_.Pick(mutants).table}),
            AnyCompressed());
  }
}

TEST_F(Agreement, OnThePeers) {
  const std::vector<wsfuzz_endpoint> peers = BuiltPeers();
  ASSERT_GE(peers.size(), 3U);
  while (GoesOnTo(Share())) {
    Compare(peers[random_.Below(peers.size())], AnyScenario());
  }
}

}  // namespace
}  // namespace wsfuzz
