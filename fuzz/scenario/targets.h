// The table of fuzz targets.

#ifndef WSFUZZ_FUZZ_SCENARIO_TARGETS_H_
#define WSFUZZ_FUZZ_SCENARIO_TARGETS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "fuzz/protocol/capability.h"

namespace wsfuzz {

// The values of these two are part of the engine form, so a new one goes last.
enum class Role : uint8_t { kServer, kClient };
enum class Target : uint8_t {
  kServer,
  kClient,
  kPair,
  kDecoder,
  kEncoder,
  kUtf8,
  kMask,
  kEnd
};

enum class StepKind : uint8_t {
  kBytes,
  kFrame,
  kRead,
  kSend,
  kTransport,
  kPass
};
// What the mutator makes fresh steps of.
enum class Generator : uint8_t { kFrames, kText, kBinary };
// How a scenario is played and judged (harness/examiners.cc).
enum class Examiner : uint8_t {
  kConnection,
  kPair,
  kDecoder,
  kEncoder,
  kUtf8,
  kMask
};
// The settings that only some targets heed.
enum class Setting : uint8_t { kRole, kLimit, kRoom, kKeys, kHandshake };

struct TargetRow {
  std::string_view name;
  Examiner examiner;
  Generator generator;
  Target seed_group;  // The targets of one group share their seeds.
  uint64_t weight;    // Its share of a campaign's time.
  Role role;          // Unless it heeds the scenario's.
  Capabilities needs;
  EnumSet<StepKind> steps;
  EnumSet<Setting> settings;

  constexpr bool has_connection() const {
    return examiner == Examiner::kConnection || examiner == Examiner::kPair;
  }
};

inline constexpr EnumSet<StepKind> kConnectionSteps = {
    StepKind::kBytes, StepKind::kFrame, StepKind::kRead, StepKind::kSend,
    StepKind::kTransport};

// clang-format off
inline constexpr TargetRow kTargets[] = {
    {"server", Examiner::kConnection, Generator::kFrames, Target::kServer, 8,
     Role::kServer, {Capability::kServer}, kConnectionSteps,
     {Setting::kLimit, Setting::kRoom, Setting::kHandshake}},
    {"client", Examiner::kConnection, Generator::kFrames, Target::kServer, 6,
     Role::kClient, {Capability::kClient}, kConnectionSteps,
     {Setting::kLimit, Setting::kRoom, Setting::kKeys, Setting::kHandshake}},
    {"pair", Examiner::kPair, Generator::kFrames, Target::kPair, 2,
     Role::kServer,
     {Capability::kServer, Capability::kClient, Capability::kTakesCalls},
     {StepKind::kSend, StepKind::kPass},
     {Setting::kLimit, Setting::kRoom, Setting::kKeys}},
    {"decoder", Examiner::kDecoder, Generator::kFrames, Target::kServer, 2,
     Role::kServer, {Capability::kDecoder},
     {StepKind::kBytes, StepKind::kFrame, StepKind::kRead}, {Setting::kRole}},
    {"encoder", Examiner::kEncoder, Generator::kFrames, Target::kEncoder, 1,
     Role::kServer, {Capability::kEncoder},
     {StepKind::kFrame}, {Setting::kRole, Setting::kRoom}},
    {"utf8", Examiner::kUtf8, Generator::kText, Target::kUtf8, 2,
     Role::kServer, {Capability::kKernels},
     {StepKind::kBytes, StepKind::kRead}, {Setting::kKeys}},
    {"mask", Examiner::kMask, Generator::kBinary, Target::kMask, 1,
     Role::kServer, {Capability::kKernels},
     {StepKind::kBytes, StepKind::kRead}, {Setting::kKeys}}};
// clang-format on
static_assert(std::size(kTargets) == static_cast<size_t>(Target::kEnd),
              "each target needs a row");

constexpr const TargetRow& RowOf(Target target) {
  return kTargets[static_cast<size_t>(target)];
}

constexpr std::string_view Name(Target target) { return RowOf(target).name; }

constexpr bool SharesSeeds(Target a, Target b) {
  return RowOf(a).seed_group == RowOf(b).seed_group;
}

inline constexpr auto kAllTargets = [] {
  std::array<Target, std::size(kTargets)> all{};
  for (size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Target>(i);
  return all;
}();

inline constexpr auto kTargetNames = [] {
  std::array<std::string_view, std::size(kTargets)> names;
  for (size_t i = 0; i < names.size(); ++i) names[i] = kTargets[i].name;
  return names;
}();

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_TARGETS_H_
