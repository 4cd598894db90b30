#include "fuzz/harness/tests/free_endpoint.h"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <optional>
#include <utility>

#include "fuzz/base/random.h"
#include "fuzz/harness/tests/free_deflate.h"
#include "fuzz/harness/tests/free_handshake.h"
#include "fuzz/protocol/frame_codec.h"
#include "fuzz/protocol/unicode.h"

namespace wsfuzz {
namespace {

wsfuzz_endpoint free_endpoint;
wsfuzz_handshake free_handshake;
FreeHandshake::Habits handshake_habits;

constexpr size_t kMostHeldInVain = 256 << 10;

bool Declares(wsfuzz_trait trait) {
  return (free_endpoint.traits & trait) != 0;
}

void Require(bool condition) {
  if (!condition) std::abort();
}

bool IsInTheRfc(uint64_t code) {
  return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1011) ||
         (code >= 3000 && code <= 4999);
}

uint64_t SeedOf(const wsfuzz_config& config) {
  uint64_t seed = config.room ^ config.limit ^ config.role;
  for (const uint8_t byte : ByteView(config.keys, 4 * config.key_count)) {
    seed = Random(seed + byte).Next();
  }
  return seed;
}

// It shares no rule with the monitors.
class FreeConnection {
 public:
  FreeConnection(const wsfuzz_config& config, wsfuzz_host* host)
      : host_(host),
        is_server_(config.role == WSFUZZ_SERVER),
        limit_(config.limit),
        random_(SeedOf(config)) {
    Require(Declares(WSFUZZ_TRAIT_NO_LIMIT)
                ? limit_ == UINT64_MAX
                : limit_ >= free_endpoint.least_limit);
    Require(free_endpoint.most_limit == 0 ||
            limit_ <= free_endpoint.most_limit);
  }

  void ShakeHands(const wsfuzz_config& config, const wsfuzz_opening& opening,
                  bool compresses) {
    handshake_.emplace(handshake_habits, config, opening, host_, random_.Next(),
                       compresses);
    if (handshake_->has_failed()) Drop();
  }

  void Receive(ByteView read) {
    Require(!read.empty() && !has_no_transport_);
    Require(!has_told_end_ || Declares(WSFUZZ_TRAIT_CHECKS_STATE));
    if (closed_) return;
    if (handshake_) {
      read = handshake_->Take(read);
      if (handshake_->has_failed()) Drop();
      if (handshake_->is_open() && handshake_->agreed() && !codec_) Compress();
      if (read.empty() || closed_) return;
    }
    random_ = Random(random_.Next() + read.size() + read.back());
    Append(unread_, read);
    ReadOn();
  }

  void ResumeWriting() {
    Require(std::exchange(is_blocked_, false) && !has_no_transport_);
    Pump();
    if (!closed_) ReadOn();
  }

  // It refuses the call, or writes at once, or after the read.
  bool SendFromCallback(const wsfuzz_call& call) {
    Require(is_delivering_);
    if (random_.OneIn(4)) return false;
    is_corked_ |= random_.OneIn(2);
    return Send(call);
  }

  bool Send(const wsfuzz_call& call) {
    Require(!handshake_ || handshake_->is_open());
    if (closed_ || closing_) {
      Require(Declares(WSFUZZ_TRAIT_CHECKS_STATE));
      return random_.OneIn(2) && call.opcode != 8;  // It may drop it silently.
    }
    if (is_blocked_ && random_.OneIn(4)) return false;
    const auto opcode = static_cast<Opcode>(call.opcode);
    Bytes payload;
    if (call.has_code) AppendBigEndian(payload, call.code, 2);
    Append(payload, {call.data, call.size});
    // It may cut a long reason at a character. Such a Close is sent at once.
    if (call.has_code && payload.size() > 125 && !sending_ && !is_blocked_ &&
        !is_delivering_ && random_.OneIn(2)) {
      size_t size = 125;
      while (size > 2 && (payload[size] & 0xc0) == 0x80) --size;
      payload.resize(size);
    }
    if (!IsSendable(call, payload)) {
      Require(Declares(WSFUZZ_TRAIT_CHECKS_ARGUMENTS));
      return false;
    }
    if (opcode == Opcode::kClose) {
      closing_ = true;
      if (payload.empty() && random_.OneIn(2)) payload = {0x03, 0xe8};
      if (!sending_ || random_.OneIn(2)) Write(opcode, payload);
      Enter(WSFUZZ_CLOSING);
    } else if (IsControl(opcode)) {
      Require(!Declares(WSFUZZ_TRAIT_NO_PING_CALLS));
      Require(opcode == Opcode::kPing || !Declares(WSFUZZ_TRAIT_NO_PONG_CALLS));
      held_.emplace_back(opcode, payload);
    } else {
      Require(call.fin || !Declares(WSFUZZ_TRAIT_NO_FRAGMENTS));
      SendData(opcode, call.fin, payload);
    }
    Flush();
    return true;
  }

