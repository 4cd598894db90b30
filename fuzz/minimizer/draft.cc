#include "fuzz/minimizer/draft.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "fuzz/scenario/compressed.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/script.h"
#include "fuzz/scenario/strands.h"

namespace wsfuzz {
namespace {

bool IsOnWire(const Step& step) {
  return std::holds_alternative<WireFrame>(step) ||
         std::holds_alternative<WireBytes>(step);
}

size_t CountSetAside(const Settings& settings) {
  const Settings defaults;
  size_t count = settings.keys.size();
  for (const bool differs :
       {settings.role != defaults.role, settings.limit != defaults.limit,
        settings.room.has_value(), settings.alignment != defaults.alignment}) {
    count += differs ? 1 : 0;
  }
  return count;
}

size_t CountOptions(const Handshake& handshake) {
  size_t count = 1 + handshake.edits.size();
  for (const bool is_set :
       {handshake.limit != kDefaultHeadLimit, handshake.piece != 0,
        handshake.tail != 0, handshake.stop.has_value(), handshake.is_joined}) {
    count += is_set ? 1 : 0;
  }
  if (!handshake.deflate) return count;
  const auto [server, client] = *handshake.deflate;
  return count + 1 + server.no_context_takeover + client.no_context_takeover +
         (server.bits != 0) + (client.bits != 0);
}

size_t CountOptions(const WireFrame& frame) {
  size_t count = frame.rsv;
  for (const bool is_set :
       {!frame.fin, frame.key.has_value(), frame.key && frame.key != Key{},
        frame.unmasked, frame.length.has_value(),
        frame.form != LengthForm::k7Bit,
        frame.opcode == Opcode::kContinuation}) {
    count += is_set ? 1 : 0;
  }
  return count;
}

uint64_t CountOddBytes(const Data& data) {
  uint64_t count = 0;
  for (const Data::Run& run : data.runs()) {
    const auto plain =
        std::count(run.bytes.begin(), run.bytes.end(), kPlainByte);
    count += (run.bytes.size() - static_cast<size_t>(plain)) * run.count;
  }
  return count;
}

// Equal reads in a row become one step.
void AddSizedRead(std::vector<Step>& steps, uint64_t size) {
  Read* last = steps.empty() ? nullptr : std::get_if<Read>(&steps.back());
  if (last && last->size == size && size > 0) {
    ++last->count;
  } else {
    steps.emplace_back(Read{size});
  }
}

// These two take the steps of one connection.
std::vector<Step> WithPlacedCuts(const std::vector<Step>& lifted, Role role) {
  std::vector<Step> drafted;
  auto waiting = lifted.begin();
  uint64_t start = 0;  // Of the latest step that the draft has on the wire.
  uint64_t end = 0;
  uint64_t offset = 0;
  uint64_t on_wire = 0;
  const auto cut_after = [&](uint64_t size) {
    for (offset += size; end < offset; ++waiting) {
      if (!IsOnWire(*waiting)) continue;
      start = std::exchange(end, end + WireSize(*waiting, role));
      drafted.push_back(*waiting);
    }
    drafted.emplace_back(offset == end ? Read{} : Read{offset - start});
  };
  for (const Step& step : lifted) {
    on_wire += WireSize(step, role);
    if (const auto* read = std::get_if<Read>(&step)) {
      for (uint64_t i = 0; i < read->count; ++i) {
        cut_after(read->size.value_or(on_wire - offset));
      }
    } else if (!IsOnWire(step)) {
      drafted.push_back(step);
    }
  }
  return drafted;
}

std::vector<Step> WithSizedReads(const std::vector<Step>& steps,
                                 const Settings& settings) {
  std::vector<Step> sized;
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t offset = 0;
  for (const Step& step : steps) {
    const auto* cut = std::get_if<Read>(&step);
    if (!cut) {
      if (IsOnWire(step)) {
        start = std::exchange(end, end + WireSize(step, settings.role));
      }
      sized.push_back(step);
      continue;
    }
    const uint64_t next =
        cut->size ? std::clamp(start + *cut->size, offset, end) : end;
    if (next == end) {
      sized.emplace_back(Read{});
    } else {
      AddSizedRead(sized, next - offset);
    }
    offset = next;
  }
  if (offset < end && Plays(settings.target, Read{})) {
    sized.emplace_back(Read{});
  }
  return sized;
}

}  // namespace

Draft Draft::Of(const Scenario& scenario) {
  Scenario lifted = Lift(scenario);
  if (!Plays(lifted.settings.target, Read{})) {
    return {lifted.settings, std::move(lifted.steps)};
  }
  return {lifted.settings,
          ChangeEachStrand(lifted.steps, [&](const std::vector<Step>& own) {
            return WithPlacedCuts(own, lifted.settings.role);
          })};
}

Scenario Draft::ToScenario() const {
  Scenario scenario{settings,
                    ChangeEachStrand(steps, [&](const std::vector<Step>& own) {
                      return WithSizedReads(own, settings);
                    })};
  Aim(scenario, settings.target);
  return scenario;
}

Draft::Weight Draft::Weigh() const {
  uint64_t bytes = 0;
  size_t options = CountSetAside(settings);
  uint64_t odd_bytes = 0;
  // Halved, so that no sum of two saturates and hides a step down.
  uint64_t numbers =
      settings.limit / 2 + settings.room.value_or(0) / 2 + settings.alignment;
  if (settings.handshake) {
    bytes += settings.handshake->DataSize();
    options += CountOptions(*settings.handshake);
  }
  // A compressed message weighs what its blocks do. One that cannot be written
  // as blocks reads so badly that no saving makes up for it.
  size_t unreadable = 0;
  std::vector<bool> is_described(steps.size());
  for (const CompressedSteps& message : settings.handshake
                                            ? FindCompressed(steps)
                                            : std::vector<CompressedSteps>()) {
    const std::optional<deflate::Blocks> blocks =
        deflate::Decode(message.payload);
    unreadable += blocks ? 0U : 1U;
    if (!blocks) continue;
    for (const size_t index : message.frames) is_described[index] = true;
    for (const deflate::Block& block : *blocks) {
      bytes += 1;
      options += block.is_final + (block.type != deflate::BlockType::kFixed) +
                 static_cast<size_t>(std::popcount(block.style));
      for (const auto& [literals, length, distance, count] : block.tokens) {
        bytes += literals.size() + (length != 0 ? 2 : 0);
        odd_bytes += CountOddBytes(Data(literals));
        numbers = SaturatingAdd(numbers, length * count + distance);
      }
    }
  }
  for (const Step& step : steps) {
    if (is_described[static_cast<size_t>(&step - steps.data())]) {
      bytes += 2;
    } else if (const Data* data = DataOf(step)) {
      // A frame reads better than the few bytes saved by cutting its header.
      const bool is_raw = std::holds_alternative<WireBytes>(step);
      bytes += data->size() + (is_raw ? kLongestHeader : 2);
      odd_bytes += CountOddBytes(*data);
    }
    if (const auto* frame = std::get_if<WireFrame>(&step)) {
      options += CountOptions(*frame);
      numbers = SaturatingAdd(numbers, frame->length.value_or(0));
    } else if (const auto* send = std::get_if<Send>(&step)) {
      bytes += send->code ? 2U : 0U;
      options += (send->fin ? 0U : 1U) + (send->code.value_or(1000) != 1000);
    } else if (const auto* pass = std::get_if<Pass>(&step)) {
      options += pass->read.size ? 1U : 0U;
    } else if (const auto* block = std::get_if<Block>(&step)) {
      options += block->room ? 1U : 0U;
      numbers = SaturatingAdd(numbers, block->room.value_or(0));
    } else if (const auto* to = std::get_if<Switch>(&step)) {
      numbers = SaturatingAdd(numbers, to->connection);
    } else if (const auto* on = std::get_if<OnMessage>(&step)) {
      numbers = SaturatingAdd(numbers, on->skipped);
    }
  }
  return {unreadable, bytes, steps.size(), options, odd_bytes, numbers};
}

void Draft::Splice(size_t index, uint64_t start, uint64_t size,
                   const Data& with) {
  const auto header_size = [&] {
    return WireSize(steps[index], settings.role) - DataOf(steps[index])->size();
  };
  const bool is_on_wire = IsOnWire(steps[index]);
  const uint64_t old_header = is_on_wire ? header_size() : 0;
  Data& data = *DataOf(steps[index]);
  Data spliced = data.Slice(0, start);
  spliced.Add(with);
  spliced.Add(data.Slice(start + size));
  data = spliced;
  if (!is_on_wire) return;

  for (size_t i = index + 1; i < steps.size() && !IsOnWire(steps[i]); ++i) {
    auto* cut = std::get_if<Read>(&steps[i]);
    if (!cut || !cut->size || *cut->size < old_header) continue;
    uint64_t place = *cut->size - old_header;
    place = place >= start + size ? place - size + with.size()
                                  : std::min(place, start + with.size());
    cut->size = header_size() + place;
  }
}

}  // namespace wsfuzz
