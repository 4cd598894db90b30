// Mutations of one step's data.

#include <algorithm>

#include "fuzz/mutator/mutations.h"
#include "fuzz/mutator/scale.h"
#include "fuzz/mutator/values.h"

namespace wsfuzz {
namespace {

// A step's data, less the code if it is a Close's.
class Payload {
 public:
  static std::optional<Payload> Any(MutationContext& context) {
    const std::optional<size_t> index = context.AnyStep([](const Step& step) {
      const auto* send = std::get_if<Send>(&step);
      return send ? send->opcode != Opcode::kClose || send->code
                  : DataOf(step) != nullptr;
    });
    if (!index) return std::nullopt;
    return Payload(context.steps()[*index]);
  }

  bool is_control() const { return is_control_; }
  uint64_t size() const { return data_.size() - skipped_; }
  Data Slice(uint64_t start, uint64_t size) const {
    return data_.Slice(skipped_ + start, size);
  }

  // The start of the character that holds the byte at `place`.
  uint64_t CharacterStart(uint64_t place) const {
    const uint64_t first = place - std::min<uint64_t>(place, 3);
    const Bytes bytes = Slice(first, place - first + 1).Expand();
    while (place > first && place - first < bytes.size() &&
           (bytes[static_cast<size_t>(place - first)] & 0xc0) == 0x80) {
      --place;
    }
    return place;
  }

  void Replace(uint64_t start, uint64_t size, const Data& replacement) {
    Data result = data_.Slice(0, skipped_ + start);
    result.Add(replacement);
    result.Add(data_.Slice(SaturatingAdd(skipped_ + start, size)));
    data_ = result;
  }

 private:
  explicit Payload(Step& step) : data_(*DataOf(step)) {
    if (const auto* frame = std::get_if<WireFrame>(&step)) {
      is_control_ = IsControl(frame->opcode);
      if (frame->opcode == Opcode::kClose) {
        skipped_ = std::min<uint64_t>(2, data_.size());
      }
    } else if (const auto* send = std::get_if<Send>(&step)) {
      is_control_ = IsControl(send->opcode);
    }
  }