  void EndTransport() {
    has_no_transport_ = true;
    if (!closed_) Drop();
  }

 private:
  void Compress() {
    const auto [server, client] = *handshake_->agreed();
    codec_.emplace(is_server_ ? server : client, is_server_ ? client : server,
                   random_.Next());
    if (!handshake_->turns_down()) return;
    WriteClose(1010);
    Drop();
  }

  // While the transport is blocked, it may stop at any frame.
  void ReadOn() {
    size_t start = 0;
    while (!closed_ && !(is_blocked_ && random_.OneIn(2)) && TakeFrame(start)) {
    }
    unread_.erase(unread_.begin(),
                  unread_.begin() + static_cast<ptrdiff_t>(start));
    // Held up, such a frame could come out after both Closes.
    const bool may_be_late = has_flushed_close_ && free_endpoint.resume_writing;
    if (!closed_ && !may_be_late && random_.OneIn(8)) {
      Write(random_.OneIn(2) ? Opcode::kPing : Opcode::kPong,
            AsBytes("unasked"));
    }
    Flush();
    is_corked_ = false;
    Pump();
  }

  // Returns whether a whole frame was there.
  bool TakeFrame(size_t& start) {
    const ByteView rest = ByteView(unread_).subspan(start);
    const Header header = ParseHeader(rest);
    if (rest.size() < header.size()) return false;
    const bool is_whole = rest.size() - header.size() >= header.length;
    const bool is_control = IsControl(header.opcode);
    // It may bound a compressed message's own size too.
    const uint64_t held = compressed_size_.value_or(message_.size());
    const bool is_too_long =
        (!is_control || Declares(WSFUZZ_TRAIT_LIMIT_BINDS_CONTROL)) &&
        (held > limit_ || header.length > limit_ - held ||
         (Declares(WSFUZZ_TRAIT_LIMIT_EXCLUSIVE) &&
          header.length == limit_ - held));
    // It may wait for the end of what is too long, but not at any cost.
    if (is_too_long && rest.size() + message_.size() > limit_ &&
        rest.size() + message_.size() - limit_ > kMostHeldInVain &&
        (!Declares(WSFUZZ_TRAIT_LIMIT_PER_FRAME) || header.length > limit_)) {
      return Fail(1009);
    }
    if (!is_whole && !random_.OneIn(4)) return false;
    if (is_too_long && random_.OneIn(2)) return Fail(1009);
    if (IsMalformed(header)) return Fail(1002);
    // Every library has some limit.
    if (!is_whole) return header.length >> 32 != 0 && Fail(1009);
    Bytes payload;
    AppendMasked(
        payload,
        rest.subspan(header.size(), static_cast<size_t>(header.length)),
        header.key);
    start += header.size() + payload.size();
    if (header.opcode == Opcode::kClose) {
      TakeClose(payload);
    } else if (is_control) {
      TakePingOrPong(header.opcode == Opcode::kPing, payload);
    } else {
      TakeData(header, payload);
    }
    return true;
  }

