#include "tools/command/findings/benchmark/burial.h"

#include <algorithm>
#include <map>

#include "fuzz/mutator/generate.h"
#include "fuzz/mutator/values.h"
#include "fuzz/scenario/engine_form.h"
#include "tools/command/subject/checkout.h"
#include "tools/command/subject/mutant_list.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

constexpr uint64_t kLongestMessage = 1000;
constexpr size_t kTriesForHarmless = 200;
// Making the inputs is not what is measured.
constexpr absl::Duration kHangTimeWhileBurying = absl::Milliseconds(500);

// Nothing in it repeats, so no minimizer gains from its spelling.
Data RandomPayload(uint64_t most, bool is_text, Random& random) {
  const size_t size = random.Below(most + 1);
  Bytes bytes;
  for (;;) {
    const Bytes next = is_text ? AnyCharacter(random) : Bytes{random.Byte()};
    if (bytes.size() + next.size() > size) return Data(bytes);
    Append(bytes, next);
  }
}

std::vector<WireFrame> RandomFrames(uint64_t limit, Random& random) {
  if (random.OneIn(4)) {
    return {{.opcode = random.Pick({Opcode::kPing, Opcode::kPong}),
             .data = RandomPayload(kLongestControlPayload, false, random)}};
  }
  const Opcode opcode = random.Pick({Opcode::kText, Opcode::kBinary});
  const Data data = RandomPayload(std::min(limit, kLongestMessage),
                                  opcode == Opcode::kText, random);
  if (random.OneIn(2)) return {{.opcode = opcode, .data = data}};
  const size_t cut = random.Below(data.size() + 1);
  return {{.opcode = opcode, .fin = false, .data = data.Slice(0, cut)},
          {.opcode = Opcode::kContinuation, .data = data.Slice(cut)}};
}

Scenario RandomExchange(const Settings& settings, Random& random) {
  Scenario scenario{settings};
  std::vector<Step>& steps = scenario.steps;
  const Role side = random.Pick({Role::kServer, Role::kClient});
  if (!Plays(settings.target, WireFrame{}) &&
      Plays(settings.target, WireBytes{})) {
    steps.emplace_back(WireBytes{RandomPayload(kLongestMessage, true, random)});
  } else {
    const bool is_sent =
        !Plays(settings.target, WireFrame{}) || random.OneIn(5);
    for (WireFrame& frame : RandomFrames(settings.limit, random)) {
      if (settings.role == Role::kServer) frame.key = AnyKey(random);
      steps.push_back(is_sent ? Step(AsSend(frame, side)) : Step(frame));
    }
  }
  if (random.OneIn(2)) steps.emplace_back(Read{random.Between(1, 200)});
  steps.emplace_back(Read{});
  steps.emplace_back(Pass{Peer(side)});
  Aim(scenario, settings.target);
  return scenario;
}

}  // namespace

absl::StatusOr<std::vector<Specimen>> LoadSpecimens(
    const std::vector<std::string>& names) {
  std::vector<std::string> wanted = names;
  ASSIGN_OR_RETURN(const std::vector<Mutant> mutants, ListMutants());
  for (const Mutant& mutant : mutants) {
    if (names.empty()) wanted.push_back(mutant.name);
  }
  std::vector<Subject> subjects;
  subjects.reserve(wanted.size());
  for (const std::string& name : wanted) subjects.push_back({"mutant:" + name});
  ASSIGN_OR_RETURN(const std::vector<Programs> programs,
                   BuildSubjects(subjects, {}, Engine::kLibFuzzer));
  std::map<std::string, Path> stored;
  for (const Path& path : FilesBelow(InCheckout("fuzz/mutants"))) {
    if (path.extension() == ".ws") stored[path.stem()] = path;
  }
  std::vector<Specimen> specimens;
  for (size_t i = 0; i < wanted.size(); ++i) {
    const Path& path = stored[wanted[i]];
    ASSIGN_OR_RETURN(const ScenarioFile file, ScenarioFile::Read(path));
    Player player(programs[i], kHangTimeWhileBurying);
    ASSIGN_OR_RETURN(const auto reproducer, Reproduce(player, file));
    if (reproducer) {
      specimens.push_back({wanted[i], subjects[i], programs[i], *reproducer});
    } else {
      // Such as a fault of 32-bit code, or of a path that this processor lacks.
      Note(Cat(wanted[i], " is left out: it does not show in this build."));
    }
  }
  if (specimens.empty()) return Error("there is nothing to measure");
  return specimens;
}

absl::StatusOr<std::vector<Exchange>> HarmlessTraffic(const Specimen& specimen,
                                                      std::span<Player> players,
                                                      size_t size) {
  Random random(1);
  std::vector<Exchange> traffic;
  for (size_t total = 0, tries = 0; total < size; ++tries) {
    if (tries == kTriesForHarmless && total < size / 100) players = {};
    const Scenario exchange =
        RandomExchange(specimen.reproducer.scenario.settings, random);
    bool is_harmless = ExpandedSize(exchange) > 0;
    for (Player& player : players) {
      ASSIGN_OR_RETURN(const Examination examination,
                       player.Examine(exchange, RequestKind::kVerdict));
      is_harmless &= !examination.symptom;
    }
    if (!is_harmless) continue;
    total += EncodeEngineForm(exchange).size() -
             EncodeEngineForm({exchange.settings}).size();
    traffic.push_back(exchange.steps);
  }
  return traffic;
}

Scenario Surrounded(const Scenario& scenario, std::span<const Exchange> before,
                    std::span<const Exchange> after) {
  Scenario whole{scenario.settings};
  const auto add = [&](const std::vector<Step>& steps) {
    whole.steps.insert(whole.steps.end(), steps.begin(), steps.end());
  };
  for (const Exchange& exchange : before) add(exchange);
  add(scenario.steps);
  for (const Exchange& exchange : after) add(exchange);
  return whole;
}

absl::StatusOr<Burial> Bury(const Specimen& specimen, size_t size) {
  Player player(specimen.programs, kHangTimeWhileBurying);
  ASSIGN_OR_RETURN(const std::vector<Exchange> traffic,
                   HarmlessTraffic(specimen, {&player, 1}, size));
  const std::pair<std::string_view, size_t> places[] = {
      {"middle", traffic.size() / 2}, {"end", traffic.size()}, {"start", 0}};
  for (const auto& [place, index] : places) {
    const Scenario scenario = DecodeEngineForm(EncodeEngineForm(Surrounded(
        specimen.reproducer.scenario, std::span(traffic).first(index),
        std::span(traffic).subspan(index))));
    ASSIGN_OR_RETURN(const Examination examination,
                     player.Examine(scenario, RequestKind::kVerdict));
    if (examination.symptom && examination.symptom->signature ==
                                   specimen.reproducer.symptom.signature) {
      return Burial{scenario, place};
    }
  }
  return Error(specimen.name, " loses its signature wherever it is buried");
}

}  // namespace wsfuzz
