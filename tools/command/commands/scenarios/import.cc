#include "fuzz/scenario/bulk.h"
#include "fuzz/scenario/compressed.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/text_form.h"
#include "tools/command/commands/scenarios/commands.h"
#include "tools/command/import/archive.h"
#include "tools/command/import/file_kind.h"
#include "tools/command/import/readers.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

bool RecordsTraffic(const FileKind& kind) {
  return kind.format == FileKind::kCapture || kind.format == FileKind::kHar ||
         kind.format == FileKind::kHttpStream;
}

absl::Status NotImportable(const FileKind& kind) {
  std::string_view advice =
      "`import` reads pcap, pcapng, HAR, HTTP upgrade streams and raw frames, "
      "plain, zipped or gzipped";
  if (kind.format == FileKind::kScenario) {
    advice = "`replay` and `convert` read it as it is";
  } else if (kind.format == FileKind::kHexDump) {
    advice = "make bytes of it with `xxd -r`, or a capture with `text2pcap`";
  }
  return Error("this is ", kind.name, ": ", advice,
               ". With --raw it is taken for frames");
}

// An endpoint reads no further than such a frame.
bool BeginsWithInvalidFrame(ByteView wire, Role receiver) {
  const Header header = ParseHeader(wire);
  return wire.size() >= 2 &&
         (header.rsv != 0 || !IsDefined(header.opcode) ||
          header.key.has_value() != (receiver == Role::kServer));
}

class Importer {
 public:
  explicit Importer(const ImportOptions& options) : options_(options) {}

  void Import(const InputFile& file) {
    absl::StatusOr<std::string> contents = file.Read(kLargestImport);
    // A HAR may be named .json, and a stream .log.
    if (file.is_bookkeeping && (options_.raw || !contents.ok() ||
                                !RecordsTraffic(KindOf(*contents)))) {
      return;
    }
    ++files_;
    if (!contents.ok()) return Note(contents.status());
    path_ = file.path;
    // The gzip files within zips share a budget, or they would multiply it.
    if (!file.contents) gzip_budget_ = {};
    const absl::Status status = ImportContents(*std::move(contents));
    if (!status.ok()) Tell(View(status.message()));
    imported_ += status.ok() ? 1U : 0U;
  }

  Exit Finish() const {
    if (invalid_ > 0) {
      Note(Cat("In ", Count(invalid_, "file"),
               " of raw frames the first is invalid, so a ",
               Name(*options_.role), " reads no further. Check --role."));
    }
    Print(Cat("Imported ", imported_, " of ", Count(files_, "file"), " into ",
              Shown(options_.output), has_losses_ ? ", with losses" : "",
              ".\n"));
    return imported_ == files_ && imported_ > 0 && !has_losses_
               ? Exit::kClean
               : Exit::kTrouble;
  }

 private:
  void Tell(std::string_view text) const {
    Note(Cat(Shown(path_), ": ", Printable(text)));
  }

  absl::Status ImportContents(std::string contents) {
    if (options_.raw) return ImportFrames(contents);
    FileKind kind = KindOf(contents);
    if (kind.format == FileKind::kGzip) {
      ASSIGN_OR_RETURN(contents, Gunzip(contents, gzip_budget_));
      kind = KindOf(contents);
    }
    if (kind.format == FileKind::kBytes) return ImportFrames(contents);
    if (!RecordsTraffic(kind)) return NotImportable(kind);
    ASSIGN_OR_RETURN(Traffic traffic, kind.format == FileKind::kCapture
                                          ? ReadCapture(contents)
                                      : kind.format == FileKind::kHar
                                          ? ReadHar(contents)
                                          : ReadHttpStream(contents));
    for (const std::string& remark : traffic.remarks) Tell(remark);
    for (const std::string& loss : traffic.losses) Tell(loss);
    if (traffic.directions.empty()) {
      return Error("this is ", kind.name, " with no WebSocket frame to import");
    }
    has_losses_ |= !traffic.losses.empty();
    bool is_any_written = false;
    for (const Direction& direction : traffic.directions) {
      const absl::Status status = ImportDirection(direction);
      is_any_written |= status.ok();
      if (status.ok()) continue;
      has_losses_ = true;
      Tell(Cat(direction.name, direction.name.empty() ? "" : ": ",
               View(status.message())));
    }
    return is_any_written ? absl::OkStatus() : Error("nothing was imported");
  }