  Data& data_;
  uint64_t skipped_ = 0;
  bool is_control_ = false;
};

uint64_t AnyBlockSize(Random& random) { return uint64_t{8} << random.Below(5); }

Data Filler(uint64_t size) { return Data(AsBytes("a"), size); }

// Between two characters, so that the text is sound up to that place. At times
// it is padded, so that a block of a bulk loop ends `edge` bytes into it.
bool Plant(MutationContext& context, const Data& planted, uint64_t edge) {
  std::optional<Payload> payload = Payload::Any(context);
  if (!payload) return false;
  Random& random = context.random;
  const uint64_t place =
      payload->CharacterStart(AnyPlace(payload->size(), random));
  if (random.OneIn(3)) {
    const uint64_t block = AnyBlockSize(random);
    Data padded = Filler((block - (place + edge) % block) % block);
    padded.Add(planted);
    padded.Add(Filler(AnyPlace(2 * block, random)));
    payload->Replace(place, 0, padded);
  } else {
    const uint64_t end = payload->CharacterStart(place + planted.size());
    payload->Replace(place, random.OneIn(2) ? 0 : end - place, planted);
  }
  return true;
}

bool Plant(MutationContext& context, const Bytes& bytes) {
  return Plant(context, Data(bytes), context.random.Below(bytes.size() + 1));
}

}  // namespace

bool Resize(MutationContext& context) {
  std::optional<Payload> payload = Payload::Any(context);
  if (!payload) return false;
  Random& random = context.random;
  size_t size = AnySize(random);
  if (payload->is_control() && !random.OneIn(8)) {
    size = random.OneIn(3) ? random.Between(123, 127) : AnyControlSize(random);
  }
  const uint64_t old_size = payload->size();
  if (random.OneIn(3)) {
    payload->Replace(0, old_size, AnyText(size, random));
  } else if (size > old_size) {
    // Growing at the front shifts what is there against the vector blocks.
    payload->Replace(random.Pick({uint64_t{0}, old_size}), 0,
                     AnyText(static_cast<size_t>(size - old_size), random));
  } else {
    payload->Replace(random.Pick<uint64_t>({0, size}), old_size - size, {});
  }
  return true;
}

bool PlantCharacter(MutationContext& context) {
  return Plant(context, AnyCharacter(context.random));
}

bool PlantTextFlaw(MutationContext& context) {
  return Plant(context, AnyTextFlaw(context.random));
}

// A vector validator can be wrong about one sequence in one lane. Nothing else
// in the text is flawed, or it would fall back to its scalar path.
bool PlantFlawInBlock(MutationContext& context) {
  std::optional<Payload> payload = Payload::Any(context);
  if (!payload || payload->is_control()) return false;
  constexpr size_t kLane = 16;
  constexpr size_t kBlock = 64;
  Random& random = context.random;
  const size_t place = random.OneIn(2)
                           ? random.Below(3 * kBlock)
                           : kLane * random.Between(1, 12) - random.Below(5);
  const size_t after =
      random.Below(2 * kBlock) + kBlock - std::min(place, kBlock);
  Data text = random.OneIn(4) ? AnyText(place, random) : Filler(place);
  text.Add(AnyIllFormedSequence(random));
  text.Add(random.OneIn(4) ? AnyText(after, random) : Filler(after));
  payload->Replace(0, payload->size(), text);
  return true;
}

// The sizes that are cheap enough to try in any surroundings.
bool ResizeExactly(MutationContext& context) {
  constexpr uint64_t kLargest = 4100;
  std::optional<Payload> payload = Payload::Any(context);
  const uint64_t size = AnyExactSize(context.experience, context.random);
  if (!payload || payload->is_control() || size > kLargest) return false;
  payload->Replace(0, payload->size(),
                   AnyText(static_cast<size_t>(size), context.random));
  return true;
}

// What cuts a payload to fit a control frame may cut a character.
bool StraddleControlLimit(MutationContext& context) {
  std::optional<Payload> payload = Payload::Any(context);
  if (!payload || !payload->is_control()) return false;
  Random& random = context.random;
  // A Close's code takes two of the bytes.
  const uint64_t edge = kLongestControlPayload - random.Pick({2U, 2U, 0U});
  Data text = AnyTextAcross(edge, random);
  text.Add(Filler(random.Pick({0U, 0U, 3U})));
  payload->Replace(0, payload->size(), text);
  return true;
}

// A validator must remember an open character across all that it skips: a run
// of ASCII, or the end of the payload.
bool InterruptCharacter(MutationContext& context) {
  Random& random = context.random;
  Data character;
  while (character.size() < 2) character = Data(AnyCharacter(random));
  const uint64_t head =
      random.Between(1, static_cast<size_t>(character.size()) - 1);
  Data planted = character.Slice(0, head);
  if (random.OneIn(3)) {
    std::optional<Payload> payload = Payload::Any(context);
    if (payload) payload->Replace(payload->size(), 0, planted);
    return payload.has_value();
  }
  planted.Add(
      Filler(random.OneIn(3) ? random.Between(1, 200) : AnyBlockSize(random)));
  planted.Add(character.Slice(head));
  return Plant(context, planted, head);
}

bool MutatePayloadBytes(MutationContext& context) {
  std::optional<Payload> payload = Payload::Any(context);
  if (!payload || payload->size() == 0) return false;
  constexpr size_t kWindow = 16;
  const uint64_t start = AnyPlace(payload->size() - 1, context.random);
  Bytes window = payload->Slice(start, kWindow).Expand();
  const size_t size = window.size();
  if (context.mutate_bytes) {
    window.resize(2 * kWindow);
    window.resize(context.mutate_bytes(window.data(), size, window.size()));
  } else {
    window[0] = context.random.Byte();
  }
  payload->Replace(start, size, Data(window));
  return true;
}

}  // namespace wsfuzz
