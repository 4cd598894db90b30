#include "fuzz/monitors/stream.h"

#include <algorithm>
#include <utility>

#include "fuzz/monitors/header_rules.h"
#include "fuzz/protocol/unicode.h"

namespace wsfuzz {
namespace {

class StreamReader {
 public:
  StreamReader(ByteView wire, const StreamRules& rules)
      : wire_(wire), rules_(rules) {
    stream_.frames_only = rules.frames_only;
    stream_.data.reserve(wire.size());
  }

  Stream Read() && {
    size_t start = 0;
    while (start < wire_.size()) start = ReadFrame(start);
    return std::move(stream_);
  }

 private:
  // Returns where the next frame starts, or kNever if none is to be read.
  size_t ReadFrame(size_t start) {
    const ByteView rest = wire_.subspan(start);
    Frame frame{.header = ParseHeader(rest),
                .start = start,
                .inside_message = message_.has_value()};
    std::optional<Breach> breach = JudgeHeader(frame.header, Context());
    // Rules come in the order of their bytes, so none hides behind this one.
    if (breach && breach->at > rest.size()) return kNever;
    if (!breach && rest.size() < frame.header.size()) return kNever;
    if (!breach) {
      breach = ReadPayload(frame, rest.subspan(frame.header.size()));
      if (!breach) frame.end = FrameEnd(wire_, start, frame.header);
      if (stream_.frames.empty()) stream_.frames.reserve(16);
      stream_.frames.push_back(frame);
    }
    if (breach) SetFault(frame, *breach);
    if (!frame.whole() || rules_.frames_only) return frame.end;
    EndFrame(frame);
    const bool is_last =
        frame.header.opcode == Opcode::kClose && rules_.ends_at_close;
    return is_last ? kNever : frame.end;
  }

  HeaderContext Context() const {
    HeaderContext context{rules_.receiver, rules_.limit, !rules_.frames_only};
    if (message_) context.message_size = message_->data_size;
    return context;
  }

  std::optional<Breach> ReadPayload(Frame& frame, ByteView rest) {
    const Header& header = frame.header;
    const bool is_data = rules_.frames_only || !IsControl(header.opcode);
    Bytes& pool = is_data ? stream_.data : stream_.control_data;
    frame.payload_start = pool.size();
    AppendMasked(pool, ByteCursor(rest).Take(header.length), header.key);
    frame.payload_size = pool.size() - frame.payload_start;
    if (rules_.frames_only) return std::nullopt;

    if (StartsMessage(header.opcode)) {
      message_ = {.type = header.opcode, .data_start = frame.payload_start};
    }
    std::optional<Breach> breach;
    if (header.opcode == Opcode::kClose) {
      breach = JudgeCloseBody(frame);
    } else if (is_data && message_ && message_->type == Opcode::kText) {
      breach = JudgeText(frame, text_, 0);
    }
    pool.resize(frame.payload_start + frame.payload_size);
    return breach;
  }

  std::optional<Breach> JudgeCloseBody(Frame& frame) const {
    if (frame.payload_size < 2) return std::nullopt;
    if (!IsValidCloseCode(ByteCursor(stream_.PayloadOf(frame)).BigEndian(2))) {
      return Breach{frame.header.size() + 2, Id::kM07,
                    "the close code may not be used"};
    }
    Utf8Reader reason;
    return JudgeText(frame, reason, 2);
  }

  // Cuts the frame's payload short of a byte that is refused.
  std::optional<Breach> JudgeText(Frame& frame, Utf8Reader& text,
                                  size_t skipped) const {
    const size_t size = frame.payload_size;
    frame.payload_size =
        skipped + text.Read(stream_.PayloadOf(frame).subspan(skipped));
    const size_t end = frame.header.size() + frame.payload_size;
    if (frame.payload_size < size) {
      return Breach{end + 1, Id::kM08, "no UTF-8 continues with this byte"};
    }
    if (frame.header.fin && size == frame.header.length &&
        text.inside_character()) {
      return Breach{end, Id::kM08, "the text ends inside a character"};
    }
    return std::nullopt;
  }

  void EndFrame(const Frame& frame) {
    if (!message_) return;
    if (IsControl(frame.header.opcode)) {
      ++message_->controls_between;
      return;
    }
    ++message_->fragments;
    message_->data_size += frame.payload_size;
    if (frame.header.fin) {
      message_->end = frame.end;
      stream_.messages.push_back(*std::exchange(message_, std::nullopt));
    }
  }

  void SetFault(const Frame& frame, const Breach& breach) {
    stream_.fault = {.rule = breach.rule,
                     .reason = breach.reason,
                     .frame_start = frame.start,
                     .frame_end = FrameEnd(wire_, frame.start, frame.header),
                     .header = frame.header,
                     .offset = frame.start + breach.at,
                     .code = PropertyOf(breach.rule).rule->code};
  }

  const ByteView wire_;
  const StreamRules rules_;
  Stream stream_;
  std::optional<Message> message_;
  Utf8Reader text_;
};

}  // namespace

size_t FrameEnd(ByteView wire, size_t start, const Header& header) {
  const size_t left = wire.size() - start;
  if (left < header.size() || left - header.size() < header.length) {
    return kNever;
  }
  return start + header.size() + static_cast<size_t>(header.length);
}

bool IsValidCloseCode(uint64_t code) {
  return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) ||
         (code >= 3000 && code <= 4999);
}

ByteView Stream::PayloadOf(const Frame& frame) const {
  const bool is_data = frames_only || !IsControl(frame.header.opcode);
  return ByteView(is_data ? data : control_data)
      .subspan(frame.payload_start, frame.payload_size);
}

ByteView Stream::DataOf(const Message& message) const {
  return ByteView(data).subspan(message.data_start, message.data_size);
}

const Frame* Stream::FrameAt(size_t offset) const {
  const auto frame = std::partition_point(
      frames.begin(), frames.end(),
      [&](const Frame& candidate) { return candidate.end < offset; });
  return frame != frames.end() && frame->start < offset ? &*frame : nullptr;
}

size_t Stream::OffsetOfData(size_t index) const {
  for (const Frame& frame : frames) {
    const bool is_data = frames_only || !IsControl(frame.header.opcode);
    if (is_data && index < frame.payload_start + frame.payload_size) {
      return frame.header_end() + (index - frame.payload_start) + 1;
    }
  }
  return kNever;
}

Stream ReadStream(ByteView wire, const StreamRules& rules) {
  return StreamReader(wire, rules).Read();
}

}  // namespace wsfuzz
