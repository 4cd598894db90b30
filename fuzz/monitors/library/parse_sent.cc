// The calls, and what the library sent.

#include <algorithm>

#include "fuzz/monitors/library/reference_parse.h"

namespace wsfuzz::library {
namespace {

class CallReader {
 public:
  explicit CallReader(Moment open_until) : open_until_(open_until) {}

  void Read(const SendCall& call, Moment at, bool taken) {
    const Request request{&call, at, sender_.Take(call)};
    const bool is_valid = request.refusal.empty();
    const bool is_open =
        at < std::min(open_until_, calls_.own_close) && !out_of_step_;
    if (is_open && is_valid && !taken && !calls_.wrongly_refused) {
      calls_.wrongly_refused = request;
    }
    if (is_open && !is_valid && taken && !calls_.wrongly_taken) {
      calls_.wrongly_taken = request;
    }
    if (!IsControl(call.opcode)) {
      if (taken && out_of_step_) {
        calls_.confused = std::min(calls_.confused, at);
      }
      out_of_step_ |= taken != is_valid;
    }
    if (taken) Take(call, at, is_open && is_valid);
  }

  Calls Finish() && {
    for (Expectation& expectation : calls_.pings_and_pongs) {
      expectation.owed &= !calls_.mid_message;
    }
    if (calls_.close) calls_.close->owed &= !calls_.mid_message;
    return std::move(calls_);
  }

 private:
  void Take(const SendCall& call, Moment at, bool owed) {
    if (call.opcode == Opcode::kClose) {
      if (calls_.close) return;
      calls_.own_close = at;
      calls_.close = {{call.opcode, Keep(call.Payload()), at}, owed};
    } else if (IsControl(call.opcode)) {
      calls_.pings_and_pongs.push_back({{call.opcode, call.data, at}, owed});
    } else {
      if (StartsMessage(call.opcode)) type_ = call.opcode;
      Append(message_, call.data);
      // What is taken after the end may never be sent, and so ends nothing.
      calls_.mid_message = !call.fin || (calls_.mid_message && !owed);
      if (!call.fin) return;
      calls_.messages.push_back(
          {{type_, Keep(std::exchange(message_, {})), at}, owed});
    }
  }

  ByteView Keep(Bytes payload) {
    return calls_.payloads.emplace_back(std::move(payload));
  }

  const Moment open_until_;
  Calls calls_;
  Sender sender_;
  bool out_of_step_ = false;
  Opcode type_ = Opcode::kBinary;
  Bytes message_;
};

}  // namespace

Calls ReadCalls(const Script& script, const Trace& trace, Moment open_until) {
  CallReader reader(open_until);
  const CallList list = ListCalls(script);
  for (const Request& request : list.requests) {
    reader.Read(*request.call, request.at,
                !trace.Find(Event::kRefused, request.at));
  }
  Calls calls = std::move(reader).Finish();
  calls.transport_end = list.transport_end.value_or(kNoMoment);
  return calls;
}

Output ReadOutput(const Script& script, const Trace& trace, Moment confused) {
  std::vector<const Record*> writes;
  size_t size = 0;
  for (const Record& record : trace.records()) {
    if (record.event != Event::kSent || record.at >= confused) continue;
    writes.push_back(&record);
    size += record.data_size;
  }
  const auto moment_of = [&](size_t offset) {
    return (*std::partition_point(
                writes.begin(), writes.end(),
                [&](const Record* write) {
                  return write->data_start + write->data_size < offset;
                }))
        ->at;
  };
  Output output{
      .stream = ReadPastFaults(
          trace.sent().first(size),
          {.receiver = Peer(script.settings.role), .ends_at_close = false}),
      .garbled = confused};
  const FaultyStream& stream = output.stream;
  size_t legible = size;
  for (const Fault& fault : stream.faults) {
    if (fault.frame_start >= legible) break;
    output.faults.emplace_back(moment_of(fault.earliest), fault);
    if (!IsRuleWith(fault.rule, ReceivingRule::kKeepsFraming)) {
      legible = fault.frame_start;
    }
  }
  size_t whole = 0;
  for (const Frame& frame : stream.frames) {
    if (frame.end > legible) break;
    output.frames.push_back(
        {frame.header.opcode, stream.PayloadOf(frame), moment_of(frame.end)});
    whole = frame.end;
  }
  for (const Message& message : stream.messages) {
    if (message.end > legible) break;
    output.messages.push_back(
        {message.type, stream.DataOf(message), moment_of(message.end)});
  }
  if (whole < size) output.garbled = moment_of(whole + 1);
  if (whole < legible) output.unfinished = output.garbled;
  return output;
}

}  // namespace wsfuzz::library
