// The fixed parts of a printed GoogleTest case. Each driver calls the core as
// the target of its name does, and logs as gtest_case.cc spells a trace.

#ifndef WSFUZZ_TOOLS_COMMAND_FINDINGS_GTEST_DRIVERS_H_
#define WSFUZZ_TOOLS_COMMAND_FINDINGS_GTEST_DRIVERS_H_

#include <string_view>

namespace wsfuzz::gtest_driver {

inline constexpr std::string_view kIncludes = R"(#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <new>
#include <random>
#include <span>
#include <string>
#include <vector>

)";

inline constexpr std::string_view kBytes = R"(
using Log = std::vector<std::string>;

inline std::string Times(const std::string& hex, size_t count) {
  std::string all;
  while (count-- > 0) all += hex;
  return all;
}

inline std::string Hex(std::span<const uint8_t> bytes) {
  std::string hex;
  for (const uint8_t byte : bytes) {
    hex += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  }
  return hex;
}

// Bytes that end with their allocation, so that a sanitizer sees one too far.
class Buffer {
 public:
  explicit Buffer(const std::string& hex)
      : memory_(::operator new(kAlignment + hex.size() / 2, kBoundary)),
        bytes_(static_cast<uint8_t*>(memory_) + kAlignment, hex.size() / 2) {
    for (size_t i = 0; i < bytes_.size(); ++i) {
      bytes_[i] = static_cast<uint8_t>(std::stoi(hex.substr(2 * i, 2), {}, 16));
    }
  }
  explicit Buffer(size_t size) : Buffer(Times("a5", size)) {}
  Buffer(const Buffer&) = delete;
  ~Buffer() { ::operator delete(memory_, kBoundary); }

  std::span<uint8_t> bytes() const { return bytes_; }

 private:
  static constexpr std::align_val_t kBoundary{64};
  void* memory_;
  std::span<uint8_t> bytes_;
};

inline MaskKey Key(const std::string& hex) {
  return MaskKey(Buffer(hex).bytes().data());
}
)";

inline constexpr std::string_view kReader = R"(
// The outcome may not depend on how reads are cut. So each is cut further, into
// pieces of up to `longest` bytes; 0 leaves it whole.
class Reader {
 public:
  explicit Reader(size_t longest) : longest_(longest), random_(longest) {}
  virtual ~Reader() = default;

  void Receive(const std::string& hex, size_t size = SIZE_MAX / 2) {
    size_t start = 0;
    do {
      size_t piece = size - start / 2 % size;
      if (longest_ > 0) piece = std::min<size_t>(piece, 1 + random_() % longest_);
      const Buffer buffer(hex.substr(start, 2 * piece));
      start += 2 * buffer.bytes().size();
      Take(buffer.bytes());
    } while (start < hex.size());
  }

 protected:
  virtual void Take(std::span<uint8_t> piece) = 0;
  std::string Now() const { return "byte " + std::to_string(offset_) + ": "; }

  size_t offset_ = 0;

 private:
  size_t longest_;
  std::mt19937_64 random_;
};
)";

inline constexpr std::string_view kConnection = R"(
class Endpoint : public Reader {
 public:
  Endpoint(Role role, size_t longest)
      : Reader(longest),
        connection_(std::make_unique<Connection>(
            role == Role::kServer
                ? Connection::Server({kLimit, kKernels})
                : Connection::Client({NextKey, this}, {kLimit, kKernels}))) {}

  void Send(Opcode opcode, const std::string& hex, Fin fin = Fin::kLast) {
    const Buffer payload(hex);
    Call(hex, [&](auto out) {
      return connection_->Send(opcode, payload.bytes(), out, fin);
    });
  }
  void SendClose(uint16_t code, const std::string& hex) {
    const Buffer reason(hex);
    Call(hex, [&](auto out) {
      return connection_->SendClose(code, reason.bytes(), out);
    });
  }
  void SendClose() {
    Call("", [&](auto out) { return connection_->SendClose(out); });
  }
  void EndTransport() { Note(NextCall(), connection_->EndTransport(), {}); }

