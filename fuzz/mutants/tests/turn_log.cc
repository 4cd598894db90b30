#include "fuzz/mutants/tests/turn_log.h"

#include "fuzz/base/strings.h"
#include "fuzz/monitors/library/turn.h"

namespace wsfuzz {
namespace {

std::string Quoted(std::string_view text) { return Cat("\"", text, "\""); }

void AddItem(std::string& list, std::string_view item) {
  list += Cat(list.empty() ? "" : ",", item);
}

std::string StepAsJson(const library::Turn& turn, ByteView read) {
  if (turn.ends_transport) return R"({"eof":true})";
  if (!turn.call) return Cat(R"({"recv":)", Quoted(Hex(read)), "}");
  const SendCall& call = *turn.call;
  return Cat(R"({"send":)", Quoted(Name(call.opcode)),
             call.fin ? "" : R"(,"fin":false)",
             call.code ? Cat(R"(,"code":)", *call.code) : "", R"(,"data":)",
             Quoted(Hex(call.data)), "}");
}

std::string ActAsJson(const Record& record, ByteView data) {
  std::string json = Cat(R"({"type":)", Quoted(Name(record.event)));
  if (record.event == Event::kClose) json += Cat(R"(,"code":)", record.code);
  if (record.event == Event::kState) {
    json += Cat(R"(,"state":)", Quoted(Name(record.state)));
  }
  if (record.event <= Event::kClose || record.event == Event::kSent) {
    json += Cat(R"(,"data":)", Quoted(Hex(data)));
  }
  return json + "}";
}

std::string TraitsAsJson(const Profile& profile) {
  const auto lacks = [&](Capability of) { return !profile.Has(of); };
  const std::pair<std::string_view, bool> traits[] = {
      {"HIDES_PINGS", lacks(Capability::kReportsPings)},
      {"HIDES_PONGS", lacks(Capability::kReportsPongs)},
      {"HIDES_CLOSE", lacks(Capability::kReportsClose)},
      {"APP_ANSWERS_PINGS", lacks(Capability::kAnswersPings)},
      {"APP_ANSWERS_CLOSE", lacks(Capability::kAnswersClose)},
      {"APP_VALIDATES_UTF8", lacks(Capability::kValidatesUtf8)},
      {"FIXED_KEYS", lacks(Capability::kChoosesKeys)},
      {"NO_HEAP", profile.Has(Capability::kNoHeap)},
      {"ECHOES", profile.echoes},
      {"LIMIT_PER_FRAME", profile.limit_counting.per_frame},
      {"LIMIT_BINDS_CONTROL", profile.limit_counting.binds_control},
      {"LIMIT_EXCLUSIVE", profile.limit_counting.exclusive}};
  std::string list;
  for (const auto& [name, is_declared] : traits) {
    if (is_declared) AddItem(list, Quoted(name));
  }
  return list;
}

std::string ParametersAsJson(const deflate::Parameters& parameters) {
  const auto& [server, client] = parameters;
  const auto flag = [](bool is_set) { return is_set ? "true" : "false"; };
  return Cat(R"({"client_max_window_bits":)", int{client.bits},
             R"(,"client_no_context_takeover":)",
             flag(client.no_context_takeover), R"(,"server_max_window_bits":)",
             int{server.bits}, R"(,"server_no_context_takeover":)",
             flag(server.no_context_takeover), "}");
}

}  // namespace

TurnLog::TurnLog(const Script& script, const Trace& trace)
    : script_(script),
      blockages_(trace.blockages),
      compression_(trace.compression) {
  const library::Turns run(script, script.reads, trace);
  size_t offset = 0;
  run.ForEach([&](const library::Turn& turn) {
    const ByteView read =
        ByteView(script.wire).first(turn.end.offset).subspan(offset);
    offset = turn.end.offset;
    turns_.push_back({turn.end,
                      StepAsJson(turn, read),
                      {},
                      turn.has_stalled,
                      turn.has_allocated,
                      turn.is_blocked,
                      turn.is_from_callback});
    for (const Record& record : turn.records) {
      const ByteView data = trace.DataOf(record);
      turns_.back().acts.push_back({record, {data.begin(), data.end()}});
    }
    if (turn.call) payloads_.push_back(turn.call->Payload());
  });
  for (const library::PlacedFrame& frame : run.received()) {
    payloads_.emplace_back(frame.payload.begin(), frame.payload.end());
  }
}

TurnLog::Act TurnLog::AnyAct(Random& random) const {
  Act act{{.event = static_cast<Event>(
               random.Below(static_cast<uint64_t>(Event::kState) + 1)),
           .code = random.Pick<uint16_t>({1000, 1002, 1005, 1006, 1007, 1009}),
           .state = static_cast<State>(random.Below(3))},
          payloads_[random.Below(payloads_.size())]};
  if (act.record.event != Event::kSent && !random.OneIn(3)) return act;

  Header header{
      .fin = !random.OneIn(8),
      .opcode = kDefinedOpcodes[random.Below(kDefinedOpcodes.size())]};
  if (header.opcode == Opcode::kClose && !random.OneIn(3)) {
    act.data.clear();
    AppendBigEndian(act.data, act.record.code + random.Below(2), 2);
  }
  header.length = act.data.size();
  header.form = ShortestForm(header.length);
  if (script_.settings.role == Role::kClient) header.key = Key{};
  Act sent{{Event::kSent}};
  AppendHeader(sent.data, header);
  Append(sent.data, act.data);
  return sent;
}

void TurnLog::Mutate(Random& random) {
  // Most turns of a run are empty.
  size_t index = random.Below(turns_.size());
  for (int tries = 0; tries < 4 && turns_[index].acts.empty(); ++tries) {
    index = random.Below(turns_.size());
  }
  const auto insert = [&](size_t turn, const Act& act) {
    std::vector<Act>& acts = turns_[std::min(turn, turns_.size() - 1)].acts;
    const auto place = static_cast<ptrdiff_t>(random.Below(acts.size() + 1));
    acts.insert(acts.begin() + place, act);
  };
  std::vector<Act>& acts = turns_[index].acts;
  if (acts.empty() || random.OneIn(4)) {
    return insert(index + random.Below(2), AnyAct(random));
  }
  const auto place =
      acts.begin() + static_cast<ptrdiff_t>(random.Below(acts.size()));
  const Act act = *place;
  switch (random.Below(7)) {
    case 0:
      return insert(index + random.Below(2), act);
    case 1:
      acts.erase(place);
      return insert(std::max<size_t>(index + random.Below(3), 1) - 1, act);
    case 2:
      *place = AnyAct(random);
      return;
    case 3:
      if (act.data.empty()) return place->data.push_back(0);
      place->data[random.Below(act.data.size())] ^= 1U << random.Below(8);
      return;
    case 4:
      return acts.clear();
    default:
      acts.erase(place);
  }
}

Trace TurnLog::ToTrace() const {
  Trace trace;
  trace.blockages = blockages_;
  trace.compression = compression_;
  for (const Entry& turn : turns_) {
    for (auto [record, data] : turn.acts) {
      record.at = turn.end;
      trace.Add(record, data);
    }
    if (turn.has_stalled) trace.stalled = turn.end;
    if (turn.has_allocated) trace.allocated = turn.end;
  }
  return trace;
}

std::string TurnLog::ToJson(const Profile& profile) const {
  std::string steps;
  std::string all_acts;
  std::string blocked;
  std::string from_callback;
  for (const Entry& turn : turns_) {
    AddItem(steps, turn.step);
    if (turn.is_blocked) AddItem(blocked, Cat(&turn - turns_.data()));
    if (turn.is_from_callback) {
      AddItem(from_callback, Cat(&turn - turns_.data()));
    }
    std::string acts;
    for (const auto& [record, data] : turn.acts) {
      AddItem(acts, ActAsJson(record, data));
    }
    if (turn.has_stalled) AddItem(acts, R"({"type":"stalled"})");
    if (turn.has_allocated) AddItem(acts, R"({"type":"allocated"})");
    AddItem(all_acts, Cat("[", acts, "]"));
  }
  return Cat(
      R"({"role":)", Quoted(Name(script_.settings.role)), R"(,"limit":)",
      script_.settings.limit, R"(,"traits":[)", TraitsAsJson(profile),
      R"(],"steps":[)", steps, R"(],"blocked":[)", blocked,
      R"(],"from_callback":[)", from_callback, R"(],"acts":[)", all_acts, "]",
      compression_ ? Cat(R"(,"deflate":)", ParametersAsJson(*compression_))
                   : "",
      "}");
}

}  // namespace wsfuzz