  absl::Status ImportFrames(std::string_view wire) {
    if (!options_.role) {
      return Error(
          "this is no capture, HAR or HTTP stream. If it is raw frames, say "
          "with --role who receives them");
    }
    RETURN_IF_ERROR(CheckSize(wire));
    Scenario scenario{.steps = {WireBytes{Data(AsBytes(wire))}, Read{}}};
    Aim(scenario, ConnectionTarget(*options_.role));
    invalid_ += BeginsWithInvalidFrame(AsBytes(wire), *options_.role) ? 1U : 0U;
    return Write(std::move(scenario), Digest(wire), ".").status();
  }

  absl::Status ImportDirection(const Direction& direction) const {
    const CapturedStream& stream = direction.stream;
    RETURN_IF_ERROR(CheckSize(stream.bytes));
    std::string identity =
        Cat(Digest(stream.bytes), stream.is_closed, stream.incomplete);
    for (const size_t end : stream.read_ends) identity += Cat(" ", end);
    Scenario scenario = ScenarioOf(direction);
    if (options_.no_handshake) {
      ASSIGN_OR_RETURN(scenario, WithoutItsHandshake(std::move(scenario)));
    }
    if (scenario.settings.handshake) {
      identity += WriteTextForm({scenario.settings});
    }
    const std::string origin =
        direction.name.empty() ? "" : Cat(", ", Printable(direction.name));
    std::string comments = Cat(origin, ".\n");
    if (!stream.incomplete.empty()) {
      comments += Cat(kIncompleteLabel, Printable(stream.incomplete), ".\n");
    }
    ASSIGN_OR_RETURN(const Path output,
                     Write(std::move(scenario), Digest(identity), comments));
    Print(Cat(Shown(output), ": ", Count(stream.bytes.size(), "byte"), " in ",
              Count(stream.read_ends.size(), "read"), ", from ", Shown(path_),
              origin, "\n"));
    return absl::OkStatus();
  }

  static absl::StatusOr<Scenario> WithoutItsHandshake(Scenario scenario) {
    if (!scenario.settings.compresses()) {
      scenario.settings.handshake.reset();
      return scenario;
    }
    const Scenario lifted = Lift(scenario);
    Scenario plain = WithoutCompression(lifted, kTextFormBound);
    if (plain.steps.size() == lifted.steps.size()) return plain;
    return Error("its messages do not inflate within ", kTextFormBound >> 20,
                 " MiB, so import it without --no-handshake");
  }

  static absl::Status CheckSize(std::string_view wire) {
    if (wire.size() <= kTextFormBound) return absl::OkStatus();
    return Error("a scenario holds ", kTextFormBound >> 20, " MiB at most");
  }

  // Named by content, so that equal names from two folders cannot collide.
  // `comments` go on from the name of the file that it came from.
  absl::StatusOr<Path> Write(Scenario scenario, std::string_view digest,
                             std::string_view comments) const {
    const bool is_text = options_.form == Form::kText;
    // Frames count their longest header against the bounds, which raw bytes do
    // not.
    if (Scenario lifted = Lift(scenario);
        is_text ? ExpandedSize(lifted) <= kTextFormBound
                : FitsEngineForm(lifted)) {
      scenario = std::move(lifted);
    }
    const Path output = options_.output / Cat(Name(scenario.settings.role), "-",
                                              digest, is_text ? ".ws" : "");
    RETURN_IF_ERROR(WriteScenarioFile(
        output, options_.form, scenario,
        Cat("Imported from ", Shown(path_.filename()), comments)));
    return output;
  }

  const ImportOptions& options_;
  Path path_;  // Of the file at hand.
  UnpackBudget gzip_budget_;
  size_t files_ = 0;
  size_t imported_ = 0;
  size_t invalid_ = 0;
  bool has_losses_ = false;
};

}  // namespace

ExitOr ImportCommand(const ImportOptions& options) {
  Importer importer(options);
  for (const Path& path : options.inputs) {
    for (const InputFile& file : GatherInputs(path, Wanted::kEverything)) {
      importer.Import(file);
    }
  }
  return importer.Finish();
}

}  // namespace wsfuzz