  // Up to `count` reads of up to `size` bytes, of what `peer` has sent.
  void ReadFrom(Endpoint& peer, uint64_t size = UINT64_MAX, uint64_t count = 1) {
    do {
      const size_t digits = 2 * std::min<uint64_t>(size, peer.unread_.size());
      const std::string hex = peer.unread_.substr(0, digits);
      peer.unread_.erase(0, digits);
      Receive(hex);
    } while (--count > 0 && size > 0 && !peer.unread_.empty());
  }

  Log log;

 private:
  static MaskKey NextKey(void* self) {
    return Key(kKeys[static_cast<Endpoint*>(self)->keys_++ % std::size(kKeys)]);
  }

  std::string NextCall() { return "call " + std::to_string(++calls_) + ": "; }

  void Take(std::span<uint8_t> piece) override {
    size_t room = std::min(kRoom, kMaxReplySize);
    do {
      const Buffer out(room);
      const Event event = connection_->Receive(piece, out.bytes());
      offset_ += event.consumed;
      Note(Now(), event, out.bytes().first(event.written));
      if (event.type == EventType::kNeedRoom) {
        ASSERT_GT(event.room_needed, room) << "no progress";
        room = event.room_needed;
      } else {
        ASSERT_TRUE(event.consumed > 0 || piece.empty()) << "no progress";
        room = std::min(kRoom, kMaxReplySize);
      }
      piece = piece.subspan(event.consumed);
    } while (!piece.empty());
  }

  template <typename Function>
  void Call(const std::string& hex, Function send) {
    const std::string now = NextCall();
    SendResult result{SendStatus::kNeedRoom, 0,
                      std::min(kRoom, hex.size() / 2 + kMaxReplySize)};
    for (int i = 0; i < 2 && result.status == SendStatus::kNeedRoom; ++i) {
      const Buffer out(result.room_needed);
      result = send(out.bytes());
      Note(now, {}, out.bytes().first(result.written));
    }
    if (result.status != SendStatus::kSent) log.push_back(now + "refused");
  }

  void Note(const std::string& now, const Event& event,
            std::span<const uint8_t> sent) {
    const std::string data = Hex(event.payload);
    const std::string code = std::to_string(event.code) + " ";
    if (event.type == EventType::kText || event.type == EventType::kBinary) {
      message_ += data;
      if (event.ends_message) {
        const bool is_text = event.type == EventType::kText;
        log.push_back(now + (is_text ? "text " : "binary ") + message_);
        message_.clear();
      }
    }
    if (event.type == EventType::kPing) log.push_back(now + "ping " + data);
    if (event.type == EventType::kPong) log.push_back(now + "pong " + data);
    if (event.type == EventType::kClose) {
      log.push_back(now + "close " + code + data);
    }
    if (event.type == EventType::kFail) {
      log.push_back(now + "fail " + code + RuleId(event.rule));
    }
    if (!sent.empty()) log.push_back(now + "sent " + Hex(sent));
    unread_ += Hex(sent);
    if (connection_->state() == state_) return;
    state_ = connection_->state();
    const char* const names[] = {"open", "closing", "closed"};
    log.push_back(now + "state " + names[static_cast<int>(state_)]);
  }

  std::unique_ptr<Connection> connection_;
  State state_ = State::kOpen;
  std::string message_;
  std::string unread_;
  size_t keys_ = 0;
  size_t calls_ = 0;
};
)";

inline constexpr std::string_view kDecoder = R"(
class Decoder : public Reader {
 public:
  Decoder(Role role, size_t longest)
      : Reader(longest), decoder_(std::make_unique<FrameDecoder>(role, kKernels)) {}

  Log log;
  std::string payload;  // Of all frames.

