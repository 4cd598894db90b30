#include "fuzz/mutator/generate.h"

#include <utility>

#include "fuzz/mutator/mutations.h"
#include "fuzz/mutator/values.h"
#include "fuzz/scenario/engine_form.h"

namespace wsfuzz {

std::vector<WireFrame> GenerateMessage(Random& random) {
  const bool is_text = !random.OneIn(3);
  const size_t size = AnySize(random);
  Data rest = is_text ? AnyText(size, random) : AnyBinary(size, random);
  std::vector<WireFrame> frames(random.Pick({1U, 1U, 1U, 2U, 2U, 3U, 4U}));
  for (WireFrame& frame : frames) {
    frame.opcode = Opcode::kContinuation;
    frame.fin = &frame == &frames.back();
    const uint64_t taken =
        frame.fin ? rest.size() : AnyPlace(rest.size(), random);
    frame.data = rest.Slice(0, taken);
    rest = rest.Slice(taken);
  }
  frames[0].opcode = is_text ? Opcode::kText : Opcode::kBinary;
  return frames;
}

WireFrame GeneratePingOrPong(Random& random) {
  return {.opcode = random.OneIn(3) ? Opcode::kPong : Opcode::kPing,
          .data = AnyBinary(AnyControlSize(random), random)};
}

WireFrame GenerateClose(Random& random) {
  WireFrame frame{.opcode = Opcode::kClose};
  if (random.OneIn(5)) return frame;
  Bytes code;
  AppendBigEndian(code, AnyValidCloseCode(random), 2);
  frame.data.Add(code);
  if (random.OneIn(3)) return frame;
  frame.data.Add(AnyText(
      std::min(AnyControlSize(random), kLongestControlPayload - 2), random));
  return frame;
}

Send AsSend(const WireFrame& frame, Role side) {
  Send send{side, frame.opcode, frame.fin || IsControl(frame.opcode)};
  if (!IsDefined(send.opcode)) send.opcode = Opcode::kBinary;
  if (send.opcode != Opcode::kClose) {
    send.data = frame.data;
  } else if (!frame.data.empty()) {
    send.code = static_cast<uint16_t>(
        ByteCursor(frame.data.Slice(0, 2).Expand()).BigEndian(2));
    send.data = frame.data.Slice(2);
  }
  return send;
}

Scenario GenerateScenario(Target target, Random& random) {
  Scenario scenario;
  scenario.settings.role = random.Pick({Role::kServer, Role::kClient});
  Aim(scenario, target);
  MutationContext context{scenario, random};
  ChooseKernels(context);
  for (size_t i = random.Between(1, 4); i > 0; --i) AddTraffic(context);
  for (size_t i = random.Below(5); i > 0; --i) ApplyAnyMutation(context);
  Aim(scenario, target);
  Truncate(scenario, kEngineFormBound);
  return scenario;
}

Scenario GenerateWithHandshake(Target target, Random& random) {
  Scenario scenario;
  Aim(scenario, target);
  MutationContext context{scenario, random};
  if (random.OneIn(4)) AddTraffic(context);
  for (size_t i = random.Pick({1U, 1U, 1U, 2U}); i > 0; --i) {
    MutateHandshake(context);
  }
  Aim(scenario, target);
  Truncate(scenario, kEngineFormBound);
  return scenario;
}

Scenario GenerateCompressed(Target target, Random& random) {
  Scenario scenario;
  Aim(scenario, target);
  MutationContext context{scenario, random};
  for (size_t i = random.Between(1, 4); i > 0; --i) MutateCompression(context);
  Aim(scenario, target);
  Truncate(scenario, kEngineFormBound);
  return scenario;
}

Scenario GenerateSurrounded(Target target, Random& random) {
  Scenario scenario = GenerateScenario(target, random);
  MutationContext context{scenario, random};
  for (size_t i = random.Between(1, 3); i > 0; --i) Surround(context);
  if (random.OneIn(2)) ApplyAnyMutation(context);
  Aim(scenario, target);
  Truncate(scenario, kEngineFormBound);
  return scenario;
}

}  // namespace wsfuzz
