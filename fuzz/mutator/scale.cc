#include "fuzz/mutator/scale.h"

#include <algorithm>

#include "fuzz/mutator/generate.h"
#include "fuzz/mutator/mutations.h"
#include "fuzz/mutator/values.h"
#include "fuzz/scenario/bulk.h"

namespace wsfuzz {
namespace {

constexpr uint64_t kWarmUpMutations = 1000;
constexpr size_t kAtScaleOneIn = 16;

// Segments and packets of Ethernet, PPPoE, IPv4, IPv6, jumbo frames, UDP and
// loopback; records of TLS; a socket's default buffer on Linux.
constexpr uint64_t kNetworkSizes[] = {
    536,  576,  1280, 1400,  1440,  1448,  1452,  1460,  1472,  1492,
    1500, 8960, 9000, 16384, 16640, 65483, 65507, 87380, 212992};

class ScaleBuilder {
 public:
  explicit ScaleBuilder(MutationContext& context)
      : context_(context), random_(context.random) {}

  // Returns what the steps cost to play, in bytes.
  uint64_t Build() && {
    switch (random_.Below(8)) {
      case 0:
        AddLongMessage(Flow{context_.scenario.settings.role});
        break;
      case 1:
      case 2:
        AddRow();
        break;
      case 3:
        AddFullReads();
        break;
      case 4:
        AddLongMessage(context_.AnyFlow());
        break;
      default:
        AddLongMessage(Flow{});
    }
    // A fault often shows only in what comes next.
    if (random_.OneIn(2)) Add({.data = AnyText(3, random_)});
    return ExpandedSize(context_.scenario) + kBytesPerPiece * pieces_;
  }

 private:
  uint64_t Size() { return AnyExactSize(context_.experience, random_); }

  void Add(const WireFrame& frame, Flow flow = {}) {
    context_.steps().push_back(StepOf(frame, flow));
  }

  WireFrame MessageOf(uint64_t size) {
    const auto bytes = static_cast<size_t>(size);
    if (random_.OneIn(2)) return {.data = AnyText(bytes, random_)};
    return {.opcode = Opcode::kBinary, .data = AnyBinary(bytes, random_)};
  }

  void ReadAllIn(uint64_t size) {
    const uint64_t count = context_.Unread(context_.steps().size()) / size + 1;
    context_.steps().emplace_back(Read{size, count});
    pieces_ += count;
  }

  // The exact size is that of the message, of its frame, or of the text up to
  // the middle of a character.
  void AddLongMessage(Flow flow) {
    const uint64_t size = Size();
    WireFrame frame = MessageOf(size);
    if (random_.OneIn(6)) {
      const Role role = context_.scenario.settings.role;
      frame = MessageOf(
          size - frame.HeaderFor(flow.sender ? Peer(role) : role).size());
    } else if (random_.OneIn(10)) {
      frame = {.data = AnyTextAcross(size, random_)};
    }
    if (!flow.sender && random_.OneIn(10)) {
      context_.scenario.settings.limit =
          random_.Pick({Near(size, random_), uint64_t{1024}});
    }
    if (random_.OneIn(4)) {
      const uint64_t place = random_.OneIn(2) ? std::min(Size(), size / 2)
                                              : AnyPlace(size / 2, random_);
      const uint64_t first =
          random_.OneIn(2) ? place : frame.data.size() - place;
      Add({.opcode = frame.opcode,
           .fin = false,
           .data = frame.data.Slice(0, first)},
          flow);
      frame = {.opcode = Opcode::kContinuation,
               .data = frame.data.Slice(first)};
    }
    Add(frame, flow);
    if (!flow.sender && random_.OneIn(4)) ReadAllIn(Size());
  }

  // Several reads in a row that would each just fill a buffer of their size.
  void AddFullReads() {
    const uint64_t size = Size();
    const uint64_t total = std::min(
        size * random_.Between(1, 3) + AnyPlace(size, random_), kDefaultLimit);
    const uint64_t messages = random_.Pick({1U, 1U, 2U, 3U});
    for (uint64_t i = 0; i < messages; ++i) Add(MessageOf(total / messages));
    ReadAllIn(size);
  }

