// A scenario under mutation, and the ways to find a place in it.

#ifndef WSFUZZ_FUZZ_MUTATOR_MUTATION_CONTEXT_H_
#define WSFUZZ_FUZZ_MUTATOR_MUTATION_CONTEXT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>

#include "fuzz/base/random.h"
#include "fuzz/mutator/mix.h"
#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

// The engine's own mutation of bytes, with the signature of LLVMFuzzerMutate.
using ByteMutator = size_t (*)(uint8_t* data, size_t size, size_t max_size);

// One of the two directions in which frames travel: from the peer, or out of
// one side's calls. Most mutations treat both alike.
struct Flow {
  std::optional<Role> sender;  // Unset: from the peer.

  static std::optional<Flow> Of(const Step& step);
  bool operator==(const Flow&) const = default;
};

// A frame or a call, seen as a frame; and back again.
WireFrame FrameOf(const Step& step);
Step StepOf(const WireFrame& frame, Flow flow);

// What the fuzzing process has done and learnt so far.
struct Experience {
  std::span<const uint64_t> learnt_sizes;  // Of the code under test.
  uint64_t mutation_count = 0;
  bool plays_handshake = true;  // False if the code under test has none.
  bool compresses = true;       // Likewise.
  Mix mix;
};

struct MutationContext {
  Scenario& scenario;
  Random& random;
  ByteMutator mutate_bytes = nullptr;
  Experience experience;

  std::vector<Step>& steps() const { return scenario.steps; }
  Target target() const { return scenario.settings.target; }
  const TargetRow& row() const { return RowOf(target()); }

  // The index of a random step for which `wanted` holds.
  template <typename Predicate>
  std::optional<size_t> AnyStep(Predicate wanted) const {
    std::optional<size_t> chosen;
    size_t seen = 0;
    for (size_t i = 0; i < steps().size(); ++i) {
      if (wanted(steps()[i]) && random.OneIn(++seen)) chosen = i;
    }
    return chosen;
  }
  std::optional<size_t> AnyFrameOrCall() const;
  Flow AnyFlow() const;

  // A place to insert a step, seldom one that the connection does not reach.
  size_t AnyGap() const;
  void Insert(size_t gap, Step step) const;
  // The type of the message that `flow` is in the middle of at `gap`.
  std::optional<Opcode> OpenMessage(size_t gap, Flow flow) const;
  // How many bytes a step puts on the wire; how many lie unread at `gap`.
  uint64_t WireSize(const Step& step) const;
  uint64_t Unread(size_t gap) const;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MUTATOR_MUTATION_CONTEXT_H_
