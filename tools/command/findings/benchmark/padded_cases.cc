// Usage: findings_benchmark [MUTANT...]
//
// Times the minimizer on each mutant's reproducer, padded to 100,000 bytes with
// valid traffic (docs/findings.md).

#include <algorithm>

#include "absl/time/clock.h"
#include "fuzz/mutator/generate.h"
#include "fuzz/mutator/values.h"
#include "fuzz/scenario/engine_form.h"
#include "tools/command/findings/reproducer.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

constexpr size_t kPaddedSize = 100'000;
constexpr uint64_t kLongestMessage = 1000;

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

// Puts the reproducer in the middle of the traffic, or else at one of its ends.
absl::StatusOr<Reproducer> Pad(const Reproducer& small, Player& player) {
  const Settings& settings = small.scenario.settings;
  Random random(1);
  std::vector<Step> traffic;
  size_t middle = 0;
  bool is_hopeless = false;
  for (size_t size = 0, tries = 0; size < kPaddedSize; ++tries) {
    const Scenario exchange = RandomExchange(settings, random);
    // Some mutants break nearly all traffic, and then any will do.
    is_hopeless |= tries >= 200 + size;
    ASSIGN_OR_RETURN(const Examination alone,
                     player.Examine(exchange, RequestKind::kVerdict));
    if (ExpandedSize(exchange) == 0 || (alone.crash && !is_hopeless)) continue;
    traffic.insert(traffic.end(), exchange.steps.begin(), exchange.steps.end());
    size +=
        EncodeEngineForm(exchange).size() - EncodeEngineForm({settings}).size();
    if (size < kPaddedSize / 2) middle = traffic.size();
  }
  for (const size_t place : {middle, traffic.size(), size_t{0}}) {
    Scenario padded{settings, traffic};
    padded.steps.insert(padded.steps.begin() + static_cast<ptrdiff_t>(place),
                        small.scenario.steps.begin(),
                        small.scenario.steps.end());
    ASSIGN_OR_RETURN(const Examination examination,
                     player.Examine(padded, RequestKind::kVerdict));
    if (examination.Find(small.crash.signature)) {
      return Reproducer{padded, small.crash};
    }
  }
  return Error(small.crash.signature, " is lost wherever it is put");
}

absl::Status MeasureMinimizer(const std::vector<std::string>& names) {
  std::vector<Row> rows = {{"Mutant", "Seconds", "Wire bytes"}};
  std::vector<double> times;
  std::vector<uint64_t> sizes;
  for (const Path& path : FilesBelow(InCheckout("fuzz/mutants"))) {
    const std::string name = path.stem();
    if (path.extension() != ".ws" ||
        (!names.empty() && std::count(names.begin(), names.end(), name) == 0)) {
      continue;
    }
    ASSIGN_OR_RETURN(const Programs programs,
                     BuildImplementation({"mutant:" + name}));
    ASSIGN_OR_RETURN(const ScenarioFile file, ScenarioFile::Read(path));
    Player impatient(programs, absl::Milliseconds(500));
    ASSIGN_OR_RETURN(const auto small, Reproduce(impatient, file));
    // A fault of a kernel path that this processor lacks does not show.
    if (!small) continue;
    ASSIGN_OR_RETURN(const Reproducer padded, Pad(*small, impatient));
    Player player(programs);
    const absl::Time start = absl::Now();
    ASSIGN_OR_RETURN(const auto smallest,
                     MinimizeReproducer(player, padded,
                                        {.budget = absl::InfiniteDuration()}));
    times.push_back(absl::ToDoubleSeconds(absl::Now() - start));
    sizes.push_back(WireBytesOf(smallest.scenario));
    rows.push_back({name, Decimal(times.back(), 2), Cat(sizes.back())});
  }
  if (times.empty()) return Error("there is no such mutant");
  std::sort(times.begin(), times.end());
  std::sort(sizes.begin(), sizes.end());
  rows.push_back({Cat("median of ", times.size()),
                  Decimal(times[times.size() / 2], 2),
                  Cat(sizes[sizes.size() / 2])});
  Print(Table("lrr", rows));
  return absl::OkStatus();
}

}  // namespace
}  // namespace wsfuzz

int main(int argc, char** argv) {
  const absl::Status status = wsfuzz::MeasureMinimizer({argv + 1, argv + argc});
  if (!status.ok()) wsfuzz::Note(status);
  return status.ok() ? 0 : 2;
}
