// Mutations that add other connections, back-pressure and calls from callbacks.

#include <utility>

#include "fuzz/mutator/generate.h"
#include "fuzz/mutator/mutations.h"
#include "fuzz/mutator/values.h"
#include "fuzz/scenario/strands.h"

namespace wsfuzz {
namespace {

void InsertRow(const MutationContext& context, size_t gap,
               const std::vector<Step>& row) {
  context.steps().insert(context.steps().begin() + static_cast<ptrdiff_t>(gap),
                         row.begin(), row.end());
}

// State leaks where work is half done, so this is mostly just after a cut.
size_t AnyBusyGap(MutationContext& context) {
  if (context.random.OneIn(2)) Cut(context);
  const std::optional<size_t> read = context.AnyStep([](const Step& step) {
    const auto* cut = std::get_if<Read>(&step);
    return cut && cut->size;
  });
  return read && !context.random.OneIn(4) ? *read + 1 : context.AnyGap();
}

// The steps of a connection of its own, which reads them all.
std::vector<Step> FreshTraffic(const MutationContext& context) {
  Scenario other{context.scenario.settings};
  MutationContext inner{other, context.random};
  for (size_t i = context.random.Between(1, 2); i > 0; --i) AddTraffic(inner);
  if (context.random.OneIn(3)) ApplyAnyMutation(inner);
  if (context.random.OneIn(2)) Cut(inner);
  other.steps.emplace_back(Read{});
  return std::move(other.steps);
}

Send AnySend(const MutationContext& context) {
  Random& random = context.random;
  const WireFrame frame = random.OneIn(4)   ? GenerateClose(random)
                          : random.OneIn(5) ? GeneratePingOrPong(random)
                                            : GenerateMessage(random)[0];
  Send send = AsSend(frame, context.scenario.settings.role);
  // The other fragments would be missing.
  if (!send.fin && !random.OneIn(4)) {
    send = {send.side, Opcode::kBinary, true, {}, send.data};
  }
  return send;
}

// Weaves another connection in, in two pieces.
void AddConnection(MutationContext& context) {
  Random& random = context.random;
  const std::vector<Step> other = FreshTraffic(context);
  const auto middle =
      other.begin() + static_cast<ptrdiff_t>(random.Between(1, other.size()));
  const size_t first = AnyBusyGap(context);
  const size_t second = random.Between(first, context.steps().size());
  const Switch to{
      static_cast<uint8_t>(random.Between(1, kMostConnections - 1))};
  const auto visit = [&](size_t gap, std::vector<Step> row) {
    if (row.empty()) return;
    Switch back;
    for (size_t i = 0; i < gap; ++i) {
      if (const auto* last = std::get_if<Switch>(&context.steps()[i])) {
        back = *last;
      }
    }
    row.insert(row.begin(), to);
    if (random.OneIn(8)) row.emplace_back(Reopen{});
    row.emplace_back(back);
    InsertRow(context, gap, row);
  };
  visit(second, {middle, other.end()});
  visit(first, {other.begin(), middle});
}

void AddReopening(MutationContext& context) {
  Random& random = context.random;
  const size_t gap =
      random.OneIn(3) ? context.steps().size() : AnyBusyGap(context);
  std::vector<Step> row = FreshTraffic(context);
  row.insert(row.begin(), Reopen{});
  if (random.OneIn(2)) row.insert(row.begin(), EndOfTransport{});
  InsertRow(context, gap, row);
}

// It mostly runs out in a header, or soon after one.
Block AnyBlock(Random& random) {
  return {random.OneIn(3) ? AnySize(random) : random.Below(kLongestHeader + 3)};
}

// A blockage, and things to write before it clears.
void AddBackPressure(MutationContext& context) {
  Random& random = context.random;
  std::vector<Step> row = {AnyBlock(random)};
  for (size_t i = random.Below(4); i > 0; --i) {
    if (random.OneIn(2)) {
      row.emplace_back(AnySend(context));
    } else {
      row.emplace_back(random.OneIn(6) ? GenerateClose(random)
                                       : GeneratePingOrPong(random));
      row.emplace_back(Read{});
    }
    if (random.OneIn(3)) row.emplace_back(AnyBlock(random));
  }
  const size_t gap = context.AnyGap();
  if (random.OneIn(2)) {
    context.Insert(random.Between(gap, context.steps().size()), Block{});
  }
  InsertRow(context, gap, row);
}

void AddCallback(MutationContext& context) {
  Random& random = context.random;
  const size_t gap = random.OneIn(2) ? 0 : context.AnyGap();
  std::vector<Step> row;
  do {
    row.emplace_back(OnMessage{random.Pick<uint8_t>({0, 0, 0, 1, 2})});
    row.emplace_back(AnySend(context));
  } while (random.OneIn(4));
  // The callback then runs with more of its read still to be parsed.
  while (random.OneIn(2) && !context.OpenMessage(gap, {})) {
    for (WireFrame& frame : GenerateMessage(random)) {
      row.emplace_back(std::move(frame));
    }
  }
  InsertRow(context, gap, row);
}

}  // namespace

bool Surround(MutationContext& context) {
  if (!Plays(context.target(), Switch{})) return false;
  context.random.Pick({AddConnection, AddConnection, AddReopening,
                       AddBackPressure, AddBackPressure, AddBackPressure,
                       AddCallback, AddCallback})(context);
  return true;
}

bool StripSurroundings(MutationContext& context) {
  if (!HasSurroundings(context.scenario)) return false;
  Braid braid(context.steps());
  context.steps() = std::move(context.random.Pick(braid.strands).steps);
  std::erase_if(context.steps(),
                [](const Step& step) { return IsSurrounding(step); });
  return true;
}

}  // namespace wsfuzz
