#include "fuzz/scenario/bulk.h"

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

bool FitsEngineForm(const Scenario& scenario) {
  const uint64_t size = ExpandedSize(scenario);
  return size <= kEngineFormBound ||
         (size <= kLargeInputBound &&
          CountPieces(Expand(scenario)) <= kMostLargeInputPieces);
}

}  // namespace wsfuzz
