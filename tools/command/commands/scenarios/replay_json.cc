// What `replay --json` prints for one scenario.

#include "fuzz/protocol/frame_codec.h"
#include "fuzz/trace/opening.h"
#include "tools/command/commands/scenarios/commands.h"

namespace wsfuzz {
namespace {

Json FrameAsJson(const Header& header) {
  Json frame = {{"opcode", header.opcode},
                {"fin", header.fin},
                {"masked", header.key.has_value()}};
  if ((header.rsv & kRsv1) != 0) frame["rsv1"] = true;
  return frame;
}

// As much as there is of a frame that is cut short.
void AddFrames(ByteView bytes, Json& frames) {
  for (ByteCursor cursor(bytes); !cursor.empty();) {
    const auto [header, masked, is_whole] = TakeFrame(cursor);
    Bytes payload;
    AppendMasked(payload, masked, header.key);
    frames.emplace_back(FrameAsJson(header))["data"] = Hex(payload);
  }
}

Json EventAsJson(const Trace& trace, const Record& record) {
  Json event = {{"type", Name(record.event)}};
  if (record.event == Event::kClose || record.event == Event::kFail) {
    event["code"] = record.code;
  }
  if (record.rule) event["rule"] = Name(*record.rule);
  if (record.event <= Event::kClose) event["data"] = Hex(trace.DataOf(record));
  if (record.event == Event::kHeader) {
    const Header header = ParseHeader(trace.DataOf(record));
    event.update(FrameAsJson(header));
    event["length"] = header.length;
  }
  return event;
}

Json OpeningAsJson(const Opening& opening) {
  const Observation seen = opening.After();
  return {
      {"received", Hex(AsBytes(opening.received).first(opening.head_size()))},
      {"sent", Hex(AsBytes(seen.written))},
      {"opened", seen.opened.has_value()},
      {"subprotocol", Hex(AsBytes(seen.opened.value_or("")))}};
}

Json TraceAsJson(const Trace& trace) {
  Json events = Json::array();
  Json sent = Json::array();
  // A frame may be written in parts, but not across two causes.
  Bytes written;
  Moment moment;
  for (const Record& record : trace.records()) {
    if (std::exchange(moment, record.at) != record.at) {
      AddFrames(std::exchange(written, {}), sent);
    }
    if (record.event == Event::kSent) {
      Append(written, trace.DataOf(record));
    } else if (record.event != Event::kState) {
      events.push_back(EventAsJson(trace, record));
    }
  }
  AddFrames(written, sent);
  Json json = {{"state", Name(trace.final_state())}};
  if (trace.opening) {
    json["handshake"] = OpeningAsJson(*trace.opening);
    if (!trace.opening->After().opened) {
      const bool has_ended =
          trace.opening->trace.final_state() == State::kClosed ||
          trace.opening->After().has_ended;
      json["state"] = has_ended ? "closed" : "handshaking";
    }
  }
  json["events"] = std::move(events);
  json["sent"] = std::move(sent);
  return json;
}

}  // namespace

Json ExaminationAsJson(const Examination& examination) {
  const std::vector<Trace>& traces = examination.result.traces;
  Json json = TraceAsJson(traces.empty() ? Trace() : traces[0]);
  if (traces.empty()) json["state"] = nullptr;
  if (traces.size() > 1) json["client"] = TraceAsJson(traces[1]);

  std::vector<CrashSignature> faults = examination.Faults();
  const std::vector<Violation>& violations = examination.result.violations;
  for (size_t i = 1; i < violations.size(); ++i) {
    if (violations[i].level == RequirementLevel::kExact) {
      faults.push_back(CrashOf(violations[i]));
    }
  }
  for (const auto& [step, reason] : examination.result.not_played) {
    json["not_played"].push_back({{"step", step}, {"reason", reason}});
  }
  json["violations"] = Json::array();
  for (const CrashSignature& crash : faults) {
    json[crash.is_waived ? "waived" : "violations"].push_back(
        {{"id", crash.id},
         {"signature", crash.signature},
         {"ground", Name(crash.level)},
         {"detail", crash.detail}});
  }
  return json;
}

}  // namespace wsfuzz
