#include "fuzz/scenario/bulk.h"

#include <utility>

#include "fuzz/protocol/deflate_blocks.h"
#include "fuzz/scenario/engine_form.h"

namespace wsfuzz {
namespace {

uint64_t CountPieces(const Script& script) {
  uint64_t pieces = 0;
  for (const Reads& reads : script.reads) pieces += reads.count;
  for (ByteCursor wire(script.wire); !wire.empty(); ++pieces) TakeFrame(wire);
  return pieces;
}

}  // namespace

bool IsHeavy(const Script& script) {
  uint64_t bytes = script.wire.size();
  for (const Call& call : script.calls) {
    const auto* send = std::get_if<SendCall>(&call.action);
    bytes += send ? send->data.size() : 0;
  }
  // Most scripts are too short to be worth counting.
  return bytes > kEngineFormBound / (2 * kBytesPerPiece) &&
         bytes + kBytesPerPiece * CountPieces(script) > kEngineFormBound;
}

void BoundInflation(Script& script, uint64_t most) {
  constexpr uint64_t kBestRatio = 1032;
  constexpr uint64_t kBytesPastLimit = 16;  // For one within it.
  if (script.wire.size() <= most / kBestRatio) return;
  size_t start = 0;
  std::optional<Bytes> payload;
  const auto fits = [&] {
    const uint64_t size = deflate::InflatedSize(
        deflate::ParseBlocks(*std::exchange(payload, std::nullopt)).blocks);
    const uint64_t within = std::min(size, script.settings.limit);
    const uint64_t cost = within + (size - within) / kBytesPastLimit;
    return std::exchange(most, most - std::min(cost, most)) >= cost;
  };
  size_t offset = 0;
  for (ByteCursor wire(script.wire); !wire.empty();) {
    const auto [header, masked, is_whole] = TakeFrame(wire);
    if (!payload && (header.rsv & kRsv1) != 0) {
      start = offset;
      payload.emplace();
    }
    offset += header.size() + masked.size();
    if (!payload) continue;
    const bool is_data = !IsControl(header.opcode);
    if (is_data) AppendMasked(*payload, masked, header.key);
    if (((is_data && header.fin) || wire.empty()) && !fits()) {
      script.unplayed.push_back({kLaterBytes, "they inflate to too many"});
      return CutShort(script, start);
    }
  }
}

bool FitsEngineForm(const Scenario& scenario) {
  const uint64_t size = ExpandedSize(scenario);
  return size <= kEngineFormBound ||
         (size <= kLargeInputBound &&
          CountPieces(Expand(scenario)) <= kMostLargeInputPieces);
}

}  // namespace wsfuzz