 private:
  void Take(std::span<uint8_t> piece) override {
    do {
      const DecodeStep step = decoder_->Decode(piece);
      ASSERT_TRUE(step.consumed > 0 || piece.empty()) << "no progress";
      piece = piece.subspan(step.consumed);
      offset_ += step.consumed;
      payload += Hex(step.payload);
      if (step.type == DecodeStep::Type::kHeader) {
        const FrameHeader& header = decoder_->header();
        uint8_t key[4];
        header.key.CopyTo(key);
        log.push_back(Now() + "opcode " +
                      std::to_string(static_cast<int>(header.opcode)) +
                      (header.fin ? "" : " more") + " length " +
                      std::to_string(header.length) +
                      (header.masked ? " key " + Hex(key) : ""));
      }
      if (step.type == DecodeStep::Type::kFail) {
        log.push_back(Now() + "fail " + std::to_string(CloseCodeFor(step.rule)) +
                      " " + RuleId(step.rule));
      }
      if (step.ends_frame) log.push_back(Now() + "frame end");
    } while (!piece.empty());
  }

  std::unique_ptr<FrameDecoder> decoder_;
};
)";

inline constexpr std::string_view kEncoder = R"(
inline std::string Written(const Buffer& out, size_t size) {
  if (size > out.bytes().size()) return "more than the room";
  if (size > 0) return Hex(out.bytes().first(size));
  return Hex(out.bytes()) == Times("a5", out.bytes().size())
             ? "refused"
             : "refused, but written to";
}

inline std::string Encode(const FrameHeader& header, size_t room) {
  const Buffer out(room);
  return Written(out, EncodeHeader(header, out.bytes()));
}

inline std::string Encode(const FrameHeader& header, const std::string& payload,
                          size_t room) {
  const Buffer out(room);
  return Written(
      out, EncodeFrame(kKernels, header, Buffer(payload).bytes(), out.bytes()));
}
)";

inline constexpr std::string_view kUtf8 = R"(
// Validates each piece twice: as it is, and masked.
class Validator : public Reader {
 public:
  using Reader::Reader;

  std::string outcome() const {
    if (!refusal_.empty()) return refusal_;
    return state_ == Utf8State::kComplete ? "valid" : "unfinished";
  }

 private:
  void Take(std::span<uint8_t> piece) override {
    if (!refusal_.empty()) return;
    const Utf8Progress plain = ValidateUtf8(kKernels, state_, piece);
    ASSERT_LE(plain.valid, piece.size());
    const std::string valid = Hex(piece.first(plain.valid));
    const MaskKey key = Key(kKeys[0]).After(offset_);
    for (size_t i = 0; i < piece.size(); ++i) piece[i] ^= key[i];
    const Utf8Progress masked = UnmaskUtf8(kKernels, state_, piece, key);
    EXPECT_EQ(masked.valid, plain.valid);
    EXPECT_EQ(Hex(piece.first(plain.valid)), valid);
    if (plain.valid == piece.size()) {
      EXPECT_EQ(masked.state, plain.state);
      state_ = plain.state;
      offset_ += piece.size();
    } else {
      offset_ += plain.valid + 1;
      refusal_ = Now() + "refused";
    }
  }

  Utf8State state_ = Utf8State::kComplete;
  std::string refusal_;
};
)";

inline constexpr std::string_view kMask = R"(
class Masker : public Reader {
 public:
  using Reader::Reader;

  // Masks the result again in one piece, as if it straddled offset 2^32.
  std::string Undone() const {
    const Buffer all(masked);
    const uint64_t offset = (uint64_t{1} << 32) - all.bytes().size() / 8 * 4;
    Mask(kKernels, all.bytes(), Key(kKeys[0]).After(offset));
    return Hex(all.bytes());
  }

  std::string masked;

 private:
  void Take(std::span<uint8_t> piece) override {
    Mask(kKernels, piece, Key(kKeys[0]).After(offset_));
    offset_ += piece.size();
    masked += Hex(piece);
  }
};
)";

}  // namespace wsfuzz::gtest_driver

#endif  // WSFUZZ_TOOLS_COMMAND_FINDINGS_GTEST_DRIVERS_H_
