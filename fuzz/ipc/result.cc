#include "fuzz/ipc/result.h"

#include "fuzz/ipc/serializer.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/lift.h"

namespace wsfuzz {

static auto FieldsOf(NotPlayed& of) { return std::tie(of.step, of.reason); }
static auto FieldsOf(Waiver& of) {
  return std::tie(of.pattern, of.reason, of.place);
}
static auto FieldsOf(Alias& of) { return std::tie(of.kind, of.signature); }
static auto FieldsOf(Violation& of) {
  return std::tie(of.id, of.at, of.clause, of.expected, of.observed, of.level,
                  of.aliases, of.variant);
}
static auto FieldsOf(Result& of) {
  return std::tie(of.violations, of.traces, of.timeline, of.comparison,
                  of.not_played, of.waived, of.exercised, of.name,
                  of.target_lacks, of.property_lacks, of.waivers.entries,
                  of.waivers.warnings);
}

// Only its script travels.
static void TransferWith(Serializer& serializer,
                         std::shared_ptr<const Side>& side) {
  const Bytes written = side ? EncodeEngineForm(Lift(side->script)) : Bytes();
  const ByteView scenario = serializer.Transferred(ByteView(written));
  if (!serializer.in || scenario.empty()) return;
  side = std::make_shared<Side>(
      Side{Expand(DecodeEngineForm(scenario, std::nullopt, UINT64_MAX))});
}

Bytes EncodeResult(Result result) { return Serialize(std::move(result)); }

Result DecodeResult(ByteView bytes) { return Deserialize<Result>(bytes); }

}  // namespace wsfuzz
