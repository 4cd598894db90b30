// The compressed messages among a scenario's steps. A frame holds the bytes
// that go on the wire, so blocks are a view of them, and whatever changes
// frames works on these too.

#ifndef WSFUZZ_FUZZ_SCENARIO_COMPRESSED_H_
#define WSFUZZ_FUZZ_SCENARIO_COMPRESSED_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "fuzz/protocol/inflater.h"
#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

// A text or binary frame with RSV1, and its continuations.
struct CompressedSteps {
  std::vector<size_t> frames;  // Indexes of steps.
  Bytes payload;
  bool is_finished = false;
};

std::vector<CompressedSteps> FindCompressed(std::span<const Step> steps);

// Each fragment but the last keeps its size, as far as the bytes go.
void SetPayload(const CompressedSteps& message, ByteView payload,
                std::span<Step> steps);

// Visits the messages in order, with their inflated bytes, until one has a
// trouble or they come to more than `most` bytes. `visit` may change their
// data.
void ForEachInflated(
    std::span<const Step> steps, uint64_t most,
    const std::function<void(const CompressedSteps&, const deflate::Inflation&,
                             ByteView)>& visit);

// The same messages as plain ones, as far as they can be inflated, with no
// handshake.
Scenario WithoutCompression(Scenario scenario, uint64_t most);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_COMPRESSED_H_