  bool IsMalformed(const Header& header) const {
    const bool may_be_compressed = codec_ && StartsMessage(header.opcode);
    if ((header.rsv & ~(may_be_compressed ? kRsv1 : 0)) != 0 ||
        !IsDefined(header.opcode) || header.key.has_value() != is_server_ ||
        header.length >> 63 != 0 ||
        header.form != ShortestForm(header.length)) {
      return true;
    }
    if (IsControl(header.opcode)) return !header.fin || header.length > 125;
    return StartsMessage(header.opcode) == receiving_.has_value();
  }

  void TakeData(const Header& header, ByteView payload) {
    if (!receiving_) receiving_ = header.opcode;
    if (header.rsv != 0) compressed_size_ = 0;
    if (compressed_size_) {
      *compressed_size_ += payload.size();
      if (!codec_->Inflate(payload, header.fin, limit_, message_)) {
        return void(Fail(random_.Pick<uint16_t>({1002, 1007})));
      }
      if (message_.size() > limit_) return void(Fail(1009));
    } else {
      Append(message_, payload);
    }
    const bool is_text = receiving_ == Opcode::kText;
    if (!header.fin && !random_.OneIn(4)) return;
    const bool is_bad_text = is_text && Validates() &&
                             (header.fin ? !IsUtf8(message_) : !BeginsText());
    const size_t counted = Declares(WSFUZZ_TRAIT_LIMIT_PER_FRAME)
                               ? payload.size()
                               : message_.size();
    if (counted > limit_ && (!is_bad_text || random_.OneIn(2))) {
      Fail(1009);
    } else if (is_bad_text) {
      Fail(1007);
    } else if (header.fin) {
      if (Declares(WSFUZZ_TRAIT_ECHOES)) {
        SendData(*receiving_, /*fin=*/true, message_);
      } else if (!LosesInterest()) {
        is_delivering_ = true;
        Report(is_text ? WSFUZZ_EVENT_TEXT : WSFUZZ_EVENT_BINARY, message_);
        is_delivering_ = false;
      }
      message_.clear();
      text_.emplace();
      checked_ = 0;
      receiving_.reset();
      compressed_size_.reset();
    }
  }

  // Reads on from where it last stopped, so that its work is linear.
  bool BeginsText() {
    if (!text_) return false;
    const ByteView rest = ByteView(message_).subspan(checked_);
    checked_ = message_.size();
    if (text_->Read(rest) < rest.size()) text_.reset();
    return text_.has_value();
  }

  void TakePingOrPong(bool is_ping, const Bytes& payload) {
    if (!LosesInterest() && !Declares(is_ping ? WSFUZZ_TRAIT_HIDES_PINGS
                                              : WSFUZZ_TRAIT_HIDES_PONGS)) {
      Report(is_ping ? WSFUZZ_EVENT_PING : WSFUZZ_EVENT_PONG, payload);
    }
    if (!is_ping || Declares(WSFUZZ_TRAIT_APP_ANSWERS_PINGS)) return;
    if (pong_ && random_.OneIn(2)) Write(Opcode::kPong, *pong_);
    pong_ = payload;
  }

  void TakeClose(ByteView payload) {
    ByteCursor body(payload);
    const auto code = static_cast<uint16_t>(body.BigEndian(2));
    const ByteView reason = body.Rest();
    const bool is_later = (code >= 1012 && code <= 1014) || code >= 5000;
    if (payload.size() == 1 || (!payload.empty() && !IsInTheRfc(code) &&
                                (!is_later || random_.OneIn(2)))) {
      Fail(1002);
    } else if (!IsUtf8(reason) && Validates()) {
      Fail(random_.Pick<uint16_t>({1002, 1007}));
    } else {
      if (!Declares(WSFUZZ_TRAIT_HIDES_CLOSE)) {
        has_told_end_ = true;
        wsfuzz_report_close(host_, code, reason.data(),
                            random_.OneIn(4) ? 0 : reason.size());
      }
      if (!Declares(WSFUZZ_TRAIT_APP_ANSWERS_CLOSE) &&
          (!sending_ || random_.OneIn(2))) {
        WriteClose(random_.Pick<uint16_t>({code, 0, 1000, 1002, 4000}));
      }
      Finish();
    }
  }

