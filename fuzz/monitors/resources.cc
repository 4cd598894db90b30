#include "fuzz/monitors/resources.h"

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/library/clause.h"

namespace wsfuzz {
namespace {

// A buffer that doubles holds three times its contents while it moves, and a
// message may be in two such buffers and be copied out of them.
constexpr uint64_t kMemoryMultiple = 8;
constexpr uint64_t kMemoryConstant = 1 << 20;
// Bookkeeping for each piece that has to be held.
constexpr uint64_t kAllowancePerPiece = 64;
// More than any run can reach, and too little to overflow.
constexpr uint64_t kBoundless = uint64_t{1} << 40;

// A thread's whole stack under musl.
constexpr uint64_t kMostStackGrowth = 128 << 10;

// Less work than this harms nobody, however it grows.
constexpr uint64_t kHarmlessWork = 1 << 24;
constexpr uint64_t kHarmlessWorkPerByte = 32;

constexpr uint64_t Above(uint64_t a, uint64_t b) { return a - std::min(a, b); }

struct ReceivedSizes {
  uint64_t message = 0;  // The largest, as its headers declare it.
  uint64_t frames = 0;
  uint64_t fragments = 0;  // The most that are not empty, in one message.
};

ReceivedSizes SizesReceived(const Script& script) {
  ReceivedSizes most;
  uint64_t message = 0;
  uint64_t fragments = 0;
  for (ByteCursor wire(script.wire); !wire.empty(); ++most.frames) {
    const Header header = TakeFrame(wire).header;
    if (IsControl(header.opcode)) continue;
    message = SaturatingAdd(message, header.length);
    fragments += header.length > 0 ? 1 : 0;
    most.message = std::max(most.message, message);
    most.fragments = std::max(most.fragments, fragments);
    if (header.fin) message = fragments = 0;
  }
  return most;
}

// While an outgoing message is unfinished, all other output may wait for it.
uint64_t UnsentOutput(const Script& script, uint64_t frames_received) {
  uint64_t largest = 0;
  uint64_t all = script.wire.size() + kAllowancePerPiece * frames_received;
  bool has_fragments = false;
  for (const Call& call : script.calls) {
    const auto* send = std::get_if<SendCall>(&call.action);
    if (!send) continue;
    largest = std::max<uint64_t>(largest, send->data.size());
    all += kAllowancePerPiece + send->data.size();
    has_fragments |= !send->fin;
  }
  return has_fragments ? all : largest;
}

Growth MemoryGrowth(const CostSample& small, const CostSample& medium,
                    const CostSample& large) {
  // A bound this high, as from a limit that cannot be lowered, is out of reach.
  if (small.allowance > kMemoryConstant + kMemoryMultiple * small.bytes) {
    return Growth::kUnseen;
  }
  const auto outgrows = [](const CostSample& from, const CostSample& to) {
    return Above(to.cost.heap, from.cost.heap) >
           kMemoryMultiple * Above(to.allowance, from.allowance);
  };
  if (!outgrows(medium, large)) return Growth::kLawful;
  return outgrows(small, medium) &&
                 Above(large.cost.heap, medium.cost.heap) >
                     kMemoryMultiple * large.allowance + kMemoryConstant
             ? Growth::kExcessive
             : Growth::kSuspect;
}

Growth StackGrowth(const CostSample& small, const CostSample& medium,
                   const CostSample& large) {
  const auto grows = [](const CostSample& from, const CostSample& to) {
    return Above(to.cost.stack, from.cost.stack) >= to.repeats - from.repeats;
  };
  if (!grows(medium, large)) return Growth::kLawful;
  return grows(small, medium) &&
                 large.cost.stack - small.cost.stack > kMostStackGrowth
             ? Growth::kExcessive
             : Growth::kSuspect;
}

// From sample to sample, linear work grows by 4 and quadratic work by 16.
Growth WorkGrowth(const CostSample& small, const CostSample& medium,
                  const CostSample& large) {
  const uint64_t least = small.cost.work();
  const uint64_t middle = medium.cost.work();
  const uint64_t most = large.cost.work();
  if (most > std::max(kHarmlessWork, kHarmlessWorkPerByte * large.bytes) &&
      most > 8 * middle && middle > 6 * least) {
    return Growth::kExcessive;
  }
  // Differences leave out what the rest of the script costs.
  if (2 * Above(most, middle) > 9 * Above(middle, least) + large.repeats) {
    return Growth::kSuspect;
  }
  return most > least ? Growth::kLawful : Growth::kUnseen;
}

}  // namespace

uint64_t TightestLimit(const Profile& profile, const Script& script) {
  // Some count control frames too, or refuse the limit itself.
  const uint64_t enough = SaturatingAdd(
      std::max<uint64_t>(SizesReceived(script).message, kLongestControlPayload),
      kLongestControlPayload + 1);
  return profile.NearestLimit(std::min(script.settings.limit, enough));
}

uint64_t MemoryAllowance(const Profile& profile, const Script& script) {
  const ReceivedSizes received = SizesReceived(script);
  uint64_t message = script.settings.limit;
  if (!profile.Has(Capability::kLimit)) {
    message = received.message;
  } else if (profile.limit_counting.per_frame) {
    message = std::max(message, received.message);
  }
  message = std::min(message, kBoundless);
  size_t largest_read = 0;
  for (const Reads& reads : script.reads) {
    largest_read = std::max(largest_read, reads.size);
  }
  return message + kAllowancePerPiece * std::min(received.fragments, message) +
         largest_read + UnsentOutput(script, received.frames);
}

Growth JudgeGrowth(Id id, std::span<const CostSample, 3> samples) {
  const auto judge = id == Id::kR01   ? MemoryGrowth
                     : id == Id::kR02 ? StackGrowth
                                      : WorkGrowth;
  return judge(samples[0], samples[1], samples[2]);
}

std::string_view GrowthClause(const Repetition& repetition) {
  using library::kClause;
  // In the order of the kinds. The three properties list the same clauses.
  constexpr library::Clause kClauses[] = {
      kClause<Id::kR01, "grows with the number of frames">,
      kClause<Id::kR01, "grows with the size of a frame">,
      kClause<Id::kR01, "grows with the number of sends">,
      kClause<Id::kR01, "grows with the size of a send">};
  return kClauses[static_cast<size_t>(repetition.kind)].text;
}

Violation GrowthViolation(Id id, const Script& script,
                          const Repetition& repetition, Delivery delivery,
                          std::span<const CostSample, 3> samples) {
  const auto amount = [&](const Cost& cost) {
    if (id == Id::kR01) return Cat(cost.heap, " bytes of heap");
    if (id == Id::kR02) return Cat(cost.stack, " bytes of stack");
    return Cat(cost.comparisons, " comparisons and ", cost.bytes_moved,
               " bytes moved");
  };
  const auto at = [&](const CostSample& sample) {
    return Cat(amount(sample.cost), " for ",
               repetition.Describe(sample.repeats));
  };
  const std::string cuts =
      !repetition.is_received() ? ""
      : delivery == Delivery::kAtOnce
          ? ", in one read"
          : Cat(", in reads of ", Count(repetition.unit.size(), "byte"));
  const std::string expected =
      id == Id::kR01   ? Cat("growth within ", kMemoryMultiple, " times the ",
                             samples[2].allowance,
                             " bytes of the limit, the largest read and the "
                               "unsent output, plus ",
                             kMemoryConstant >> 20, " MiB")
      : id == Id::kR02 ? "the same depth for any input"
                       : Cat("about ", kSampleRatio, " times the work for ",
                             kSampleRatio, " times the input");
  return {id, repetition.Start(script), Cat(GrowthClause(repetition)), expected,
          Cat(at(samples[1]), ", and ", at(samples[2]), cuts)};
}

void JudgeSentData(const Profile& profile, const Side& side, Verdict& verdict) {
  const auto& [script, trace] = side;
  for (size_t i = 0; i < script.calls.size(); ++i) {
    const auto* send = std::get_if<SendCall>(&script.calls[i].action);
    if (send && !send->data.empty() &&
        trace.Find(Event::kSent, {script.calls[i].offset, i + 1})) {
      verdict.CountExercised(Id::kR04);
    }
  }
  if (!trace.changed_data) return;
  AddResourceViolation(
      profile,
      {Id::kR04, *trace.changed_data,
       Cat(library::kClause<Id::kR04, "buffer changed">.text),
       "the data of the call as it was", "other bytes in its place"},
      verdict);
}

bool HasGraveViolation(const Verdict& verdict) {
  return !verdict.clean() &&
         verdict.violations()[0].level != RequirementLevel::kStrict;
}

void AddResourceViolation(const Profile& profile, Violation violation,
                          Verdict& verdict) {
  if (HasGraveViolation(verdict)) return;
  if (!profile.is_exact) violation.level = RequirementLevel::kStrict;
  verdict.AddIndependent(std::move(violation));
}

}  // namespace wsfuzz
