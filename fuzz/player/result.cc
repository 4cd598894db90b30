#include "fuzz/player/result.h"

namespace wsfuzz {
namespace {

// No count or size comes near 2^32: a scenario expands to 64 MiB at most.
constexpr int kWidth = 4;
constexpr size_t kNoRule = 0xff;

template <typename Number>
void Put(Bytes& out, Number number) {
  AppendBigEndian(out, static_cast<uint64_t>(number), kWidth);
}

void PutText(Bytes& out, std::string_view text) {
  Put(out, text.size());
  Append(out, AsBytes(text));
}

template <typename Number = size_t>
Number Get(ByteCursor& in) {
  return static_cast<Number>(in.BigEndian(kWidth));
}

std::string GetText(ByteCursor& in) {
  return std::string(AsText(in.Take(Get(in))));
}

void PutTrace(Bytes& out, const Trace& trace) {
  Put(out, trace.records().size());
  for (const Record& record : trace.records()) {
    Put(out, record.event);
    Put(out, record.at.offset);
    Put(out, record.at.call);
    Put(out, record.code);
    Put(out, record.rule ? static_cast<size_t>(*record.rule) : kNoRule);
    Put(out, record.state);
    PutText(out, AsText(trace.DataOf(record)));
  }
}

Trace GetTrace(ByteCursor& in) {
  Trace trace;
  for (size_t count = Get(in); count > 0; --count) {
    Record record{Get<Event>(in), {Get(in), Get(in)}, Get<uint16_t>(in)};
    if (const size_t rule = Get(in); rule != kNoRule) {
      record.rule = static_cast<Id>(rule);
    }
    record.state = Get<State>(in);
    trace.Add(record, in.Take(Get(in)));
  }
  return trace;
}

void PutObjections(Bytes& out, const std::vector<Objection>& objections) {
  Put(out, objections.size());
  for (const Objection& objection : objections) {
    Put(out, objection.id);
    Put(out, objection.at.offset);
    Put(out, objection.at.call);
    PutText(out, objection.clause);
    PutText(out, objection.expected);
    PutText(out, objection.observed);
    Put(out, objection.ground);
  }
}

std::vector<Objection> GetObjections(ByteCursor& in) {
  std::vector<Objection> objections(Get(in));
  for (Objection& objection : objections) {
    objection = {Get<Id>(in), {Get(in), Get(in)}, GetText(in),
                 GetText(in), GetText(in),        Get<Ground>(in)};
  }
  return objections;
}

}  // namespace

Bytes EncodeResult(const Result& result) {
  Bytes out;
  PutObjections(out, result.objections);
  Put(out, result.traces.size());
  for (const Trace& trace : result.traces) PutTrace(out, trace);
  PutText(out, result.timeline);
  PutText(out, result.comparison);
  Put(out, result.not_played.size());
  for (const auto& [step, reason] : result.not_played) {
    PutText(out, step);
    PutText(out, reason);
  }
  PutObjections(out, result.waived);
  for (const uint64_t count : result.exercised) Put(out, count);
  PutText(out, result.name);
  for (const std::string& lack : result.target_lacks) PutText(out, lack);
  for (const std::string& lack : result.property_lacks) PutText(out, lack);
  Put(out, result.waivers.entries.size());
  for (const Waiver& waiver : result.waivers.entries) {
    PutText(out, waiver.subject);
    PutText(out, waiver.reason);
    PutText(out, waiver.place);
  }
  PutText(out, result.waivers.warnings);
  return out;
}

Result DecodeResult(ByteView bytes) {
  ByteCursor in(bytes);
  Result result;
  result.objections = GetObjections(in);
  result.traces.resize(Get(in));
  for (Trace& trace : result.traces) trace = GetTrace(in);
  result.timeline = GetText(in);
  result.comparison = GetText(in);
  result.not_played.resize(Get(in));
  for (NotPlayed& entry : result.not_played) entry = {GetText(in), GetText(in)};
  result.waived = GetObjections(in);
  for (uint64_t& count : result.exercised) count = Get(in);
  result.name = GetText(in);
  for (std::string& lack : result.target_lacks) lack = GetText(in);
  for (std::string& lack : result.property_lacks) lack = GetText(in);
  result.waivers.entries.resize(Get(in));
  for (Waiver& waiver : result.waivers.entries) {
    waiver = {GetText(in), GetText(in), GetText(in)};
  }
  result.waivers.warnings = GetText(in);
  return result;
}

}  // namespace wsfuzz