  // Returns false, for its callers to pass on.
  bool Fail(uint16_t code) {
    const bool is_silent = closing_ || random_.OneIn(3);
    if (!is_silent) WriteClose(random_.Pick<uint16_t>({code, code, 0, 1008}));
    is_silent || random_.OneIn(2) ? Drop() : Finish();
    return false;
  }

  void Drop() {
    has_told_end_ = true;
    if (!queue_.empty() && random_.OneIn(2)) queue_.clear();
    random_.OneIn(2) ? wsfuzz_report_failure(host_)
                     : wsfuzz_report_close(host_, 1006, nullptr, 0);
    Finish();
  }

  void Finish() {
    closed_ = true;
    Enter(WSFUZZ_CLOSED);
  }

  // An application that echoes must not send bad text back.
  bool Validates() {
    return !Declares(WSFUZZ_TRAIT_APP_VALIDATES_UTF8) ||
           Declares(WSFUZZ_TRAIT_ECHOES) || random_.OneIn(4);
  }

  bool LosesInterest() { return closing_ && random_.OneIn(2); }

  bool IsSendable(const wsfuzz_call& call, ByteView payload) const {
    const auto opcode = static_cast<Opcode>(call.opcode);
    if (IsControl(opcode)) {
      return payload.size() <= 125 &&
             (!call.has_code ||
              (IsInTheRfc(call.code) && IsUtf8(payload.subspan(2))));
    }
    if (StartsMessage(opcode) == sending_.has_value()) return false;
    if (sending_.value_or(opcode) != Opcode::kText) return true;
    Utf8Reader text = sent_text_;
    return text.Read(payload) == payload.size() &&
           !(call.fin && text.inside_character());
  }

  // It joins and cuts fragments as it likes.
  void SendData(Opcode opcode, bool fin, ByteView payload) {
    if (!sending_) {
      sending_ = next_opcode_ = opcode;
      sends_compressed_ = codec_ && !random_.OneIn(4);
    }
    if (sending_ == Opcode::kText) sent_text_.Read(payload);
    Append(unsent_, payload);
    if (!fin && random_.OneIn(2)) return;
    if (sends_compressed_) unsent_ = codec_->Deflate(unsent_, fin);
    ByteCursor rest(unsent_);
    while (random_.OneIn(3)) {
      Write(std::exchange(next_opcode_, Opcode::kContinuation),
            rest.Take(random_.Below(unsent_.size() + 1)), false);
      if (random_.OneIn(4)) Write(Opcode::kPing, {});
    }
    Write(std::exchange(next_opcode_, Opcode::kContinuation), rest.Rest(), fin);
    unsent_.clear();
    if (fin) sending_.reset();
  }

  // Control frames may wait for the outgoing message, and be lost to an ending.
  void Flush() {
    if (closed_ || (sending_ && random_.OneIn(2))) return;
    for (const auto& [opcode, payload] : std::exchange(held_, {})) {
      Write(opcode, payload);
    }
    if (pong_) Write(Opcode::kPong, *std::exchange(pong_, std::nullopt));
  }

  void WriteClose(uint16_t code) {
    if (closing_) return;
    Bytes body;
    if (code != 0) AppendBigEndian(body, code, 2);
    if (code != 0 && random_.OneIn(2)) Append(body, AsBytes("bye"));
    Write(Opcode::kClose, body);
  }

  void Write(Opcode opcode, ByteView payload, bool fin = true) {
    Header header{.fin = fin,
                  .opcode = opcode,
                  .form = ShortestForm(payload.size()),
                  .length = payload.size()};
    if (sends_compressed_ && StartsMessage(opcode)) header.rsv = kRsv1;
    auto place = queue_.end();
    // A control frame may overtake the data that is not begun, which a Close
    // then leaves unsent.
    if (IsControl(opcode) && !queue_.empty() && random_.OneIn(2)) {
      while (place != queue_.begin() && !place[-1].is_begun &&
             !IsControl(place[-1].header.opcode)) {
        --place;
      }
      if (opcode == Opcode::kClose) place = queue_.erase(place, queue_.end());
    }
    queue_.insert(place, {header, {payload.begin(), payload.end()}});
    Pump();
  }

