#include "tools/command/findings/bug_report.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "fuzz/base/visit.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/strands.h"
#include "fuzz/scenario/text_form.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

// The scenario at the end of the report has all that these leave out.
constexpr size_t kMostReportedSteps = 12;
constexpr size_t kMostReportedBytes = 40;
constexpr size_t kMostReportedFrames = 4;

std::string SpacedHex(ByteView bytes) {
  const size_t shown = std::min(bytes.size(), kMostReportedBytes);
  std::string text;
  for (size_t i = 0; i < shown; ++i) {
    text += Cat(i == 0 ? "" : " ", Hex(bytes.subspan(i, 1)));
  }
  return Cat("`", text, shown < bytes.size() ? " ...`" : "`");
}

std::string ReadInWords(ByteView wire, size_t start, size_t size) {
  if (size == 0) return "A read is empty.";
  std::vector<std::string> frames;
  ByteCursor rest(wire);
  for (size_t at = 0;
       at < start + size && frames.size() < kMostReportedFrames;) {
    const RawFrame frame = TakeFrame(rest);
    if (at >= start && wire.size() - at >= frame.header.size()) {
      frames.push_back(Cat("(", Describe(frame.header), ")"));
    }
    at += frame.header.size() + frame.payload.size();
  }
  return Cat("One read brings ", Count(size, "byte"), ": ",
             SpacedHex(wire.subspan(start, size)), ".",
             frames.empty()
                 ? ""
                 : Cat(frames.size() == 1 ? " A frame starts" : " Frames start",
                       " in it ", absl::StrJoin(frames, ", "), "."));
}

std::string CallInWords(const Call& call) {
  return Visit(
      call.action,
      [](const SendCall& send) {
        return Cat("The application asks to send a frame (", Name(send.opcode),
                   send.fin ? "" : ", FIN clear",
                   send.code ? Cat(", code ", *send.code) : "", ")",
                   send.data.empty()
                       ? ""
                       : Cat(" with ", Count(send.data.size(), "byte"), ": ",
                             SpacedHex(send.data)),
                   ".");
      },
      [](const EndOfTransport&) {
        return Cat("The peer drops the transport.");
      },
      [](const Switch& to) {
        return Cat("Go on with connection ", to.connection + 1,
                   ", which is opened in the same way if it is new.");
      },
      [](const Reopen&) {
        return Cat("The connection is destroyed, and a new one is opened.");
      },
      [](const Block& block) {
        return block.room ? Cat("The transport will take only ",
                                Count(*block.room, "more byte"), " for now.")
                          : Cat("The transport takes everything again.");
      },
      [](const OnMessage& on) {
        return Cat("The next call is made later, from the callback of message ",
                   on.skipped + 1, " from now.");
      });
}

// One connection's reads and calls, in a part for each time that it is played.
std::vector<std::vector<std::string>> StrandInWords(const Script& script) {
  std::vector<std::vector<std::string>> parts(1);
  size_t offset = 0;
  auto call = script.calls.begin();
  const auto add_calls = [&] {
    for (; call != script.calls.end() && call->offset <= offset; ++call) {
      parts.back().push_back(CallInWords(*call));
      if (LeavesStrand(call->action)) parts.emplace_back();
    }
  };
  for (const Reads& reads : script.reads) {
    add_calls();
    for (size_t i = 0;
         i < reads.count && parts.back().size() < kMostReportedSteps; ++i) {
      parts.back().push_back(
          ReadInWords(script.wire, offset + i * reads.size, reads.size));
    }
    offset += reads.size * reads.count;
  }
  add_calls();
  return parts;
}

// The reads and calls as a numbered list.
std::string StepsInWords(const Scenario& given) {
  // Lifting spells out the last reads of several connections.
  const Scenario scenario = HasSurroundings(given) ? Lift(given) : given;
  const Braid braid(scenario.steps);
  std::vector<std::string> steps;
  std::vector<size_t> visits(braid.strands.size());
  for (const size_t index : braid.order) {
    if (steps.size() >= kMostReportedSteps) break;
    const auto parts =
        StrandInWords(Expand({scenario.settings, braid.strands[index].steps}));
    const std::vector<std::string>& part = parts[visits[index]++];
    steps.insert(steps.end(), part.begin(), part.end());
  }
  if (steps.empty()) return "1. Nothing more is done with the connection.\n";
  const size_t count = CountSteps(scenario);
  if (count > kMostReportedSteps) {
    steps.resize(kMostReportedSteps);
    steps.push_back(Cat("The scenario below has ",
                        Count(count - kMostReportedSteps, "more step"), "."));
  }
  std::string text;
  for (size_t i = 0; i < steps.size(); ++i) {
    text += Cat(i + 1, ". ", steps[i], "\n");
  }
  return text;
}

