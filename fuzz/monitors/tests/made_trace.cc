#include "fuzz/monitors/tests/made_trace.h"

#include <gtest/gtest.h>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/monitors.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/scenario/text_line.h"

namespace wsfuzz {
namespace {

// In the order of Event; of State.
constexpr std::string_view kEvents[] = {"text",  "binary", "ping",    "pong",
                                        "close", "fail",   "refused", "sent",
                                        "state", "header", "end"};
constexpr std::string_view kStates[] = {"open", "closing", "closed"};

void TakeMoment(TextLine& line, const Script& script, Moment& at) {
  if (line.Accept("byte")) {
    at = {static_cast<size_t>(line.Number("an offset"))};
  } else if (line.Accept("call")) {
    at.call = static_cast<size_t>(line.Number("a call"));
    at.offset = at.call <= script.calls.size()
                    ? script.calls[at.call - 1].offset
                    : script.wire.size();
  }
}

Bytes TakeData(TextLine& line) {
  Data data;
  while (!line.at_end()) line.AddRun(data);
  return data.Expand();
}

std::optional<Id> TakeRule(TextLine& line) {
  for (const Property& property : kProperties) {
    std::string keyword(property.id);
    keyword[0] = static_cast<char>(keyword[0] - 'A' + 'a');
    if (line.Accept(keyword)) return FindId(property.id);
  }
  return std::nullopt;
}

void TakeRecord(TextLine& line, Moment at, Trace& trace) {
  Record record{static_cast<Event>(line.Choice(kEvents, "an event")), at};
  if (record.event == Event::kClose || record.event == Event::kFail) {
    record.code = static_cast<uint16_t>(line.Number("a code"));
    record.rule = TakeRule(line);
  } else if (record.event == Event::kState) {
    record.state = static_cast<State>(line.Choice(kStates, "a state"));
  }
  trace.Add(record, TakeData(line));
}

// A script with the one or two traces that `text` holds.
struct Made {
  Made(std::string_view scenario, std::string_view text)
      : script(Expand(ScenarioOf(scenario))),
        trace(MakeTrace(script, Split(text, '|').front())),
        second(MakeTrace(script, Split(text, '|').back())) {}

  Script script;
  Trace trace;
  Trace second;
};

Verdict Judged(const Made& made, bool frames_only,
               std::span<const Variant> recuts = {},
               const Trace* without_controls = nullptr) {
  const ReferenceParse parse = ParseRun(made.script, made.trace, frames_only);
  Verdict verdict;
  JudgeReceiver({made.script, parse, made.trace, recuts, without_controls,
                 /*promises_no_heap=*/true},
                verdict);
  return verdict;
}

Verdict JudgedPair(std::string_view scenarios, std::string_view traces,
                   bool drained) {
  Pair pair{.drained = drained};
  for (size_t i = 0; i < pair.sides.size(); ++i) {
    const Made made(Split(scenarios, '|').at(i), Split(traces, '|').at(i));
    pair.sides[i] = {made.script, made.trace};
  }
  Verdict verdict;
  JudgePair(pair, verdict);
  return verdict;
}

}  // namespace

Trace MakeTrace(const Script& script, std::string_view text) {
  Trace trace;
  Moment at;
  for (const std::string_view item : Split(text, ';')) {
    TextLine line(item);
    TakeMoment(line, script, at);
    if (line.Accept("streamed")) {
      trace.AddStreamed(at, TakeData(line));
    } else if (line.Accept("allocated")) {
      trace.allocated = at;
    } else if (line.Accept("stalled")) {
      trace.stalled = at;
    } else if (!line.at_end()) {
      TakeRecord(line, at, trace);
    }
    EXPECT_EQ(line.mistake().value_or(""), "") << item;
  }
  return trace;
}

Verdict OfConnection(std::string_view scenario, std::string_view trace) {
  return Judged({scenario, trace}, /*frames_only=*/false);
}

Verdict OfDecoder(std::string_view scenario, std::string_view trace) {
  return Judged({scenario, trace}, /*frames_only=*/true);
}

Verdict OfRecut(std::string_view scenario, std::string_view traces) {
  const Made made(scenario, traces);
  const Variant recuts[] = {{"cut otherwise", made.second}};
  return Judged(made, /*frames_only=*/false, recuts);
}

Verdict OfInterrupted(std::string_view scenario, std::string_view traces) {
  const Made made(scenario, traces);
  return Judged(made, /*frames_only=*/false, {}, &made.second);
}

Verdict OfPair(std::string_view scenarios, std::string_view traces) {
  return JudgedPair(scenarios, traces, /*drained=*/true);
}

Verdict OfUndrainedPair(std::string_view scenarios, std::string_view traces) {
  return JudgedPair(scenarios, traces, /*drained=*/false);
}

Verdict OfMask(std::string_view scenario, std::string_view traces) {
  const Made made(scenario, traces);
  Verdict verdict;
  JudgeMask(
      {made.script, made.trace, made.second.DataOf(made.second.records()[0])},
      verdict);
  return verdict;
}

Verdict OfEncoder(std::string_view scenario, std::string_view traces) {
  const Scenario parsed = ScenarioOf(scenario);
  const auto& frame = std::get<WireFrame>(parsed.steps.at(0));
  const Made made("", traces);
  const EncoderRun::Decoding decodings[] = {
      {1, frame.HeaderFor(Role::kClient), made.second}};
  Encoding encodings[] = {
      {.header = decodings[0].header,
       .room = static_cast<size_t>(parsed.settings.room.value_or(100))}};
  encodings[0].header.form = ShortestForm(encodings[0].header.length);
  if (!frame.length) encodings[0].payload = frame.data.Expand();
  Verdict verdict;
  JudgeEncoder({encodings, made.trace, decodings}, verdict);
  return verdict;
}

Verdict OfUtf8(std::string_view scenario, std::string_view traces) {
  const Made made(scenario, traces);
  Verdict verdict;
  JudgeUtf8({made.script, made.trace, made.second}, verdict);
  return verdict;
}

std::string Signatures(const Verdict& verdict) {
  std::string text;
  for (const Violation& violation : verdict.violations()) {
    text += Cat(text.empty() ? "" : ", ", violation.Signature());
  }
  return text;
}

}  // namespace wsfuzz
