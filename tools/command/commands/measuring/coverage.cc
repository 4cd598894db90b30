#include <algorithm>

#include "tools/command/commands/measuring/commands.h"
#include "tools/command/commands/measuring/line_profile.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/support/console.h"
#include "tools/command/support/json.h"

namespace wsfuzz {
namespace {

bool LiesIn(const Path& file, const Path& place) {
  const Path way = weakly_canonical(file).lexically_relative(canonical(place));
  return *way.begin() != "..";
}

Json Counts(const std::string& file, const Json& summary) {
  Json counts = {{"file", file}};
  for (const char* kind : {"lines", "branches"}) {
    counts[kind] = {{"covered", summary[kind]["covered"]},
                    {"count", summary[kind]["count"]}};
  }
  return counts;
}

// A large library has many files that no WebSocket frame can reach.
std::string CountsAsText(const Json& files) {
  std::vector<Row> rows = {
      {"File", "Lines", "Missed", "Reached", "Branches", "Missed", "Reached"}};
  size_t unreached = 0;
  for (const Json& file : files) {
    if (file["lines"]["covered"] == 0 && &file != &files.back()) {
      ++unreached;
      continue;
    }
    Row& row =
        rows.emplace_back(Row{Printable(file["file"].get<std::string>())});
    for (const char* kind : {"lines", "branches"}) {
      const uint64_t count = file[kind]["count"];
      const uint64_t covered = file[kind]["covered"];
      row.insert(row.end(),
                 {Cat(count), Cat(count - covered),
                  count == 0 ? "-" : Cat(100 * covered / count, "%")});
    }
  }
  return Cat(
      Table("lrrrrrr", rows), "\n",
      unreached == 0
          ? ""
          : Cat("The total includes ", Count(unreached, "file"),
                " in which no line was reached. --source narrows it.\n"));
}

// Leaves out each file that lies in none of `places`.
absl::Status Narrow(LineProfile& profile, const std::vector<Path>& places) {
  ASSIGN_OR_RETURN(const Json summary, profile.Summary());
  for (const Json& file : summary["files"]) {
    profile.left_out.push_back(file["filename"]);
  }
  const std::vector<std::string> all = profile.left_out;
  for (const Path& place : places) {
    const auto is_there = [&](const Path& file) {
      return exists(place) && LiesIn(file, place);
    };
    if (std::none_of(all.begin(), all.end(), is_there)) {
      return Error("--source ", Shown(place), ": no measured file lies there");
    }
    std::erase_if(profile.left_out, is_there);
  }
  return absl::OkStatus();
}

}  // namespace

ExitOr CoverageCommand(const CoverageOptions& options) {
  const ScratchFolder scratch;
  ASSIGN_OR_RETURN(LineProfile profile, RecordLines(options, scratch.path()));
  const bool is_core = options.measured.name == "core";
  std::vector<Path> places = options.sources;
  if (is_core && places.empty()) places = {InCheckout("core")};
  if (!places.empty()) RETURN_IF_ERROR(Narrow(profile, places));
  RETURN_IF_ERROR(profile
                      .Ask({"show", "-format=html", "-show-branches=count",
                            "-show-instantiations=false",
                            Cat("-output-dir=", options.output.string())})
                      .status());

  ASSIGN_OR_RETURN(const Json data, profile.Summary());
  const Path base = is_core ? InCheckout(".") : ".";
  Json files = Json::array();
  for (const Json& file : data["files"]) {
    const Path path =
        Path(file["filename"].get<std::string>()).lexically_normal();
    if (exists(path) && last_write_time(path) > last_write_time(profile.code)) {
      Note(Cat(Shown(path), ": warning: it has changed since ",
               Shown(profile.code.filename()), " was built"));
    }
    files.push_back(Counts(LiesIn(path, base) ? relative(path, base) : path,
                           file["summary"]));
  }
  files.push_back(Counts("total", data["totals"]));
  Print(options.json ? JsonLine(files)
                     : Cat(CountsAsText(files), "Line by line: ",
                           Shown(options.output / "index.html"), "\n"));
  return Exit::kClean;
}

}  // namespace wsfuzz
