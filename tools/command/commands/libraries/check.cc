#include <algorithm>

#include "tools/command/commands/libraries/commands.h"
#include "tools/command/commands/libraries/conformance.h"
#include "tools/command/subject/checkout.h"
#include "tools/command/subject/unmatched_waivers.h"
#include "tools/command/support/console.h"
#include "tools/command/support/json.h"

namespace wsfuzz {
namespace {

const Waiver* WaiverOf(const Conformance& conformance, const Symptom& symptom) {
  return symptom.is_waived ? conformance.abilities.waivers.Find(
                                 symptom.signature, symptom.ground)
                           : nullptr;
}

UnmatchedWaivers UnmatchedIn(const Conformance& conformance) {
  std::vector<Symptom> shown;
  shown.reserve(conformance.deviations.size());
  for (const auto& [signature, deviation] : conformance.deviations) {
    shown.push_back(deviation.symptom);
  }
  return {conformance.abilities.waivers, shown};
}

std::string VerdictInWords(const Conformance& conformance, size_t property) {
  const PropertyVerdict verdict = conformance.VerdictOn(property);
  switch (verdict) {
    case PropertyVerdict::kBroken:
      return "BROKEN";
    case PropertyVerdict::kDeviates:
      return Cat(Name(verdict), ": from the strict reading only");
    case PropertyVerdict::kNotChecked:
      return Cat(Name(verdict), ": ",
                 conformance.abilities.property_lacks[property]);
    default:
      return Cat(Name(verdict));
  }
}

std::string DeviationAsText(const Conformance& conformance,
                            const Deviation& deviation,
                            const Subject& subject) {
  const Symptom& symptom = deviation.symptom;
  if (const Waiver* waiver = WaiverOf(conformance, symptom)) {
    return Cat("Waived: ", symptom.signature, ": ", Printable(waiver->reason),
               "\n\n");
  }
  return Cat("Finding (", Count(deviation.scenarios, "scenario"),
             "): ", symptom.explanation, "  Signature: ", symptom.signature,
             "\n  Show it:   ", CommandName(), " replay", subject.Flags(),
             " --target ", Name(deviation.target), " ",
             ShellPath(deviation.seed), "\n\n");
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
    if (deviation.symptom.Counts(strict)) ++count;
  }
  return count;
}

std::string ConformanceAsText(const Conformance& conformance,
                              const Subject& subject) {
  std::vector<Row> rows = {{"ID", "Property", "Exercised", "Verdict"}};
  for (size_t i = 0; i < kPropertyCount; ++i) {
    rows.push_back({Cat(kProperties[i].id), Cat(kProperties[i].name),
                    Grouped(conformance.exercised[i]),
                    VerdictInWords(conformance, i)});
  }
  std::string text = Cat(Table("llrl", rows), "\n");
  for (const auto& [signature, deviation] : conformance.deviations) {
    text += DeviationAsText(conformance, deviation, subject);
  }
  text += UnmatchedIn(conformance).AsText();
  const size_t failing = CountFailing(conformance, subject.strict);
  if (CountFailing(conformance, /*strict=*/true) > failing) {
    text += "What breaks only the strict reading fails with --strict.\n";
  }
  if (conformance.stopped_at_hang) text += "Stopped at the first hang. ";
  return text + Cat("Played ", Count(conformance.scenarios, "scenario"), " on ",
                    subject.Describe(),
                    ".\nProperties: ", VerdictCounts(conformance), ".\n",
                    failing == 0
                        ? "Passed"
                        : Cat("Failed, with ", Count(failing, "finding")),
                    ".\n");
}

Json ConformanceAsJson(const Conformance& conformance, const Subject& subject) {
  Json json = {{"impl", subject.implementation},
               {"name", conformance.abilities.name},
               {"passed", CountFailing(conformance, subject.strict) == 0},
               {"scenarios", conformance.scenarios},
               {"stopped_at_hang", conformance.stopped_at_hang},
               {"not_checked", Json::object()},
               {"findings", Json::array()},
               {"unmatched_waivers", UnmatchedIn(conformance).AsJson()}};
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
    const Symptom& symptom = deviation.symptom;
    json["findings"].push_back({{"id", symptom.id},
                                {"signature", signature},
                                {"ground", Name(symptom.ground)},
                                {"waived", symptom.is_waived},
                                {"fails", symptom.Counts(subject.strict)},
                                {"target", Name(deviation.target)},
                                {"detail", symptom.detail},
                                {"reproducer", deviation.seed.string()},
                                {"scenarios", deviation.scenarios}});
    if (const Waiver* waiver = WaiverOf(conformance, symptom)) {
      json["findings"].back()["reason"] = waiver->reason;
    }
  }
  return json;
}

}  // namespace

ExitOr CheckCommand(const CheckOptions& options) {
  const Subject& subject = options.subject;
  ASSIGN_OR_RETURN(const Programs programs, BuildSubject(subject));
  Player player(programs);
  ASSIGN_OR_RETURN(const Conformance conformance,
                   PlaySeeds(player, options.targets));
  Print(options.json ? JsonLine(ConformanceAsJson(conformance, subject))
                     : ConformanceAsText(conformance, subject));
  return CountFailing(conformance, subject.strict) > 0 ? Exit::kFinding
                                                       : Exit::kClean;
}

}  // namespace wsfuzz
