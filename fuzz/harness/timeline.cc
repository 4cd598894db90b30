#include "fuzz/harness/timeline.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "fuzz/base/strings.h"
#include "fuzz/base/visit.h"
#include "fuzz/monitors/library/placed_frame.h"
#include "fuzz/monitors/reference_parse.h"
#include "fuzz/scenario/deflate_text.h"
#include "fuzz/scenario/text_form.h"
#include "fuzz/trace/opening.h"

namespace wsfuzz {
namespace {

constexpr size_t kPlaceWidth = 18;

// At one moment, a cause comes before its effects.
enum class Source : uint8_t {
  kFrame,
  kCompressedFrame,
  kFault,
  kUnread,
  kCall,
  kRecord,
  kBlockage,
  kFocus
};

struct Entry {
  Moment at;
  Source source;
  size_t index = 0;
};

std::string Line(std::string place, std::string_view arrow,
                 std::string_view text) {
  place.resize(std::max(place.size() + 1, kPlaceWidth), ' ');
  return Cat("  ", place, arrow, " ", text, "\n");
}

std::string Span(size_t start, size_t end) {
  return end == start + 1 ? Cat("byte ", end)
                          : Cat("bytes ", start + 1, "-", end);
}

// The lines of a head, with their ends unless those are CRLF.
std::string HeadLines(std::string_view bytes, std::string_view arrow,
                      std::string place, bool is_numbered) {
  constexpr size_t kMostLines = 24;
  std::string text;
  size_t offset = 0;
  for (size_t count = 0; offset < bytes.size(); ++count) {
    if (count == kMostLines) {
      return text +
             Line("...", "  ", Count(bytes.size() - offset, "more byte"));
    }
    std::string_view line = bytes.substr(offset);
    line = line.substr(0, std::min(line.find('\n'), line.size() - 1) + 1);
    const size_t start = std::exchange(offset, offset + line.size());
    if (line.ends_with("\r\n")) line.remove_suffix(2);
    text += Line(is_numbered ? Span(start, offset) : std::exchange(place, ""),
                 arrow, Excerpt(AsBytes(line), kShownOfLine));
  }
  return text;
}

std::string OpeningTimeline(const Opening& opening) {
  const Trace& trace = opening.trace;
  const std::string_view head =
      std::string_view{opening.received}.substr(0, opening.head_size());
  std::string text;
  std::string written;
  Moment at;
  const auto flush = [&] {
    text += HeadLines(std::exchange(written, ""), "->",
                      at.offset == 0 ? "" : Describe(at), false);
  };
  bool has_head = false;
  const auto show_head = [&] {
    if (std::exchange(has_head, true)) return;
    text += HeadLines(head, "<-", "", true);
    if (const size_t reads = opening.read_ends.size(); reads > 1) {
      text += Line("", "  ",
                   Cat("in ", reads, " reads, the last from byte ",
                       opening.read_ends[reads - 2] + 1));
    }
    if (const size_t size = opening.received.size() - head.size(); size > 0) {
      text += Line(
          "", "  ",
          Cat("with ", Count(size, "byte"), " of frames in the same read"));
    }
  };
  for (const Record& record : trace.records()) {
    if (record.event != Event::kSent || record.at != at) flush();
    at = record.at;
    if (at.offset > 0) show_head();
    if (record.event == Event::kSent) {
      written += AsText(trace.DataOf(record));
    } else {
      text += Line(at.offset > head.size() ? "later" : Describe(at), " =",
                   Describe(trace, record));
    }
  }
  flush();
  show_head();
  return text;
}

class TimelineWriter {
 public:
  TimelineWriter(const Side& side, std::optional<Moment> focus)
      : side_(side), wire_(side.script.wire), focus_(focus) {
    const TargetRow& row = RowOf(side.script.settings.target);
    const bool is_decoder = row.examiner == Examiner::kDecoder;
    const Role role = side.script.settings.role;
    if (side.trace.compression) {
      received_.emplace(wire_, role, side.script.settings.limit,
                        WindowOf(Peer(role), side.trace));
      sent_.emplace(side.trace.sent(), Peer(role), UINT64_MAX,
                    WindowOf(role, side.trace));
    } else if (row.has_connection() || is_decoder) {
      parse_.emplace(ParseRun(side.script, side.trace, is_decoder));
    }
    if (row.examiner != Examiner::kEncoder) AddReceived();
    for (size_t i = 0; i < side.script.calls.size(); ++i) {
      entries_.push_back(
          {{side.script.calls[i].offset, i + 1}, Source::kCall, i});
    }
    for (size_t i = 0; i < side.trace.records().size(); ++i) {
      entries_.push_back({side.trace.records()[i].at, Source::kRecord, i});
    }
    for (const Trace::Blockage& blockage : side.trace.blockages) {
      entries_.push_back({blockage.from, Source::kBlockage});
    }
    for (ByteCursor sent(side.trace.sent()); !sent.empty();) {
      const auto [header, payload, is_whole] = TakeFrame(sent);
      if (is_whole) {
        sent_edges_.push_back(sent_edges_.back() + header.size() +
                              payload.size());
      }
    }
    // In a pair, the moment may be one of the other side.
    if (focus && row.examiner != Examiner::kPair) {
      entries_.push_back({*focus, Source::kFocus});
    }
    std::stable_sort(
        entries_.begin(), entries_.end(),
        [](const Entry& a, const Entry& b) { return a.at < b.at; });
  }

