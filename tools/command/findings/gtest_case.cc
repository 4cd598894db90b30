#include "tools/command/findings/gtest_case.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/script.h"
#include "fuzz/scenario/text_form.h"
#include "tools/command/findings/gtest_drivers.h"

namespace wsfuzz {
namespace {

absl::StatusOr<std::vector<Trace>> RightTraces(const Scenario& scenario,
                                               Player& reference) {
  ASSIGN_OR_RETURN(Examination examination,
                   reference.Examine(scenario, RequestKind::kEverything));
  if (examination.crash) {
    return Error(
        "--gtest takes the right outcome from the model, or else from "
        "the core, and that shows ",
        examination.crash->signature);
  }
  return std::move(examination.result.traces);
}

// A C++ expression for `words`, followed by `bytes` in hex.
std::string HexExpression(ByteView bytes, std::string_view words = "") {
  std::string expression = Cat("\"", words);
  const Data folded = Fold(bytes);
  for (const Data::Run& run : folded.runs()) {
    expression += run.count == 1 ? Hex(run.bytes)
                                 : Cat("\" + Times(\"", Hex(run.bytes), "\", ",
                                       run.count, ") + \"");
  }
  return absl::StrReplaceAll(expression + '"',
                             {{" + \"\"", ""}, {"\"\" + ", ""}});
}

std::string OpcodeExpression(Opcode opcode) {
  std::string name =
      opcode == Opcode::kContinuation ? "continuation" : Name(opcode);
  name[0] = absl::ascii_toupper(static_cast<unsigned char>(name[0]));
  return "Opcode::k" + name;
}

std::string LogEntry(const Trace& trace, const Record& record) {
  const ByteView data = trace.DataOf(record);
  const std::string now = Describe(record.at) + ": ";
  const std::string event = Cat(now, Name(record.event));
  switch (record.event) {
    case Event::kRefused:
    case Event::kFrameEnd:
      return HexExpression({}, event);
    case Event::kState:
      return HexExpression({}, Cat(event, " ", Name(record.state)));
    case Event::kFail:
      return HexExpression({}, Cat(event, " ", record.code, " ",
                                   record.rule ? Name(*record.rule) : ""));
    case Event::kClose:
      return HexExpression(data, Cat(event, " ", record.code, " "));
    case Event::kHeader: {
      const Header header = ParseHeader(data);
      return HexExpression(
          {}, Cat(now, "opcode ", static_cast<int>(header.opcode),
                  header.fin ? "" : " more", " length ", header.length,
                  header.key ? " key " + Hex(*header.key) : ""));
    }
    default:
      return HexExpression(data, event + ' ');
  }
}

std::string LogEntries(const Trace& trace) {
  std::string entries;
  for (const Record& record : trace.records()) {
    entries += Cat("    ", LogEntry(trace, record), ",\n");
  }
  return entries;
}

std::string AssertLog(std::string_view who, const Trace& trace) {
  return Cat("ASSERT_EQ(", who, ".log, (Log{\n", LogEntries(trace), "}));\n");
}

std::string CallStatement(std::string_view who, const Action& action) {
  if (std::holds_alternative<EndOfTransport>(action)) {
    return Cat(who, ".EndTransport();\n");
  }
  const auto& call = std::get<SendCall>(action);
  if (call.opcode == Opcode::kClose) {
    return Cat(who, ".SendClose(",
               call.code ? Cat(*call.code, ", ", HexExpression(call.data)) : "",
               ");\n");
  }
  return Cat(who, ".Send(", OpcodeExpression(call.opcode), ", ",
             HexExpression(call.data), call.fin ? "" : ", Fin::kMore", ");\n");
}

std::string ScriptStatements(std::string_view who, const Script& script) {
  std::string statements;
  size_t offset = 0;
  auto call = script.calls.begin();
  const auto add_due_calls = [&] {
    for (; call != script.calls.end() && call->offset <= offset; ++call) {
      statements += CallStatement(who, call->action);
    }
  };
  for (const Reads& reads : script.reads) {
    add_due_calls();
    const size_t size = reads.size * reads.count;
    statements +=
        Cat(who, ".Receive(",
            HexExpression(ByteView(script.wire).subspan(offset, size)),
            reads.count > 1 ? Cat(", /*size=*/", reads.size) : "", ");\n");
    offset += size;
  }
  add_due_calls();
  return statements;
}

std::string Declaration(std::string_view type, Role role) {
  return Cat(type, " ", Name(role), "(Role::k",
             role == Role::kServer ? "Server" : "Client", ", longest);\n");
}

std::string PairBody(const Scenario& scenario, std::span<const Trace> traces) {
  std::string body = Declaration("Endpoint", Role::kServer) +
                     Declaration("Endpoint", Role::kClient);
  for (const Step& step : scenario.steps) {
    if (const auto* send = std::get_if<Send>(&step)) {
      body += CallStatement(Name(send->side), Expand(*send));
    } else if (const auto* pass = std::get_if<Pass>(&step)) {
      const Read& read = pass->read;
      body +=
          Cat(Name(pass->side), ".ReadFrom(", Name(Peer(pass->side)),
              read.size ? Cat(", ", *read.size, "U, ", read.count, "U") : "",
              ");\n");
    }
  }
  return Cat(body,
             "for (int round = 0; round < 4; ++round) {\n"
             "  server.ReadFrom(client);\n"
             "  client.ReadFrom(server);\n"
             "}\n",
             AssertLog("server", traces[0]), AssertLog("client", traces[1]));
}

// A trace's records leave it out, but say where it lies.
Bytes DecodedPayload(ByteView wire, const Trace& trace) {
  Bytes payload;
  for (const Record& record : trace.records()) {
    if (record.event != Event::kHeader) continue;
    const Header header = ParseHeader(trace.DataOf(record));
    AppendMasked(payload,
                 ByteCursor(wire.subspan(record.at.offset)).Take(header.length),
                 header.key);
  }
  return payload;
}

std::string Utf8Outcome(const Record& record) {
  if (record.event == Event::kText) return "valid";
  return record.at.call != 0 ? "unfinished" : Describe(record.at) + ": refused";
}

// For every target that reads.
std::string ReadingBody(const Scenario& scenario,
                        std::span<const Trace> traces) {
  const Script script = Expand(scenario);
  const Role role = scenario.settings.role;
  const Trace& trace = traces[0];
  switch (RowOf(scenario.settings.target).examiner) {
    case Examiner::kPair:
      return PairBody(scenario, traces);
    case Examiner::kDecoder:
      return Cat(
          Declaration("Decoder", role), ScriptStatements(Name(role), script),
          AssertLog(Name(role), trace), "ASSERT_EQ(", Name(role), ".payload, ",
          HexExpression(DecodedPayload(script.wire, trace)), ");\n");
    case Examiner::kUtf8:
      return Cat("Validator validator(longest);\n",
                 ScriptStatements("validator", script),
                 "ASSERT_EQ(validator.outcome(), \"",
                 Utf8Outcome(trace.records()[0]), "\");\n");
    case Examiner::kMask:
      return Cat("Masker masker(longest);\n",
                 ScriptStatements("masker", script),
                 "ASSERT_EQ(masker.masked, ",
                 HexExpression(trace.DataOf(trace.records()[0])),
                 ");\nASSERT_EQ(masker.Undone(), ", HexExpression(script.wire),
                 ");\n");
    case Examiner::kConnection:
    case Examiner::kEncoder:
      break;
  }
  return Declaration("Endpoint", role) + ScriptStatements(Name(role), script) +
         AssertLog(Name(role), trace);
}

// Played alone, a frame gives no record if no encoder can be asked for it, and
// two if the scenario's room is tried first.
absl::StatusOr<std::string> EncoderBody(const Scenario& scenario,
                                        Player& reference) {
  std::string body;
  for (const Step& step : scenario.steps) {
    ASSIGN_OR_RETURN(const std::vector<Trace> traces,
                     RightTraces({scenario.settings, {step}}, reference));
    const auto& frame = std::get<WireFrame>(step);
    Header header = frame.HeaderFor(scenario.settings.role);
    header.form = ShortestForm(header.length);
    const uint64_t fit = header.size() + (frame.length ? 0 : header.length);
    for (const Record& record : traces[0].records()) {
      const bool is_last = &record == &traces[0].records().back();
      body += Cat(
          "EXPECT_EQ(Encode({", OpcodeExpression(header.opcode), ", /*fin=*/",
          header.fin ? "true" : "false", ", /*masked=*/",
          header.key ? Cat("true, Key(\"", Hex(*header.key), "\")")
                     : "false, {}",
          ", ", header.length, "U},\n                 ",
          frame.length ? "" : HexExpression(frame.data.Expand()) + ", ",
          "/*room=*/", is_last ? fit : scenario.settings.room.value_or(0),
          "),\n          ",
          record.event == Event::kSent ? HexExpression(traces[0].DataOf(record))
                                       : "\"refused\"",
          ");\n");
    }
  }
  if (body.empty()) return Error("the scenario asks nothing of the encoder");
  return body;
}

absl::StatusOr<std::string> CaseBody(const Scenario& scenario,
                                     Player& reference) {
  if (scenario.settings.handshake) {
    return Error("--gtest cannot play a handshake; store it without --gtest");
  }
  for (const Step& step : scenario.steps) {
    if (KindOf(step) == StepKind::kTransport &&
        step != Step(EndOfTransport{})) {
      return Error("--gtest cannot play `", WriteStep(step, {}), "`");
    }
  }
  if (RowOf(scenario.settings.target).examiner == Examiner::kEncoder) {
    return EncoderBody(scenario, reference);
  }
  ASSIGN_OR_RETURN(const auto traces, RightTraces(scenario, reference));
  return Cat(
      "for (size_t longest = 0; longest <= 32; ++longest) {\n"
      "  SCOPED_TRACE(longest);\n",
      Indent(ReadingBody(scenario, traces), "  "), "}\n");
}

std::string SettingConstants(const Settings& settings) {
  constexpr std::string_view kPaths[] = {
      "", "KernelPath::kPortable", "KernelPath::kAvx2", "KernelPath::kAvx512"};
  std::string keys;
  for (const Key& key : settings.keys_in_use()) {
    keys += Cat(keys.empty() ? "\"" : ", \"", Hex(key), "\"");
  }
  return Cat("inline constexpr uint64_t kLimit = ", settings.limit,
             "U;\ninline constexpr size_t kRoom = ",
             settings.room && *settings.room < UINT32_MAX ? Cat(*settings.room)
                                                          : "SIZE_MAX",
             ";\ninline constexpr size_t kAlignment = ", settings.alignment,
             ";\ninline const char* const kKeys[] = {", keys,
             "};\ninline const Kernels kKernels{",
             kPaths[static_cast<size_t>(settings.kernels)], "};\n");
}

// Its header, and its text.
std::pair<std::string_view, std::string> DriverFor(Target target) {
  using gtest_driver::kReader;
  switch (RowOf(target).examiner) {
    case Examiner::kDecoder:
      return {"frame_decoder.h", Cat(kReader, gtest_driver::kDecoder)};
    case Examiner::kEncoder:
      return {"frame_encoder.h", Cat(gtest_driver::kEncoder)};
    case Examiner::kUtf8:
      return {"utf8.h", Cat(kReader, gtest_driver::kUtf8)};
    case Examiner::kMask:
      return {"mask.h", Cat(kReader, gtest_driver::kMask)};
    case Examiner::kConnection:
    case Examiner::kPair:
      break;
  }
  return {"connection.h", Cat(kReader, gtest_driver::kConnection)};
}

std::string CamelCase(std::string_view title) {
  std::string name;
  bool starts_word = true;
  for (const unsigned char c : AsBytes(title)) {
    const bool is_kept = absl::ascii_isalnum(c);
    if (is_kept) {
      name += starts_word ? absl::ascii_toupper(c) : static_cast<char>(c);
    }
    starts_word = !is_kept;
  }
  return name;
}

}  // namespace

absl::StatusOr<std::string> GtestCase(const Scenario& scenario,
                                      std::string_view title,
                                      std::string_view comments,
                                      Player& reference) {
  ASSIGN_OR_RETURN(const std::string body, CaseBody(scenario, reference));
  const auto [header, driver] = DriverFor(scenario.settings.target);
  const std::string text = WriteTextForm(scenario);
  const std::string id = Digest(text).substr(0, 8);
  // A backslash at the end of a comment would swallow the next line.
  const std::string heading = absl::StrReplaceAll(
      Cat(comments, Indent(text, "    ")), {{"\\\n", "\\.\n"}});
  return Cat(Indent(heading, "// "), "\n", gtest_driver::kIncludes,
             "#include \"wsfuzz/core/", header, "\"\n\nnamespace regression_",
             id, " {\n\nusing namespace wsfuzz::core;\n\n",
             SettingConstants(scenario.settings), gtest_driver::kBytes, driver,
             "\nTEST(Regression", id, ", Of", CamelCase(title), ") {\n",
             Indent(body, "  "), "}\n\n}  // namespace regression_", id, "\n");
}

absl::Status CheckGtestCaseCanFail(const Scenario& scenario, Player& reference,
                                   Player& accused) {
  ASSIGN_OR_RETURN(const auto right, RightTraces(scenario, reference));
  ASSIGN_OR_RETURN(const Examination wrong,
                   accused.Examine(scenario, RequestKind::kEverything));
  const Result& result = wrong.result;
  if (result.violations.empty()) return absl::OkStatus();  // It crashed.
  const bool logs_differ =
      !std::equal(right.begin(), right.end(), result.traces.begin(),
                  result.traces.end(), [](const Trace& a, const Trace& b) {
                    return LogEntries(a) == LogEntries(b);
                  });
  // The case also cuts the reads anew, and checks all of a kernel's work and a
  // decoder's payload.
  const Id id = result.violations[0].id;
  if (logs_differ || id == Id::kC07 || id == Id::kB01 || id == Id::kB03 ||
      (RowOf(scenario.settings.target).examiner == Examiner::kDecoder &&
       id != Id::kX08)) {
    return absl::OkStatus();
  }
  return Error("--gtest compares events and sent bytes, and those do not show ",
               wrong.crash->signature, "; store it without --gtest");
}

}  // namespace wsfuzz
