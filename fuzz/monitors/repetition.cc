#include "fuzz/monitors/repetition.h"

#include <algorithm>
#include <tuple>

#include "fuzz/base/strings.h"

namespace wsfuzz {
namespace {

constexpr size_t kFewestRepeats = 128;
// The text form spells each call on a line of its own.
constexpr size_t kFewestRepeatedSends = 32;
constexpr size_t kLongestPeriod = 4;
constexpr size_t kDataUnit = 64;

// The most repeats of a few neighbours among `items`, by their indices.
template <typename Item, typename AreAlike>
Repetition LongestRow(const std::vector<Item>& items, AreAlike are_alike) {
  Repetition row;
  for (size_t period = 1; period <= kLongestPeriod; ++period) {
    size_t start = 0;
    for (size_t i = period; i < items.size(); ++i) {
      if (!are_alike(items[i], items[i - period])) start = i - period + 1;
      const size_t count = (i + 1 - start) / period;
      if (count <= row.count) continue;
      row = {.start = start,
             .end = start + count * period,
             .count = count,
             .period = period};
    }
  }
  return row;
}

// The start of `data`, in whole characters in case it is text.
Bytes DataUnit(ByteView data) {
  size_t size = kDataUnit;
  while (size > kDataUnit - 3 && (data[size] & 0xc0) == 0x80) --size;
  return ToBytes(data.first(size));
}

void AddReceivedRepetitions(const Script& script,
                            std::vector<Repetition>& found) {
  struct Span {
    size_t start;
    size_t size;
  };
  const ByteView wire = script.wire;
  if (wire.size() < 2 * kFewestRepeats) return;
  std::vector<Span> frames;
  RawFrame longest;
  Span of_longest{};
  size_t offset = 0;
  for (ByteCursor rest(wire); !rest.empty();) {
    const RawFrame frame = TakeFrame(rest);
    const Header& header = frame.header;
    if (!frame.is_whole || header.rsv != 0 || !IsDefined(header.opcode) ||
        header.opcode == Opcode::kClose) {
      break;
    }
    frames.push_back({offset, header.size() + frame.payload.size()});
    offset += frames.back().size;
    if (frame.payload.size() > longest.payload.size()) {
      longest = frame;
      of_longest = frames.back();
    }
  }

  Repetition row = LongestRow(frames, [&](const Span& a, const Span& b) {
    return a.size == b.size && wire[a.start] == wire[b.start];
  });
  if (row.count >= kFewestRepeats) {
    const size_t start = frames[row.start].start;
    const size_t size = frames[row.start + row.period].start - start;
    found.push_back({Repetition::Kind::kFrames, start, start + size * row.count,
                     row.count, row.period,
                     ToBytes(wire.subspan(start, size))});
  }
  if (longest.payload.size() >= kFewestRepeats * kDataUnit) {
    Bytes head;
    AppendMasked(head, longest.payload.first(kDataUnit + 1),
                 longest.header.key);
    found.push_back({Repetition::Kind::kPayload, of_longest.start,
                     of_longest.start + of_longest.size,
                     longest.payload.size() / kDataUnit, 1, DataUnit(head)});
  }
}

void AddSentRepetitions(const Script& script, std::vector<Repetition>& found) {
  Repetition row = LongestRow(script.calls, [](const Call& a, const Call& b) {
    const auto* one = std::get_if<SendCall>(&a.action);
    const auto* other = std::get_if<SendCall>(&b.action);
    return one && other && a.offset == b.offset &&
           std::tuple(one->opcode, one->fin, one->data.size()) ==
               std::tuple(other->opcode, other->fin, other->data.size());
  });
  row.kind = Repetition::Kind::kSends;
  if (row.count >= kFewestRepeatedSends) found.push_back(row);

  Repetition longest{.count = kFewestRepeats - 1};
  for (size_t i = 0; i < script.calls.size(); ++i) {
    const auto* send = std::get_if<SendCall>(&script.calls[i].action);
    if (!send || send->data.size() / kDataUnit <= longest.count) continue;
    longest = {Repetition::Kind::kSendData,   i, i + 1,
               send->data.size() / kDataUnit, 1, DataUnit(send->data)};
  }
  if (!longest.unit.empty()) found.push_back(longest);
}

Script WithSentRepeats(Script script, const Repetition& repetition,
                       size_t repeats, Moment& end) {
  std::vector<Call>& calls = script.calls;
  const auto first = calls.begin() + static_cast<ptrdiff_t>(repetition.start);
  if (repetition.kind == Repetition::Kind::kSendData) {
    std::get<SendCall>(first->action).data =
        Data(repetition.unit, repeats).Expand();
    end = {first->offset, repetition.end};
    return script;
  }
  std::vector<Call> others(calls.begin(), first);
  for (size_t i = 0; i < repeats * repetition.period; ++i) {
    others.push_back(calls[repetition.start + i % repetition.period]);
  }
  end = {first->offset, others.size()};
  others.insert(others.end(),
                calls.begin() + static_cast<ptrdiff_t>(repetition.end),
                calls.end());
  calls = std::move(others);
  return script;
}

}  // namespace

size_t Repetition::UnitSize(const Script& script) const {
  if (kind != Kind::kSends) return unit.size();
  size_t size = 0;
  for (const Call& call : std::span(script.calls).subspan(start, period)) {
    size += kLongestHeader + std::get<SendCall>(call.action).data.size();
  }
  return size;
}

Moment Repetition::Start(const Script& script) const {
  if (is_received()) return {start + 1};
  return {script.calls[start].offset, start + 1};
}

std::string Repetition::Describe(size_t repeats) const {
  switch (kind) {
    case Kind::kFrames:
      return Cat(repeats * period, " such frames");
    case Kind::kPayload:
      return Cat("a frame of ", repeats * unit.size(), " bytes");
    case Kind::kSends:
      return Cat(repeats * period, " such sends");
    case Kind::kSendData:
      break;
  }
  return Cat("a send of ", repeats * unit.size(), " bytes");
}

std::vector<Repetition> RepetitionsOf(const Script& script) {
  std::vector<Repetition> found;
  AddReceivedRepetitions(script, found);
  AddSentRepetitions(script, found);
  return found;
}

Script WithRepeats(const Script& script, const Repetition& repetition,
                   size_t repeats, Delivery delivery, Moment& end) {
  if (!repetition.is_received()) {
    return WithSentRepeats(script, repetition, repeats, end);
  }
  const ByteView wire = script.wire;
  Script other{.settings = script.settings,
               .wire = ToBytes(wire.first(repetition.start)),
               .calls = script.calls};
  const Bytes repeated = Data(repetition.unit, repeats).Expand();
  std::optional<Key> key;
  if (repetition.kind == Repetition::Kind::kPayload) {
    Header header = ParseHeader(wire.subspan(repetition.start));
    header.length = repeated.size();
    header.form = ShortestForm(header.length);
    AppendHeader(other.wire, header);
    key = header.key;
  }
  const size_t first = other.wire.size();
  AppendMasked(other.wire, repeated, key);
  end = {other.wire.size()};
  Append(other.wire, wire.subspan(repetition.end));

  // Around the repeats, only a call ends a read.
  size_t offset = 0;
  const auto read_until = [&](size_t until) {
    if (delivery == Delivery::kReadByRead && offset <= first && until > first) {
      if (first > offset) other.reads.push_back({first - offset});
      other.reads.push_back({repetition.unit.size(), repeats});
      offset = end.offset;
    }
    if (until > offset) other.reads.push_back({until - offset});
    offset = until;
  };
  for (Call& call : other.calls) {
    if (call.offset > repetition.start) {
      call.offset =
          end.offset + (std::max(call.offset, repetition.end) - repetition.end);
    }
    read_until(call.offset);
  }
  read_until(other.wire.size());
  return other;
}

}  // namespace wsfuzz