  // A few short frames, very many times.
  void AddRow() {
    const auto data = [&] {
      return AnyText(random_.Pick({0U, 0U, 0U, 1U, 1U, 4U, 125U}), random_);
    };
    const Opcode type = random_.Pick({Opcode::kText, Opcode::kBinary});
    const bool is_inside = random_.OneIn(2);
    const WireFrame fragment{
        .opcode = Opcode::kContinuation, .fin = false, .data = data()};
    const WireFrame last{.opcode = Opcode::kContinuation};
    const WireFrame control{
        .opcode = random_.Pick({Opcode::kPing, Opcode::kPing, Opcode::kPong}),
        .data = data()};
    WireFrame first{.opcode = type, .fin = !is_inside, .data = data()};
    std::vector<WireFrame> unit = {is_inside ? fragment : first};
    if (random_.OneIn(4)) {
      unit = {control};
    } else if (random_.OneIn(8)) {
      unit.push_back(control);
    } else if (!is_inside && random_.OneIn(4)) {
      unit[0].fin = false;
      unit.push_back(last);
    }
    const Flow flow =
        random_.OneIn(6) ? Flow{context_.scenario.settings.role} : Flow{};
    if (is_inside) Add(first, flow);
    flow.sender ? AddSends(unit, flow) : AddFrames(unit);
    if (is_inside) Add(last, flow);
  }

  void AddFrames(const std::vector<WireFrame>& unit) {
    const Bytes wire =
        Expand({context_.scenario.settings, {unit.begin(), unit.end()}}).wire;
    // The exact size is the count, or else that of the bytes.
    const uint64_t count = random_.OneIn(4) ? Size() / wire.size() + 1 : Size();
    context_.steps().emplace_back(WireBytes{Data(wire, count)});
    pieces_ += count * unit.size();
    if (random_.OneIn(3)) {
      ReadAllIn(random_.Pick({Size(), uint64_t{wire.size()}}));
    }
  }

  // Each call is a token of its own, so an input has room for only so many.
  void AddSends(const std::vector<WireFrame>& unit, Flow flow) {
    for (uint64_t i = Near(random_.Pick({64U, 100U, 128U, 256U}), random_);
         i > 0; --i) {
      for (const WireFrame& frame : unit) Add(frame, flow);
    }
  }

  MutationContext& context_;
  Random& random_;
  uint64_t pieces_ = 0;  // Frames and reads.
};

}  // namespace

uint64_t AnyExactSize(const Experience& experience, Random& random) {
  const size_t source = random.Below(experience.learnt_sizes.empty() ? 6 : 10);
  uint64_t size = 0;
  if (source < 4) {
    size = uint64_t{1} << random.Between(8, 24);
    if (random.OneIn(6)) size = size / 4 * 3;
  } else if (source == 4) {
    size = random.Pick(
        {1U, 1U, 2U, 5U, static_cast<unsigned>(random.Between(3, 9))});
    // Such as 5,000, or 100 KiB.
    const bool is_in_kib = random.OneIn(3);
    for (size_t zeros = random.Between(is_in_kib ? 1 : 3, is_in_kib ? 4 : 7);
         zeros > 0; --zeros) {
      size *= 10;
    }
    size = std::min(size * (is_in_kib ? 1024 : 1), kDefaultLimit);
  } else if (source == 5) {
    size = random.Pick(kNetworkSizes);
  } else {
    size = random.Pick(experience.learnt_sizes);
  }
  return Near(size, random);
}

std::optional<Scenario> MaybeGenerateAtScale(Target target,
                                             const Experience& experience,
                                             Random& random) {
  if (RowOf(target).examiner != Examiner::kConnection ||
      experience.mutation_count < kWarmUpMutations ||
      !random.OneIn(kAtScaleOneIn)) {
    return std::nullopt;
  }
  Scenario scenario;
  Aim(scenario, target);
  MutationContext context{scenario, random, nullptr, experience};
  ChooseKernels(context);
  if (random.OneIn(4)) {
    const std::vector<WireFrame> earlier = GenerateMessage(random);
    scenario.steps.assign(earlier.begin(), earlier.end());
  }
  const uint64_t cost = ScaleBuilder(context).Build();
  if (random.Next() % (cost + 1) >= experience.mix.affordable_at_scale ||
      !FitsEngineForm(scenario)) {
    return std::nullopt;
  }
  return scenario;
}

}  // namespace wsfuzz