  // Writes each frame in two pieces, for as long as the transport takes them.
  void Pump() {
    while (!queue_.empty() && !is_blocked_ && !is_corked_) {
      auto& [header, bytes, is_begun] = queue_.front();
      if (!std::exchange(is_begun, true)) Encode(header, bytes);
      const size_t cut = random_.Below(bytes.size());
      size_t taken = wsfuzz_write(host_, bytes.data(), cut);
      if (taken == cut) {
        taken += wsfuzz_write(host_, bytes.data() + cut, bytes.size() - cut);
      }
      bytes.erase(bytes.begin(), bytes.begin() + static_cast<ptrdiff_t>(taken));
      is_blocked_ = !bytes.empty();
      if (!is_blocked_) queue_.pop_front();
    }
    has_flushed_close_ |= closing_ && queue_.empty();
  }

  void Encode(Header& header, Bytes& bytes) {
    if (!is_server_) {
      // Up to three frames in a row may share a key.
      const size_t key = Declares(WSFUZZ_TRAIT_FIXED_KEYS) ? 0 : frames_++ / 3;
      header.key = {static_cast<uint8_t>(key), 0, 0, 0};
    }
    const Bytes payload = std::exchange(bytes, {});
    AppendHeader(bytes, header);
    AppendMasked(bytes, payload, header.key);
  }

  void Report(wsfuzz_event_type type, ByteView data) {
    wsfuzz_report(host_, type, data.data(), data.size());
  }

  void Enter(wsfuzz_state state) {
    if (!Declares(WSFUZZ_TRAIT_REPORTS_STATE)) return;
    const wsfuzz_event event{.type = WSFUZZ_EVENT_STATE, .state = state};
    host_->report(host_, &event);
  }

  wsfuzz_host* host_;
  const bool is_server_;
  const uint64_t limit_;
  Random random_;
  std::optional<FreeHandshake> handshake_;
  std::optional<FreeDeflate> codec_;
  bool closing_ = false;
  bool closed_ = false;
  bool has_told_end_ = false;
  bool has_no_transport_ = false;

  Bytes unread_;
  std::optional<Opcode> receiving_;
  Bytes message_;
  std::optional<uint64_t> compressed_size_;
  std::optional<Utf8Reader> text_ = Utf8Reader();  // Unset after a flaw.
  size_t checked_ = 0;

  std::optional<Opcode> sending_;
  Opcode next_opcode_ = Opcode::kText;
  bool sends_compressed_ = false;
  Utf8Reader sent_text_;
  Bytes unsent_;
  std::vector<std::pair<Opcode, Bytes>> held_;
  std::optional<Bytes> pong_;
  size_t frames_ = 0;

  struct Queued {
    Header header;
    Bytes bytes;  // The payload, or once begun what is left of the frame.
    bool is_begun = false;
  };
  std::deque<Queued> queue_;
  bool is_blocked_ = false;
  bool has_flushed_close_ = false;
  bool is_corked_ = false;
  bool is_delivering_ = false;
};

FreeConnection* AsFree(void* self) {
  return static_cast<FreeConnection*>(self);
}

void* OpenFree(const wsfuzz_config& config, const wsfuzz_opening& opening,
               bool compresses, wsfuzz_host* host) {
  auto* self = new FreeConnection(config, host);
  self->ShakeHands(config, opening, compresses);
  return self;
}

// It need not heed the application's wishes.
constexpr wsfuzz_deflate kFreeDeflate = {
    .open = [](const wsfuzz_config* config, const wsfuzz_opening* opening,
               const wsfuzz_deflate_options*, wsfuzz_host* host) {
      return OpenFree(*config, *opening, /*compresses=*/true, host);
    }};

}  // namespace

