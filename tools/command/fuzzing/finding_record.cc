#include "tools/command/fuzzing/finding_record.h"

#include <algorithm>
#include <regex>

#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "tools/command/findings/reproducer.h"
#include "tools/command/implementation/adapter_location.h"
#include "tools/command/support/console.h"
#include "tools/command/support/json.h"

namespace wsfuzz {
namespace {

constexpr std::string_view kRecordName = "finding.json";
constexpr std::array<std::string_view, 4> kFindingStatusNames = {
    "new", "known", "flaky", "fixed"};

// Nothing, if it names a target, status or level that there is not.
std::optional<FindingRecord> FindingFromJson(const Json& json) {
  const auto text = [&](const char* key) {
    return json.at(key).get<std::string>();
  };
  const auto target = FindByName<Target>(kTargetNames, text("target"));
  const auto status =
      FindByName<FindingStatus>(kFindingStatusNames, text("status"));
  const auto level = FindByName<RequirementLevel>(kLevelNames, text("ground"));
  if (!target || !status || !level) return std::nullopt;
  return FindingRecord{
      .impl = {text("flags"), text("subject")},
      .crash = {text("id"), text("signature"), text("detail"),
                text("explanation"), *level, json.at("waived")},
      .target = *target,
      .status = *status,
      .is_minimized = json.at("minimized"),
      .was_reported = json.at("reported"),
      .first_seen = text("first_seen"),
      .last_seen = text("last_seen"),
      .original_name = Path(text("original")).filename(),
      .timeline = text("timeline"),
      .depends_on_state = json.value("depends_on_state", false)};
}

// Takes the value of --impl, if any, out of what Implementation::Flags() wrote.
std::string TakeImplementation(std::string& flags) {
  static const std::regex kFlag(R"( --impl ('(.*)'|[^ ]+))");
  std::smatch match;
  if (!std::regex_search(flags, match, kFlag)) return "core";
  std::string name = absl::StrReplaceAll(match[match[2].matched ? 2 : 1].str(),
                                         {{R"('\'')", "'"}});
  flags = match.suffix();
  return name;
}

}  // namespace

bool ImplementationLabel::IsSameImplementation(
    const ImplementationLabel& other) const {
  std::string build = flags;
  std::string other_build = other.flags;
  return flags == other.flags ||
         (IsSameAdapter(TakeImplementation(build),
                        TakeImplementation(other_build)) &&
          build == other_build);
}

std::string ImplementationLabel::name() const {
  std::string rest = flags;
  return TakeImplementation(rest);
}

ImplementationLabel LabelOf(const Implementation& impl) {
  // As it will read once it has been through a file.
  const Json stored = Json::parse(JsonLine(impl.Flags()));
  return {stored.get<std::string>(), impl.Describe()};
}

std::string_view Name(FindingStatus status) {
  return kFindingStatusNames[static_cast<size_t>(status)];
}

std::string FindingRecord::ReplayCommand(const Path& file) const {
  return CommandLineOf("replay", impl.flags, file,
                       depends_on_state ? earlier() : Path());
}

std::string FindingRecord::ScenarioText() const {
  const std::string text = ReadFile(reproducer()).value_or("");
  std::string_view rest = text;
  while (rest.starts_with('#')) TakeLine(rest);
  return Cat(rest);
}

StoredFindings ReadFindings(const CampaignFolder& folder) {
  StoredFindings stored;
  for (const Path& file : FilesBelow(folder.findings())) {
    if (file.filename() != kRecordName) continue;
    auto record = ReadJsonFile(file, FindingFromJson);
    if (record.ok() && *record) {
      stored.records.push_back(**std::move(record));
      stored.records.back().folder = file.parent_path();
    } else {
      Note(record.ok()
               ? InputError(Shown(file), ": no such target, status or ground")
               : record.status());
      stored.damaged.push_back(file.parent_path());
    }
  }
  std::stable_sort(stored.records.begin(), stored.records.end(),
                   [](const FindingRecord& a, const FindingRecord& b) {
                     return a.first_seen < b.first_seen;
                   });
  return stored;
}

absl::Status WriteFinding(const FindingRecord& record) {
  const Json json = CrashAsJson(
      record.crash, {{"status", Name(record.status)},
                     {"target", Name(record.target)},
                     {"flags", record.impl.flags},
                     {"subject", record.impl.description},
                     {"first_seen", record.first_seen},
                     {"last_seen", record.last_seen},
                     {"minimized", record.is_minimized},
                     {"reported", record.was_reported},
                     {"original", record.original_name},
                     {"explanation", record.crash.explanation},
                     {"timeline", record.timeline},
                     {"depends_on_state", record.depends_on_state}});
  return WriteFile(
      record.folder / kRecordName,
      json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
}

std::string TimeStamp() {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::Now(),
                          absl::UTCTimeZone());
}

}  // namespace wsfuzz