// As a C string, so that no byte of it is markup.
std::string LiteralOf(std::string_view text) {
  constexpr size_t kMostShown = 100;
  return Cat("\"", absl::CEscape(Cat(text.substr(0, kMostShown))), "\"",
             text.size() > kMostShown
                 ? Cat(" and ", Count(text.size() - kMostShown, "more byte"))
                 : "");
}

std::string StringsInWords(const Handshake& handshake) {
  constexpr std::string_view kNames[] = {"path", "host", "origin",
                                         "subprotocol", "extra field"};
  std::string lines;
  for (const HandshakeEdit& edit : handshake.edits) {
    if (edit.is_of_head()) continue;
    const size_t index = static_cast<size_t>(edit.kind) -
                         static_cast<size_t>(HandshakeEdit::Kind::kPath);
    lines += Cat("    ", kNames[index], ": ",
                 LiteralOf(AsText(edit.data.Expand())), "\n");
  }
  return lines.empty()
             ? ""
             : Cat("The application gives it these strings:\n\n", lines, "\n");
}

std::string HandshakeInWords(const Handshake& handshake, Role role) {
  const bool has_protocol = !Application::Of(handshake).subprotocols.empty();
  std::vector<std::string> lines = LinesOf(handshake, role, has_protocol);
  const std::string extensions =
      DeflateLine(handshake, role, {.deflate_offer = handshake.deflate});
  if (!extensions.empty()) lines.push_back(extensions);
  lines.emplace_back();
  std::string head;
  for (const std::string& line : lines) {
    head += Cat("    ", LiteralOf(line + "\r\n"), "\n");
  }
  return Cat(
      handshake.deflate ? Cat("The application turns on `",
                              deflate::WriteAnswer(*handshake.deflate),
                              "`, as far as it has settings for that.\n\n")
                        : "",
      StringsInWords(handshake), "The peer sends this ",
      role == Role::kServer ? "request" : "response",
      handshake.stop
          ? Cat(", but only its first ", Count(*handshake.stop, "byte"))
          : "",
      handshake.piece ? Cat(", in reads of ", Count(handshake.piece, "byte"))
                      : "",
      handshake.tail
          ? Cat(", with a last read of ", Count(handshake.tail, "byte"))
          : "",
      ". A name in braces stands for a value of the connection, such as "
      "its path or its accept value.\n\n",
      head,
      handshake.is_joined
          ? "\nThe next bytes come in the same read as the head's end.\n"
          : "",
      "\n");
}

std::string InputInWords(const std::string& library, const Scenario& scenario) {
  const Settings& settings = scenario.settings;
  const Examiner examiner = RowOf(settings.target).examiner;
  if (examiner == Examiner::kPair) {
    return Cat(
        "A client and a server of ", library,
        " are joined, with no extension, and play the scenario below.\n");
  }
  if (examiner != Examiner::kConnection) {
    return Cat("The scenario below is played on the `", Name(settings.target),
               "` part of ", library, " alone.\n");
  }
  return Cat("Take ", library, " as a ", Name(settings.role),
             settings.handshake
                 ? ", before its opening handshake."
                 : ", just after an opening handshake with no extension.",
             settings.limit == kDefaultLimit
                 ? ""
                 : Cat(" Limit its messages to ", Count(settings.limit, "byte"),
                       ", or as near to that as it allows."),
             "\n\n",
             settings.handshake
                 ? HandshakeInWords(*settings.handshake, settings.role)
                 : "",
             StepsInWords(scenario));
}

// Nothing for a crash, or for a difference from the model.
std::string RequirementInWords(const CrashSignature& crash) {
  const std::optional<Id> id = FindId(crash.id);
  if (!id || PropertyOf(*id).asks.empty()) return "";
  const Property& property = PropertyOf(*id);
  constexpr std::string_view kLevels[] = {
      "", " What happened breaks a MUST.",
      " What happened breaks no MUST that binds this endpoint, only a strict "
      "reading."};
  return Cat(property.section.empty() ? ""
                                      : Cat("RFC ", property.rfc, ", section ",
                                            property.section, ", in short: "),
             property.asks, kLevels[static_cast<size_t>(crash.level)], "\n\n");
}

}  // namespace

std::string BugReport(std::string_view library, const Reproducer& reproducer) {
  const auto& [scenario, crash] = reproducer;
  return Cat(
      InputInWords(Printable(library), scenario), "\nThis is what happens:\n\n",
      Indent(crash.explanation, "    "), "\n", RequirementInWords(crash),
      "wsfuzz " WSFUZZ_VERSION
      " found this, and `wsfuzz replay` plays it from this scenario:\n\n",
      Indent(WriteTextForm(scenario), "    "));
}

}  // namespace wsfuzz
