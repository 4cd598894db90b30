#include "fuzz/harness/tests/faulty_library.h"

#include <utility>

#include "fuzz/monitors/stream.h"
#include "fuzz/protocol/unicode.h"

namespace wsfuzz {
namespace {

Faults planted;

class FaultyConnection {
 public:
  FaultyConnection(const wsfuzz_config& config, wsfuzz_host* host)
      : host_(host),
        is_server_(config.role == WSFUZZ_SERVER),
        limit_(config.limit) {}

  void Receive(ByteView read) {
    bool was_cut = !unread_.empty();
    Append(unread_, read);
    while (!is_closed_ && TakeFrame(std::exchange(was_cut, false))) continue;
  }

  void Send(const wsfuzz_call& call) {
    if (delayed_) Write(Opcode::kPing, *std::exchange(delayed_, std::nullopt));
    const auto opcode = static_cast<Opcode>(call.opcode);
    Bytes payload;
    if (call.has_code) AppendBigEndian(payload, call.code, 2);
    Append(payload, {call.data, call.size});
    if (call.has_code && payload.size() > planted.longest_close_body) {
      payload.resize(planted.longest_close_body);
    }
    if (opcode == Opcode::kPing && planted.delays_ping_calls) {
      delayed_ = payload;
    } else {
      Write(opcode, payload, call.fin);
    }
  }

 private:
  bool TakeFrame(bool was_cut) {
    if (unread_.size() < 2) return false;
    if (planted.ignores_mask_bit) {
      unread_[1] = (unread_[1] & 0x7f) | (is_server_ ? 0x80 : 0);
    }
    const Header header = ParseHeader(unread_);
    if (unread_.size() < header.size()) return false;
    if (IsMalformed(header)) {
      Fail(planted.protocol_error);
      return planted.reads_on_after_failing && Skip(header);
    }
    const bool is_control = IsControl(header.opcode);
    if (is_control ? planted.limits_control_frames && header.length > limit_
                   : header.length > limit_ - message_.size()) {
      return Fail(1009);
    }
    if (unread_.size() - header.size() < header.length) return false;

    const size_t size = header.size() + static_cast<size_t>(header.length);
    Bytes payload;
    AppendMasked(payload, ByteView(unread_).first(size).subspan(header.size()),
                 header.key);
    unread_.erase(unread_.begin(),
                  unread_.begin() + static_cast<ptrdiff_t>(size));
    if (planted.garbles_cut_frames && was_cut && !payload.empty()) {
      payload.back() ^= 0x80;
    }
    if (planted.refuses && planted.refuses({header, payload, type_.has_value(),
                                            was_cut, frames_read_++})) {
      return Fail(planted.refusal_code);
    }
    return is_control ? TakeControl(header.opcode, payload)
                      : TakeData(header, payload);
  }

  bool Skip(const Header& header) {
    if (unread_.size() - header.size() < header.length) return false;
    unread_.erase(unread_.begin(),
                  unread_.begin() +
                      static_cast<ptrdiff_t>(header.size() + header.length));
    is_closed_ = false;
    return true;
  }

  bool IsMalformed(const Header& header) const {
    if ((header.rsv & (planted.ignores_rsv1 ? 3 : 7)) != 0 ||
        !IsDefined(header.opcode) || header.key.has_value() != is_server_ ||
        header.length >> 63 != 0 ||
        (header.form != ShortestForm(header.length) &&
         !planted.ignores_length_form)) {
      return true;
    }
    if (IsControl(header.opcode)) return !header.fin || header.length > 125;
    return StartsMessage(header.opcode) == type_.has_value();
  }

  bool TakeData(const Header& header, ByteView payload) {
    if (!type_) type_ = header.opcode;
    Append(message_, payload);
    if (!header.fin) return true;
    const bool is_text = std::exchange(type_, std::nullopt) == Opcode::kText;
    if (is_text && !IsUtf8(message_)) return Fail(1007);
    Report(is_text ? WSFUZZ_EVENT_TEXT : WSFUZZ_EVENT_BINARY, message_);
    message_.clear();
    return true;
  }

  bool TakeControl(Opcode opcode, ByteView payload) {
    if (opcode == Opcode::kPing) {
      Report(WSFUZZ_EVENT_PING, payload);
      Write(Opcode::kPong, payload);
    } else if (opcode == Opcode::kClose) {
      ByteCursor body(payload);
      const auto code = static_cast<uint16_t>(body.BigEndian(2));
      const ByteView reason = body.Rest();
      if (payload.size() == 1 || (!payload.empty() && !IsValidCloseCode(code) &&
                                  !planted.ignores_close_code)) {
        return planted.refuses_closes_quietly ? TakeControl(opcode, {})
                                              : Fail(planted.protocol_error);
      }
      if (!IsUtf8(reason)) return Fail(1007);
      wsfuzz_report_close(host_, code, reason.data(), reason.size());
      Write(Opcode::kClose, payload.first(payload.size() - reason.size()));
      is_closed_ = true;
    } else if ((planted.traits & WSFUZZ_TRAIT_HIDES_PONGS) == 0) {
      Report(WSFUZZ_EVENT_PONG, payload);
    }
    return true;
  }

  bool Fail(uint16_t code) {
    Bytes body;
    AppendBigEndian(body, code, 2);
    Write(Opcode::kClose, body);
    wsfuzz_report_failure(host_);
    is_closed_ = true;
    return false;
  }

  void Write(Opcode opcode, ByteView payload, bool fin = true) {
    if (opcode == Opcode::kClose && std::exchange(has_sent_close_, true)) {
      return;
    }
    Header header{.fin = fin,
                  .opcode = opcode,
                  .form = ShortestForm(payload.size()),
                  .length = payload.size()};
    const size_t index = frames_written_++;
    if (!is_server_) {
      header.key =
          planted.key ? planted.key(index) : Key{static_cast<uint8_t>(index)};
    }
    Bytes frame;
    AppendHeader(frame, header);
    AppendMasked(frame, payload, header.key);
    Report(WSFUZZ_EVENT_SENT, frame);
  }

  void Report(wsfuzz_event_type type, ByteView data) {
    wsfuzz_report(host_, type, data.data(), data.size());
  }

  wsfuzz_host* host_;
  const bool is_server_;
  const uint64_t limit_;
  Bytes unread_;
  std::optional<Opcode> type_;
  Bytes message_;
  std::optional<Bytes> delayed_;
  size_t frames_read_ = 0;
  size_t frames_written_ = 0;
  bool has_sent_close_ = false;
  bool is_closed_ = false;
};

FaultyConnection* AsFaulty(void* self) {
  return static_cast<FaultyConnection*>(self);
}

}  // namespace

wsfuzz_endpoint FaultyLibrary(Faults faults) {
  planted = std::move(faults);
  return {.version = WSFUZZ_ENDPOINT_VERSION,
          .size = sizeof(wsfuzz_endpoint),
          .name = "faulty",
          .traits = planted.traits,
          .connection = {.open = [](const wsfuzz_config* config,
                                    wsfuzz_host* host) -> void* {
                           return new FaultyConnection(*config, host);
                         },
                         .receive =
                             [](void* self, uint8_t* data, size_t size) {
                               AsFaulty(self)->Receive({data, size});
                             },
                         .destroy = [](void* self) { delete AsFaulty(self); }},
          .send = [](void* self, const wsfuzz_call* call) {
            AsFaulty(self)->Send(*call);
            return true;
          }};
}

}  // namespace wsfuzz
