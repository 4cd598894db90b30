#include "fuzz/scenario/lift.h"

#include <algorithm>
#include <utility>

#include "fuzz/base/visit.h"
#include "fuzz/scenario/strands.h"

namespace wsfuzz {
namespace {

// The step that `wire` begins with, and how many bytes it stands for.
std::pair<Step, size_t> LiftFirst(ByteView wire, const Settings& settings) {
  ByteCursor rest(wire);
  const auto [header, masked, is_whole] = TakeFrame(rest);
  if (!Plays(settings.target, WireFrame{}) || wire.size() < header.size()) {
    return {WireBytes{Fold(wire)}, wire.size()};
  }
  Bytes payload;
  AppendMasked(payload, masked, header.key);
  WireFrame frame{.opcode = header.opcode,
                  .fin = header.fin,
                  .rsv = header.rsv,
                  .data = Fold(payload)};
  if (!is_whole) frame.length = header.length;
  if (header.form != ShortestForm(header.length)) frame.form = header.form;
  if (header.key != frame.HeaderFor(settings.role).key) {
    frame.key = header.key;
    frame.unmasked = !header.key;
  }
  return {frame, header.size() + payload.size()};
}

class Lifter {
 public:
  explicit Lifter(Script script)
      : script_(std::move(script)), lifted_{script_.settings} {}

  Scenario Lift() && {
    for (const Reads& reads : script_.reads) {
      AddDueCalls();
      AddReads(reads);
    }
    AddDueCalls();
    return std::move(lifted_);
  }

 private:
  void AddReads(const Reads& reads) {
    read_ += reads.size * reads.count;
    while (on_wire_ < read_) {
      auto [step, size] =
          LiftFirst(ByteView(script_.wire).subspan(on_wire_), lifted_.settings);
      lifted_.steps.push_back(std::move(step));
      on_wire_ += size;
    }
    const bool takes_all = reads.count == 1 && read_ == on_wire_;
    lifted_.steps.emplace_back(takes_all ? Read{}
                                         : Read{reads.size, reads.count});
  }

  void AddDueCalls() {
    for (; calls_ < script_.calls.size(); ++calls_) {
      const Call& call = script_.calls[calls_];
      if (call.offset > read_) return;
      lifted_.steps.push_back(Visit(
          call.action,
          [&](const SendCall& send) -> Step {
            return Send{lifted_.settings.role, send.opcode, send.fin, send.code,
                        Fold(send.data)};
          },
          [](const TransportEvent auto& event) -> Step { return event; }));
    }
  }

  const Script script_;
  Scenario lifted_;
  size_t on_wire_ = 0;
  size_t read_ = 0;
  size_t calls_ = 0;
};

}  // namespace

Scenario Lift(Script script) {
  Settings& settings = script.settings;
  if (Plays(settings.target, Pass{})) {
    settings.target = ConnectionTarget(settings.role);
  }
  return Lifter(std::move(script)).Lift();
}

Scenario Lift(const Scenario& scenario) {
  const Target target = scenario.settings.target;
  if (Plays(target, WireBytes{})) {
    return {scenario.settings,
            ChangeEachStrand(scenario.steps, [&](const std::vector<Step>& own) {
              return Lift(Expand({scenario.settings, own})).steps;
            })};
  }
  Scenario folded = scenario;
  for (Step& step : folded.steps) {
    if (Data* data = DataOf(step)) *data = Fold(data->Expand());
  }
  return folded;
}

Data Fold(ByteView bytes) {
  constexpr size_t kLongestPattern = 8;
  // A shorter stretch reads better written out.
  constexpr size_t kShortestStretch = 8;
  Data data;
  while (!bytes.empty()) {
    size_t period = 1;
    size_t count = 1;
    for (size_t tried = 1; tried <= std::min(kLongestPattern, bytes.size());
         ++tried) {
      const size_t times =
          1 + CommonPrefix(bytes, bytes.subspan(tried)) / tried;
      if (times >= 3 && tried * times >= kShortestStretch) {
        period = tried;
        count = times;
        break;
      }
    }
    data.Add(bytes.first(period), count);
    bytes = bytes.subspan(period * count);
  }
  return data;
}

}  // namespace wsfuzz
