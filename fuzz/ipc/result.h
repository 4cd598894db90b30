// What passes between the command and the player, its child process.
//
// A request is a RequestKind byte and a scenario in engine form, without that
// form's bound on expansion. The answer is an encoded Result. Each travels as a
// packet: eight bytes of size, big-endian, and the body.

#ifndef WSFUZZ_FUZZ_IPC_RESULT_H_
#define WSFUZZ_FUZZ_IPC_RESULT_H_

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "fuzz/monitors/verdict.h"
#include "fuzz/monitors/waivers.h"
#include "fuzz/scenario/settings.h"
#include "fuzz/trace/trace.h"

namespace wsfuzz {

inline constexpr int kPacketSizeWidth = 8;

// kAbilities ignores its scenario, and gives only `name` and what follows it.
// kOwnRun shows whether a library survives the scenario with no variant played.
// For an exact endpoint it is kVerdict.
enum class RequestKind : uint8_t { kVerdict, kEverything, kAbilities, kOwnRun };

struct NotPlayed {
  std::string step;  // In text form.
  std::string reason;
};

struct Result {
  // The first is the finding. A library's are independent of one another: those
  // in WSFUZZ_KNOWN come last, and otherwise the MUSTs first.
  std::vector<Violation> violations;
  // These four only for kEverything.
  std::vector<Trace> traces;  // The records of the run that shows the finding.
  std::string timeline;
  std::string comparison;
  std::vector<NotPlayed> not_played;

  std::vector<Violation> waived;
  Verdict::Counts exercised{};

  std::string name;
  // Why each cannot be played, or is not checked. Empty where it can.
  std::array<std::string, kTargetNames.size()> target_lacks;
  std::array<std::string, kPropertyCount> property_lacks;
  // Those built into the adapter, then those of WSFUZZ_WAIVERS.
  Waivers waivers;
};

Bytes EncodeResult(Result result);
Result DecodeResult(ByteView bytes);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_IPC_RESULT_H_