  std::string Write() const {
    constexpr size_t kShownAround = 40;
    const auto focused = static_cast<size_t>(
        std::partition_point(
            entries_.begin(), entries_.end(),
            [&](const Entry& entry) { return !focus_ || entry.at < *focus_; }) -
        entries_.begin());
    std::string text;
    size_t hidden = 0;
    const auto end_gap = [&] {
      if (hidden > 0) text += Line("...", "  ", Count(hidden, "more line"));
      hidden = 0;
    };
    for (size_t i = 0; i < entries_.size(); ++i) {
      if (i < kShownAround ||
          (i + kShownAround >= focused && i < focused + kShownAround)) {
        end_gap();
        text += Write(entries_[i]);
      } else {
        ++hidden;
      }
    }
    end_gap();
    return text;
  }

 private:
  void AddReceived() {
    size_t shown = 0;
    for (size_t i = 0; received_ && i < received_->all().size(); ++i) {
      const library::PlacedFrame& frame = received_->all()[i];
      entries_.push_back({{frame.start + 1}, Source::kCompressedFrame, i});
      shown = std::min(frame.end, wire_.size());
      if (frame.IsMalformed()) break;
    }
    if (parse_) {
      const Stream& stream = parse_->received;
      for (size_t i = 0; i < stream.frames.size(); ++i) {
        const Frame& frame = stream.frames[i];
        if (stream.fault && stream.fault->frame_start == frame.start) break;
        entries_.push_back({{frame.start + 1}, Source::kFrame, i});
        shown = EndOf(frame);
      }
      if (stream.fault) {
        entries_.push_back({{stream.fault->frame_start + 1}, Source::kFault});
        shown = std::min(stream.fault->frame_end, wire_.size());
      }
    }
    if (shown < wire_.size()) {
      entries_.push_back({{shown + 1}, Source::kUnread, shown});
    }
  }

  static size_t EndOf(const Frame& frame) {
    return frame.header_end() + frame.payload_size;
  }

  std::string Write(const Entry& entry) const {
    switch (entry.source) {
      case Source::kFrame:
        return WriteFrame(parse_->received.frames[entry.index]);
      case Source::kCompressedFrame:
        return WriteFrame(received_->all()[entry.index]);
      case Source::kFault:
        return WriteFault(*parse_->received.fault);
      case Source::kUnread:
        return Line(Span(entry.index, wire_.size()), "<-",
                    Excerpt(wire_.subspan(entry.index)) +
                        Cuts(entry.index, wire_.size()));
      case Source::kBlockage:
        return Line("", "-|", "the transport takes no more");
      case Source::kFocus:
        return Line(Describe(entry.at), "!!", "the violation");
      case Source::kCall:
        return Line(Describe(entry.at), "  ",
                    DescribeCall(side_.script.calls[entry.index]));
      default:
        const Record& record = side_.trace.records()[entry.index];
        const bool is_shown_above =
            entry.at.call != 0 && !side_.script.calls.empty();
        return Line(is_shown_above ? "" : Describe(entry.at),
                    record.event == Event::kSent ? "->" : " =",
                    DescribeRecord(record)) +
               InflatedLine(record);
    }
  }

  std::string DescribeRecord(const Record& record) const {
    const Trace& trace = side_.trace;
    if (record.event == Event::kSent && !trace.blockages.empty()) {
      const auto is_edge = [&](size_t offset) {
        return std::binary_search(sent_edges_.begin(), sent_edges_.end(),
                                  offset);
      };
      if (!is_edge(record.data_start) ||
          !is_edge(record.data_start + record.data_size)) {
        return Cat("sent ", Excerpt(trace.DataOf(record)), ", part of a frame");
      }
    }
    return Describe(trace, record);
  }

  std::string WriteFrame(const Frame& frame) const {
    const ByteView payload = parse_->received.PayloadOf(frame);
    return Line(Span(frame.start, EndOf(frame)), "<-",
                Cat(DescribeFrame(frame.header, payload),
                    frame.whole() ? "" : " (unfinished)",
                    Cuts(frame.start, EndOf(frame))));
  }

