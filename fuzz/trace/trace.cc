#include "fuzz/trace/trace.h"

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/protocol/frame_codec.h"

namespace wsfuzz {
namespace {

// Growing from nothing would cost most runs several more allocations.
void AppendToPool(Bytes& pool, ByteView bytes) {
  if (bytes.empty()) return;
  if (pool.empty()) pool.reserve(std::max<size_t>(bytes.size(), 512));
  Append(pool, bytes);
}

std::string DescribeSent(ByteView bytes) {
  // No frame begins so.
  const std::string_view text = AsText(bytes);
  if (text.starts_with("HTTP/") || text.starts_with("GET ")) {
    return Excerpt(bytes.first(std::min(text.find('\r'), text.size())),
                   kShownOfLine);
  }
  const Header header = ParseHeader(bytes);
  if (bytes.size() == header.size()) return Describe(header);
  if (bytes.size() < header.size() ||
      bytes.size() - header.size() != header.length) {
    return Excerpt(bytes);
  }
  Bytes payload;
  AppendMasked(payload, bytes.subspan(header.size()), header.key);
  return DescribeFrame(header, payload);
}

}  // namespace

void Trace::Add(Record record, ByteView data) {
  if (!records_.empty()) record.at = std::max(record.at, records_.back().at);
  Bytes& pool = record.event == Event::kSent ? sent_ : data_;
  record.data_start = pool.size();
  record.data_size = data.size();
  AppendToPool(pool, data);
  if (record.event == Event::kState) state_ = record.state;
  if (records_.empty()) records_.reserve(16);
  records_.push_back(record);
}

void Trace::AddStreamed(Moment at, ByteView payload) {
  if (payload.empty()) return;
  AppendToPool(streamed_, payload);
  last_streamed_ = at;
}

const Record* Trace::Find(Event event, Moment moment) const {
  for (const Record& record : At(moment)) {
    if (record.event == event) return &record;
  }
  return nullptr;
}

const Record* Trace::First(Event event) const {
  for (const Record& record : records_) {
    if (record.event == event) return &record;
  }
  return nullptr;
}

ByteView Trace::DataOf(const Record& record) const {
  return ByteView(record.event == Event::kSent ? sent_ : data_)
      .subspan(record.data_start, record.data_size);
}

std::string_view Name(State state) {
  constexpr std::string_view kNames[] = {"open", "closing", "closed"};
  return kNames[static_cast<size_t>(state)];
}

std::string_view Name(Event event) {
  constexpr std::string_view kNames[] = {
      "text",    "binary", "ping",  "pong",   "close",     "fail",
      "refused", "sent",   "state", "header", "frame end", "open"};
  return kNames[static_cast<size_t>(event)];
}

std::string Describe(Moment moment) {
  return moment.call == 0 ? Cat("byte ", moment.offset)
                          : Cat("call ", moment.call);
}

std::string Describe(const Trace& trace, const Record& record) {
  const ByteView data = trace.DataOf(record);
  const std::string_view name = Name(record.event);
  switch (record.event) {
    case Event::kClose:
      return Cat(name, " ", record.code,
                 data.empty() ? "" : Cat(" ", Excerpt(data)));
    case Event::kFail:
      return Cat(name, record.code == 0 ? "" : Cat(" ", record.code),
                 record.rule ? Cat(" (", Name(*record.rule), ")") : "");
    case Event::kSent:
      return Cat(name, " ", DescribeSent(data));
    case Event::kState:
      return Cat(name, " ", Name(record.state));
    case Event::kHeader:
      return Cat(name, " ", Describe(ParseHeader(data)));
    case Event::kOpen:
      return data.empty() ? Cat(name) : Cat(name, " ", Excerpt(data));
    case Event::kRefused:
    case Event::kFrameEnd:
      return Cat(name);
    default:
      return Cat(name, " ", Excerpt(data));
  }
}

std::string Describe(const Trace& trace, Moment moment) {
  constexpr size_t kLongest = 400;
  std::string text;
  for (const Record& record : trace.At(moment)) {
    if (text.size() > kLongest) return text + "; ...";
    text += Cat(text.empty() ? "" : "; ", Describe(trace, record));
  }
  return text.empty() ? "nothing" : text;
}

}  // namespace wsfuzz
