#include "tools/command/import/traffic.h"

#include <algorithm>
#include <utility>

#include "fuzz/base/strings.h"
#include "fuzz/scenario/compressed.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

// It inflates nothing, so a bomb costs no more than its own size.
bool InflatesPastLimit(const Scenario& scenario) {
  const std::vector<CompressedSteps> messages =
      FindCompressed(Lift(scenario).steps);
  return std::any_of(messages.begin(), messages.end(), [&](const auto& of) {
    return deflate::InflatedSize(deflate::ParseBlocks(of.payload).blocks) >
           scenario.settings.limit;
  });
}

}  // namespace

void CapturedStream::CutAt(size_t size, std::string cause) {
  bytes.resize(size);
  std::erase_if(read_ends, [&](size_t end) { return end >= size; });
  if (size > 0) read_ends.push_back(size);
  is_closed = false;
  incomplete = std::move(cause);
}

void CapturedStream::DropFirst(size_t size) {
  bytes.erase(0, size);
  std::erase_if(read_ends, [&](size_t end) { return end <= size; });
  for (size_t& end : read_ends) end -= size;
}

void Traffic::Add(Direction direction) {
  const CapturedStream& stream = direction.stream;
  if (!stream.incomplete.empty()) {
    losses.push_back(
        Cat(direction.name, direction.name.empty() ? "" : ": ",
            stream.bytes.empty()
                ? "not imported"
                : Cat("cut after ", Count(stream.bytes.size(), "byte")),
            ", since ", stream.incomplete));
  }
  if (!stream.bytes.empty()) directions.push_back(std::move(direction));
}

Scenario ScenarioOf(const Direction& direction) {
  const CapturedStream& stream = direction.stream;
  Scenario scenario;
  scenario.steps.emplace_back(WireBytes{Data(AsBytes(stream.bytes))});
  size_t start = 0;
  for (const size_t end : stream.read_ends) {
    scenario.steps.emplace_back(Read{end - std::exchange(start, end)});
  }
  if (stream.is_closed) scenario.steps.emplace_back(EndOfTransport{});
  Aim(scenario, ConnectionTarget(direction.receiver));
  scenario.settings.handshake = direction.handshake;
  // The default would refuse a longer message, and nothing after it be played.
  if (stream.bytes.size() > kDefaultLimit ||
      (scenario.settings.compresses() && InflatesPastLimit(scenario))) {
    scenario.settings.limit = kTextFormBound;
  }
  return scenario;
}

}  // namespace wsfuzz