  std::string WriteFrame(const library::PlacedFrame& frame) const {
    const size_t end = std::min(frame.end, wire_.size());
    const Header header = ParseHeader(wire_.subspan(frame.start));
    std::string text =
        Line(Span(frame.start, end), "<-",
             Cat(frame.compressed ? Describe(header)
                                  : DescribeFrame(header, frame.payload),
                 frame.whole() ? "" : " (unfinished)", Cuts(frame.start, end)));
    text += InflatedLine(frame);
    if (frame.IsMalformed()) text += Line("", "  ", frame.breaches[0].reason);
    return text;
  }

  std::string InflatedLine(const Record& record) const {
    if (!sent_ || record.event != Event::kSent) return "";
    const std::span<const library::PlacedFrame> frames = sent_->all();
    const size_t end = record.data_start + record.data_size;
    const auto frame =
        std::partition_point(frames.begin(), frames.end(),
                             [&](const auto& of) { return of.end < end; });
    return frame != frames.end() && frame->end == end ? InflatedLine(*frame)
                                                      : "";
  }

  // A compressed message is shown at the last of its frames.
  static std::string InflatedLine(const library::PlacedFrame& frame) {
    if (!frame.compressed || frame.compressed->last != &frame) return "";
    const deflate::Inflation& how = frame.compressed->inflation;
    return Line("", "  ", ExcerptOfBlocks(how.blocks)) +
           Line("", "  ",
                Cat("inflates to ", Excerpt(frame.compressed->inflated),
                    how.reason.empty() ? "" : ", and ", how.reason));
  }

  // The first few places within these bytes at which a read ends.
  std::string Cuts(size_t start, size_t end) const {
    constexpr size_t kMostCuts = 4;
    std::string cuts;
    size_t count = 0;
    size_t offset = 0;
    for (const Reads& reads : side_.script.reads) {
      const size_t first =
          std::exchange(offset, offset + reads.size * reads.count);
      if (reads.size == 0 || offset <= start) continue;
      const size_t passed = (start - std::min(start, first)) / reads.size;
      for (size_t cut = first + (passed + 1) * reads.size;
           cut <= offset && cut < end; cut += reads.size) {
        if (++count > kMostCuts) return cuts + ", ...";
        cuts += Cat(count == 1 ? "; cut after byte " : ", ", cut);
      }
    }
    return cuts;
  }

  std::string WriteFault(const Fault& fault) const {
    constexpr size_t kBefore = 13;
    constexpr size_t kAfter = 4;
    const size_t end = std::min(fault.frame_end, wire_.size());
    const size_t offending = fault.offset - 1;
    const size_t first =
        offending - std::min(offending - fault.frame_start, kBefore);
    std::string bytes = first > fault.frame_start ? "..." : "";
    std::string marker;
    for (size_t i = first; i < std::min(end, offending + 1 + kAfter); ++i) {
      if (!bytes.empty()) bytes += ' ';
      if (i == offending) marker.assign(bytes.size(), ' ');
      bytes += Hex(wire_.subspan(i, 1));
    }
    if (end > offending + 1 + kAfter) bytes += " ...";
    const bool is_whole = end - fault.frame_start >= fault.header.size();
    return Line(Span(fault.frame_start, end), "<-",
                (is_whole
                     ? Describe(fault.header)
                     : Cat(Name(fault.header.opcode), ", header unfinished")) +
                    Cuts(fault.frame_start, end)) +
           Line("", "  ", bytes) +
           Line("", "  ",
                Cat(marker, "^^ byte ", fault.offset, " breaks ",
                    Name(fault.rule), ": ", fault.reason));
  }

  static std::string DescribeCall(const Call& call) {
    return Visit(
        call.action,
        [&](const SendCall& send) {
          return Cat(call.is_from_callback ? "on message send " : "send ",
                     Name(send.opcode), send.fin ? "" : " more",
                     send.code ? Cat(" ", *send.code) : "",
                     send.data.empty() ? "" : Cat(" ", Excerpt(send.data)));
        },
        [](const TransportEvent auto& event) { return WriteStep(event, {}); });
  }

  const Side& side_;
  const ByteView wire_;
  const std::optional<Moment> focus_;
  std::optional<ReferenceParse> parse_;
  // In its place, under compression.
  std::optional<library::PlacedFrames> received_;
  std::optional<library::PlacedFrames> sent_;
  std::vector<Entry> entries_;
  std::vector<size_t> sent_edges_ = {0};  // Between the frames that it sent.
};

}  // namespace

std::string Timeline(const Side& side, std::optional<Moment> focus) {
  if (!side.trace.opening) return TimelineWriter(side, focus).Write();
  // The frames' bytes are counted anew, so a moment may be of either part.
  const Opening& opening = *side.trace.opening;
  const std::string frames =
      opening.After().opened ? TimelineWriter(side, std::nullopt).Write() : "";
  return Cat(OpeningTimeline(opening),
             frames.empty() ? "" : "  After the head:\n", frames);
}

}  // namespace wsfuzz
