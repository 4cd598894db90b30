#include <algorithm>

#include "tools/command/commands/libraries/commands.h"
#include "tools/command/commands/libraries/conformance.h"
#include "tools/command/findings/reproducer.h"
#include "tools/command/support/console.h"
#include "tools/command/support/json.h"

namespace wsfuzz {
namespace {

const Waiver* WaiverOf(const Conformance& conformance,
                       const CrashSignature& crash) {
  return crash.is_waived ? conformance.abilities.waivers.Find(
                               crash.signature, crash.level, crash.aliases)
                         : nullptr;
}

std::string DeviationAsText(const Conformance& conformance,
                            const Deviation& deviation,
                            const Implementation& impl) {
  const CrashSignature& crash = deviation.crash;
  if (const Waiver* waiver = WaiverOf(conformance, crash)) {
    return Cat("Waived: ", crash.signature, ": ", Printable(waiver->reason),
               "\n\n");
  }
  return Cat("Finding (", Count(deviation.scenarios, "scenario"),
             "): ", crash.explanation, "  Signature: ", crash.signature,
             "\n  Show it:   ",
             CommandLineOf("replay", impl.Flags(), deviation.seed, {},
                           Cat(" --target ", Name(deviation.target))),
             "\n\n");
}

// Such as "38 held, 1 broken".
std::string VerdictCounts(const Conformance& conformance) {
  std::map<PropertyVerdict, size_t> counts;
  for (size_t i = 0; i < kPropertyCount; ++i) {
    ++counts[conformance.VerdictOn(i)];
  }
  std::string text;
  for (const auto& [verdict, count] : counts) {
    text += Cat(text.empty() ? "" : ", ", count, " ", Name(verdict));
  }
  return text;
}

size_t CountFailing(const Conformance& conformance, bool strict) {
  size_t count = 0;
  for (const auto& [signature, deviation] : conformance.deviations) {
    if (deviation.crash.Counts(strict)) ++count;
  }
  return count;
}

std::string ConformanceAsText(const Conformance& conformance,
                              const Implementation& impl) {
  std::string text =
      PropertyTable(conformance.exercised, conformance.abilities,
                    std::bind_front(&Conformance::VerdictOn, &conformance)) +
      "\n";
  // The MUSTs come first, and what is waived last.
  for (const PropertyVerdict verdict :
       {PropertyVerdict::kBroken, PropertyVerdict::kDeviates,
        PropertyVerdict::kWaived}) {
    for (const auto& [signature, deviation] : conformance.deviations) {
      if (VerdictFrom(deviation.crash) != verdict) continue;
      text += DeviationAsText(conformance, deviation, impl);
    }
  }
  text += conformance.unmatched_waivers.AsText();
  const size_t failing = CountFailing(conformance, impl.strict);
  if (CountFailing(conformance, /*strict=*/true) > failing) {
    text += "What breaks only the strict reading fails with --strict.\n";
  }
  if (conformance.stopped_at_hang) text += "Stopped at the first hang. ";
  if (conformance.stopped_at_exit) text += "Stopped, as the server is gone. ";
  return text + Cat("Played ", Count(conformance.scenarios, "scenario"), " on ",
                    impl.Describe(),
                    ".\nProperties: ", VerdictCounts(conformance), ".\n",
                    failing == 0
                        ? "Passed"
                        : Cat("Failed, with ", Count(failing, "finding")),
                    ".\n");
}

Json ConformanceAsJson(const Conformance& conformance,
                       const Implementation& impl) {
  Json json = {{"impl", impl.name},
               {"name", conformance.abilities.name},
               {"passed", CountFailing(conformance, impl.strict) == 0},
               {"scenarios", conformance.scenarios},
               {"stopped_at_hang", conformance.stopped_at_hang},
               {"stopped_at_exit", conformance.stopped_at_exit},
               {"not_checked", Json::object()},
               {"findings", Json::array()},
               {"unmatched_waivers", conformance.unmatched_waivers.AsJson()}};
  for (size_t i = 0; i < kPropertyCount; ++i) {
    const std::string id = Cat(kProperties[i].id);
    const PropertyVerdict verdict = conformance.VerdictOn(i);
    json["exercised"][id] = conformance.exercised[i];
    json["verdicts"][id] = Name(verdict);
    if (verdict == PropertyVerdict::kNotChecked) {
      json["not_checked"][id] = conformance.abilities.property_lacks[i];
    }
  }
  for (const auto& [signature, deviation] : conformance.deviations) {
    const CrashSignature& crash = deviation.crash;
    json["findings"].push_back(
        CrashAsJson(crash, {{"fails", crash.Counts(impl.strict)},
                            {"target", Name(deviation.target)},
                            {"reproducer", deviation.seed.string()},
                            {"scenarios", deviation.scenarios}}));
    if (const Waiver* waiver = WaiverOf(conformance, crash)) {
      json["findings"].back()["reason"] = waiver->reason;
    }
  }
  return json;
}

}  // namespace

ExitOr CheckCommand(const CheckOptions& options) {
  const Implementation& impl = options.impl;
  ASSIGN_OR_RETURN(const Programs programs, BuildImplementation(impl));
  Player player(programs);
  ASSIGN_OR_RETURN(
      const Conformance conformance,
      PlaySeeds(player, options.targets, options.seeds,
                {impl.socket.limit.value_or(kSuiteLimit), options.output}));
  Print(options.json ? JsonLine(ConformanceAsJson(conformance, impl))
                     : ConformanceAsText(conformance, impl));
  return CountFailing(conformance, impl.strict) > 0 ? Exit::kFinding
                                                    : Exit::kClean;
}

}  // namespace wsfuzz
