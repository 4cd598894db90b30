#include "fuzz/minimizer/minimize.h"

#include <algorithm>

#include "fuzz/minimizer/search.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/script.h"

namespace wsfuzz {
namespace {

Scenario WithRepeatsUpTo(Scenario scenario, uint64_t most) {
  for (Step& step : scenario.steps) {
    Data* data = DataOf(step);
    if (!data) continue;
    Data fewer;
    for (const Data::Run& run : data->runs()) {
      fewer.Add(run.bytes, std::min(run.count, most));
    }
    *data = std::move(fewer);
  }
  return scenario;
}

// One short line can stand for a million frames, each a step in a draft. So a
// large scenario first has its repeats capped as written, from the lowest cap
// up, since those tries are the cheapest.
Scenario WithFewerRepeats(const Scenario& scenario,
                          const Reproduces& reproduces,
                          const ShouldStop& should_stop) {
  const uint64_t size = ExpandedSize(scenario);
  if (size <= kEngineFormBound) return scenario;
  for (uint64_t most = 1; !(should_stop && should_stop()); most *= 2) {
    Scenario candidate = WithRepeatsUpTo(scenario, most);
    if (ExpandedSize(candidate) > size / 2) break;
    if (reproduces(candidate)) return candidate;
  }
  return scenario;
}

// Structure comes first: a later pass runs only when the earlier ones are done.
void ShrinkFully(Search& search) {
  using Pass = void (*)(Search&);
  const std::vector<std::vector<Pass>> stages = {
      {DropConnections, JoinReads, DropMessages, SimplifyHandshake,
       SimplifySettings, JoinFragmentRows, DropSingleSteps, JoinFragments,
       SimplifyHeaders, SimplifyCompression, ShortenData},
      {SimplifyData},
      {DropWireBytes}};
  for (size_t stage = 0; stage < stages.size();) {
    const size_t before = search.accepted();
    for (const Pass pass : stages[stage]) {
      if (search.is_stopped()) return;
      pass(search);
    }
    stage = search.accepted() == before ? stage + 1 : 0;
  }
}

// A fault of one kernel path must name that path, or the reproducer would fail
// on another processor. Any other needs no path named.
void NameKernelsIfTheyMatter(Scenario& scenario, const Reproduces& reproduces) {
  std::vector<KernelPath> showing;
  Scenario candidate = scenario;
  for (const KernelPath path : {KernelPath::kPortable, KernelPath::kAvx2,
                                KernelPath::kAvx512, KernelPath::kBest}) {
    candidate.settings.kernels = path;
    if (reproduces(candidate)) showing.push_back(path);
  }
  if (showing.empty()) return;
  const bool all_show = showing.size() == kKernelPathNames.size();
  scenario.settings.kernels = all_show ? KernelPath::kBest : showing[0];
}

// Plain bytes make the close code 24929, which looks as if it mattered.
void UseNormalCloseCodes(Scenario& scenario, const Reproduces& reproduces) {
  for (size_t i = 0; i < scenario.steps.size(); ++i) {
    const auto* frame = std::get_if<WireFrame>(&scenario.steps[i]);
    if (!frame || frame->opcode != Opcode::kClose ||
        frame->data.Slice(0, 2).Expand() != Bytes(2, kPlainByte)) {
      continue;
    }
    Bytes body = frame->data.Expand();
    body[0] = 0x03;
    body[1] = 0xe8;
    Scenario candidate = scenario;
    *DataOf(candidate.steps[i]) = Data(body);
    if (reproduces(candidate)) scenario = std::move(candidate);
  }
}

// Data reads best folded, and hundreds of equal frames as one line.
void Condense(Scenario& scenario) {
  constexpr ptrdiff_t kLongestRow = 8;
  std::vector<Step> steps;
  for (auto step = scenario.steps.begin(); step != scenario.steps.end();) {
    const auto end =
        std::find_if(step, scenario.steps.end(),
                     [&](const Step& other) { return other != *step; });
    if (end - step > kLongestRow && std::holds_alternative<WireFrame>(*step) &&
        Plays(scenario.settings.target, WireBytes{})) {
      const Bytes wire = Expand({scenario.settings, {*step}}).wire;
      steps.emplace_back(
          WireBytes{Data(wire, static_cast<uint64_t>(end - step))});
      step = end;
      continue;
    }
    for (; step != end; ++step) {
      steps.push_back(*step);
      if (Data* data = DataOf(steps.back())) *data = Fold(data->Expand());
    }
  }
  scenario.steps = std::move(steps);
  if (!scenario.settings.handshake) return;
  for (HandshakeEdit& edit : scenario.settings.handshake->edits) {
    edit.data = Fold(edit.data.Expand());
  }
}

}  // namespace

Scenario Minimize(const Scenario& scenario, const Reproduces& reproduces,
                  const ShouldStop& should_stop) {
  Scenario smallest = WithFewerRepeats(scenario, reproduces, should_stop);
  if (should_stop && should_stop()) return smallest;
  // Naming a kernel path, or parsing the frames again, can allow more
  // shrinking.
  std::optional<Draft::Weight> weight;
  for (;;) {
    Search search(smallest, reproduces, should_stop);
    ShrinkFully(search);
    if (weight && search.best().Weigh() >= *weight) break;
    weight = search.best().Weigh();
    smallest = search.best().ToScenario();
    if (search.is_stopped()) break;
    NameKernelsIfTheyMatter(smallest, reproduces);
  }
  if (!(should_stop && should_stop())) {
    UseNormalCloseCodes(smallest, reproduces);
  }
  Condense(smallest);
  return smallest;
}

}  // namespace wsfuzz