const wsfuzz_endpoint& FreeEndpoint(uint64_t choice) {
  free_endpoint = {
      .version = WSFUZZ_ENDPOINT_VERSION,
      .size = sizeof(wsfuzz_endpoint),
      .name = "free",
      .connection = {.open = [](const wsfuzz_config* config, wsfuzz_host* host)
                         -> void* { return new FreeConnection(*config, host); },
                     .receive =
                         [](void* self, uint8_t* data, size_t size) {
                           AsFree(self)->Receive({data, size});
                         },
                     .destroy = [](void* self) { delete AsFree(self); }},
      .send = [](void* self, const wsfuzz_call* call) {
        return AsFree(self)->Send(*call);
      }};
  Random random(choice);
  const std::pair<uint32_t, uint32_t> alternatives[] = {
      {WSFUZZ_TRAIT_HIDES_PINGS, WSFUZZ_TRAIT_APP_ANSWERS_PINGS},
      {WSFUZZ_TRAIT_HIDES_CLOSE, WSFUZZ_TRAIT_APP_ANSWERS_CLOSE},
      {WSFUZZ_TRAIT_HIDES_PONGS, 0},
      {WSFUZZ_TRAIT_NO_LIMIT, 0},
      {WSFUZZ_TRAIT_APP_VALIDATES_UTF8, 0},
      {WSFUZZ_TRAIT_FIXED_KEYS, 0},
      {WSFUZZ_TRAIT_NO_PONG_CALLS, 0},
      {WSFUZZ_TRAIT_NO_FRAGMENTS, WSFUZZ_TRAIT_NO_PING_CALLS},
      {WSFUZZ_TRAIT_CHECKS_STATE, WSFUZZ_TRAIT_CHECKS_STATE},
      {WSFUZZ_TRAIT_CHECKS_ARGUMENTS, WSFUZZ_TRAIT_CHECKS_ARGUMENTS},
      {WSFUZZ_TRAIT_REPORTS_STATE, WSFUZZ_TRAIT_REPORTS_STATE}};
  for (const auto& [one, other] : alternatives) {
    free_endpoint.traits |= random.Pick<uint32_t>({0, 0, one, other});
  }
  for (const wsfuzz_trait counting :
       {WSFUZZ_TRAIT_LIMIT_PER_FRAME, WSFUZZ_TRAIT_LIMIT_BINDS_CONTROL,
        WSFUZZ_TRAIT_LIMIT_EXCLUSIVE}) {
    if (!Declares(WSFUZZ_TRAIT_NO_LIMIT) && random.OneIn(4)) {
      free_endpoint.traits |= counting;
    }
  }
  if (random.OneIn(6)) {
    free_endpoint.traits |=
        random.OneIn(4) ? WSFUZZ_TRAIT_NO_CALLS : WSFUZZ_TRAIT_ECHOES;
    free_endpoint.send = nullptr;
  }
  if (!Declares(WSFUZZ_TRAIT_NO_LIMIT) && random.OneIn(3)) {
    free_endpoint.least_limit = 4;
    free_endpoint.most_limit = 300;
  }
  if (!random.OneIn(4)) {
    free_endpoint.end_transport = [](void* self) {
      AsFree(self)->EndTransport();
    };
  }
  if (!random.OneIn(4)) {
    free_endpoint.resume_writing = [](void* self) {
      AsFree(self)->ResumeWriting();
    };
  }
  if (!random.OneIn(8)) {
    free_endpoint.send_from_callback = [](void* self, const wsfuzz_call* call) {
      return AsFree(self)->SendFromCallback(*call);
    };
  }
  handshake_habits = {.head_limit = random.Pick<size_t>({4096, 8192, 80000}),
                      .speaks_version_8 = random.OneIn(3),
                      .has_fixed_keys = Declares(WSFUZZ_TRAIT_FIXED_KEYS),
                      .fewest_bits = random.Pick<uint8_t>({8, 9})};
  free_handshake = {
      .open = [](const wsfuzz_config* config, const wsfuzz_opening* opening,
                 wsfuzz_host* host) -> void* {
        return OpenFree(*config, *opening, /*compresses=*/false, host);
      },
      .head_limit = random.OneIn(2) ? handshake_habits.head_limit : 0};
  free_endpoint.handshake = &free_handshake;
  free_endpoint.deflate = &kFreeDeflate;
  return free_endpoint;
}

}  // namespace wsfuzz
