#include "fuzz/harness/deflate/simplifications.h"

#include <algorithm>

#include "fuzz/scenario/compressed.h"

namespace wsfuzz::deflate {
namespace {

using library::kClause;

// What a frame and a call have in common.
struct Fragment {
  Opcode opcode;
  bool fin;
  bool is_empty;
};

std::optional<Fragment> AsFragment(const Step& step) {
  if (const auto* frame = std::get_if<WireFrame>(&step)) {
    return Fragment{frame->opcode, frame->fin, frame->data.empty()};
  }
  if (const auto* send = std::get_if<Send>(&step)) {
    return Fragment{send->opcode, send->fin, send->data.empty()};
  }
  return std::nullopt;
}

void DropMarked(std::vector<Step>& steps, const std::vector<bool>& is_marked) {
  size_t index = 0;
  for (Step& step : std::exchange(steps, {})) {
    if (!is_marked[index++]) steps.push_back(std::move(step));
  }
}

void ReadFrameByFrame(Scenario& scenario) {
  for (Step& step : std::exchange(scenario.steps, {})) {
    if (std::holds_alternative<Read>(step)) continue;
    const bool is_on_wire = WireSize(step, scenario.settings.role) > 0;
    scenario.steps.push_back(std::move(step));
    if (is_on_wire) scenario.steps.emplace_back(Read{});
  }
}

void LiftLimit(Scenario& scenario) {
  scenario.settings.limit =
      std::max(scenario.settings.limit, 4 * kDefaultLimit);
}

// Where a match's source lies.
struct Reach {
  size_t distance;
  bool is_behind_final_block;
  bool is_in_earlier_message;
};

// Writes as literals each match that `is_wanted`.
void SpellOut(Scenario& scenario, bool (*is_wanted)(const Reach&)) {
  size_t final_end = 0;
  ForEachInflated(
      scenario.steps, kLargestMessage,
      [&](const CompressedSteps& message, const Inflation& how,
          ByteView inflated) {
        Blocks blocks;
        size_t done = 0;
        for (const Block& old : how.blocks) {
          Block& block = blocks.emplace_back(Block{old.type, old.is_final});
          for (const auto& [literals, length, distance, count] : old.tokens) {
            block.AddLiterals(literals);
            done += literals.size();
            for (size_t i = 0; length != 0 && i < count; ++i, done += length) {
              is_wanted({distance, distance > how.start + done - final_end,
                         distance > done})
                  ? block.AddLiterals(inflated.subspan(done, length))
                  : block.AddMatch(length, distance);
            }
          }
          if (old.is_final) final_end = how.start + done;
        }
        if (blocks == how.blocks) return;
        SetPayload(message, Encode(blocks), scenario.steps);
      });
}

void KeepWithinFinalBlocks(Scenario& scenario) {
  SpellOut(scenario, [](const Reach& of) { return of.is_behind_final_block; });
}

void KeepWithinMessages(Scenario& scenario) {
  SpellOut(scenario, [](const Reach& of) { return of.is_in_earlier_message; });
}

void KeepDistancesShort(Scenario& scenario) {
  SpellOut(scenario,
           [](const Reach& of) { return of.distance >= 1U << kFewestBits; });
}

void ClearFinalBits(Scenario& scenario) {
  for (const CompressedSteps& message : FindCompressed(scenario.steps)) {
    const Blocks old = ParseBlocks(message.payload).blocks;
    Blocks blocks = old;
    for (Block& block : blocks) block.is_final = false;
    if (blocks != old) SetPayload(message, Encode(blocks), scenario.steps);
  }
}

void DropPingsAndPongs(Scenario& scenario) {
  std::erase_if(scenario.steps, [](const Step& step) {
    const std::optional<Fragment> fragment = AsFragment(step);
    return fragment && fragment->opcode > Opcode::kClose;
  });
}

void DropUncompressed(Scenario& scenario) {
  std::vector<bool> is_marked;
  is_marked.reserve(scenario.steps.size());
  for (const Step& step : scenario.steps) {
    const auto* frame = std::get_if<WireFrame>(&step);
    is_marked.push_back(frame && !IsControl(frame->opcode));
  }
  for (const CompressedSteps& message : FindCompressed(scenario.steps)) {
    for (const size_t index : message.frames) is_marked[index] = false;
  }
  DropMarked(scenario.steps, is_marked);
}

void DropEmptyMessages(Scenario& scenario) {
  std::vector<bool> is_marked;
  is_marked.reserve(scenario.steps.size());
  for (const Step& step : scenario.steps) {
    const std::optional<Fragment> fragment = AsFragment(step);
    is_marked.push_back(fragment && StartsMessage(fragment->opcode) &&
                        fragment->fin && fragment->is_empty);
  }
  ForEachInflated(scenario.steps, kLargestMessage,
                  [&](const CompressedSteps& message, const Inflation& how,
                      ByteView /*inflated*/) {
                    for (const size_t index : message.frames) {
                      is_marked[index] = how.size == 0;
                    }
                  });
  DropMarked(scenario.steps, is_marked);
}

// Joins each fragment that `is_wanted` with the one before it, in both flows.
void JoinWhere(Scenario& scenario,
               bool (*is_wanted)(const Fragment&, const Fragment&)) {
  std::vector<Step>& steps = scenario.steps;
  std::vector<bool> is_marked(steps.size());
  std::optional<size_t> unfinished[2];
  for (size_t i = 0; i < steps.size(); ++i) {
    const std::optional<Fragment> fragment = AsFragment(steps[i]);
    if (!fragment || IsControl(fragment->opcode)) continue;
    std::optional<size_t>& earlier =
        unfinished[std::holds_alternative<Send>(steps[i]) ? 1 : 0];
    is_marked[i] = earlier && fragment->opcode == Opcode::kContinuation &&
                   is_wanted(*AsFragment(steps[*earlier]), *fragment);
    if (is_marked[i]) {
      DataOf(steps[*earlier])->Add(*DataOf(steps[i]));
      std::visit(
          [&](auto& typed) {
            if constexpr (requires { typed.fin; }) typed.fin = fragment->fin;
          },
          steps[*earlier]);
    } else {
      earlier = i;
    }
    if (fragment->fin) earlier.reset();
  }
  DropMarked(steps, is_marked);
}

void JoinEmptyFragments(Scenario& scenario) {
  JoinWhere(scenario, [](const Fragment& first, const Fragment& second) {
    return first.is_empty || second.is_empty;
  });
}

void JoinAllFragments(Scenario& scenario) {
  JoinWhere(scenario, [](const Fragment&, const Fragment&) { return true; });
}

// clang-format off
constexpr Simplification kWindowBehindFinalBlock =
    {kClause<Id::kD06, "window lost at a final block">, "with no match behind a final block", KeepWithinFinalBlocks};
constexpr Simplification kFinalBlocks =
    {kClause<Id::kD06, "stream ends at a final block">, "with no final block", ClearFinalBits, false, &kWindowBehindFinalBlock};
constexpr Simplification kSimplifications[] = {
    {kClause<Id::kD09, "wrongly refused">, "as a binary message", MakeBinary},
    // That a message is delivered at its final block shows only at a later cut.
    {kClause<Id::kD05, "depends on the cuts">, "with one read for each frame", ReadFrameByFrame, false, &kFinalBlocks},
    {kClause<Id::kD10, "wrongly refused">, "under a higher limit", LiftLimit},
    kFinalBlocks,
    {kClause<Id::kD11, "disturbed by a control frame">, "with no Ping or Pong", DropPingsAndPongs, true},
    {kClause<Id::kD11, "disturbed by an uncompressed message">, "with no uncompressed message", DropUncompressed},
    {kClause<Id::kD12, "empty message mishandled">, "with no empty message", DropEmptyMessages, true},
    {kClause<Id::kD12, "empty fragment mishandled">, "with no empty fragment", JoinEmptyFragments, true},
    {kClause<Id::kD05, "depends on the fragments">, "with its fragments joined", JoinAllFragments},
    {kClause<Id::kD07, "window lost between messages">, "with no match in an earlier message", KeepWithinMessages},
    {kClause<Id::kD08, "distance not honoured">, "with no distance of 256 or more", KeepDistancesShort}};
// clang-format on

}  // namespace

void MakeBinary(Scenario& scenario) {
  for (Step& step : scenario.steps) {
    auto* frame = std::get_if<WireFrame>(&step);
    if (frame && frame->opcode == Opcode::kText) {
      frame->opcode = Opcode::kBinary;
    }
  }
}

std::span<const Simplification> Simplifications() { return kSimplifications; }

}  // namespace wsfuzz::deflate
