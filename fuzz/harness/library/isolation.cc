#include "fuzz/harness/library/isolation.h"

#include "fuzz/monitors/library/placed_frame.h"

namespace wsfuzz::library {
namespace {

void Mend(const Profile& profile, Id rule, FrameList& list) {
  ListedFrame& frame = list.last();
  Header& header = frame.header;
  switch (rule) {
    case Id::kF07:
      header.rsv = 0;
      return;
    case Id::kF08:
    case Id::kF03:
      header.opcode =
          IsControl(header.opcode) ? Opcode::kPing : Opcode::kBinary;
      return;
    case Id::kF04:
      header.opcode = Opcode::kContinuation;
      return;
    case Id::kC03:
      header.fin = true;
      return;
    case Id::kM02:
      header.key = kDefaultKeys[0];
      return;
    case Id::kX02:
      return header.key.reset();
    case Id::kF09:
      header.form = ShortestForm(header.length);
      return;
    case Id::kF10:
      return frame.Resize(frame.payload.size());
    case Id::kC02:
      return frame.Resize(kLongestControlPayload);
    case Id::kX03:
      return frame.Resize(0);
    case Id::kM07:
      return frame.SetCloseCode(kNormalClosure);
    case Id::kM08:
      list.MakeAscii();
      return;
    case Id::kX04:
      list.LiftLimit(profile);
      return;
    default:
      return;
  }
}

}  // namespace

FrameList Plain(FrameList list) {
  list.frames.erase(list.frames.begin(), list.frames.end() - 1);
  list.cuts = nullptr;
  list.DropCalls();
  list.last().header.opcode = Opcode::kBinary;
  list.last().header.fin = true;
  list.last().Resize(0);
  return list;
}

std::vector<Id> RulesBroken(const Profile& profile, const FrameList& list) {
  const PlacedFrames placed(list.ToScript().wire, list.settings.role,
                            list.settings.limit);
  const PlacedFrame& frame = placed.all().back();
  std::vector<Id> rules;
  for (const Breach& breach : frame.breaches) {
    const bool is_moot =
        (breach.rule == Id::kX04 && frame.Breaks(Id::kF10)) ||
        (breach.rule == Id::kM08 && !profile.Has(Capability::kValidatesUtf8));
    if (!is_moot) rules.push_back(breach.rule);
  }
  return rules;
}

std::optional<FrameList> Mended(const Profile& profile, FrameList list,
                                std::optional<Id> kept) {
  if (kept != Id::kF10) list.last().Resize(list.last().payload.size());
  // To mend one rule may break another: a new opcode brings its own rules.
  constexpr int kMostRounds = 4;
  for (int round = 0; round < kMostRounds; ++round) {
    std::vector<Id> rules = RulesBroken(profile, list);
    if (kept && std::erase(rules, *kept) == 0) break;
    if (rules.empty()) return list;
    for (const Id rule : rules) Mend(profile, rule, list);
  }
  return std::nullopt;
}

std::optional<Finding> Isolate(const Executor& executor, const FrameList& list,
                               Id rule) {
  std::optional<Finding> worst;
  for (const FrameList& variant : {list, Plain(list)}) {
    const std::optional<FrameList> alone =
        Mended(executor.profile(), variant, rule);
    if (!alone) continue;
    const Trial trial(executor, *alone);
    const Finding* found = trial.Find([&](const Finding& of) {
      return of.id == rule && (of.symptom == Symptom::kAccepted ||
                               (of.symptom == Symptom::kWrongCode && !worst));
    });
    if (!found) continue;
    worst = *found;
    worst->variant = trial.run;
    if (worst->symptom == Symptom::kAccepted) break;
  }
  return worst;
}

}  // namespace wsfuzz::library
