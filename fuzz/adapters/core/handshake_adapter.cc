#include "handshake_adapter.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <optional>
#include <span>
#include <string_view>

namespace wsfuzz::core {
namespace {

std::string_view ToCore(const wsfuzz_string& string) {
  return {string.data, string.size};
}

Field ToCore(const wsfuzz_field& field) {
  return {ToCore(field.name), ToCore(field.value)};
}

std::optional<DeflateParameters> ToCore(const wsfuzz_deflate_options* options) {
  if (options == nullptr) return std::nullopt;
  return DeflateParameters{
      options->server_no_context_takeover, options->client_no_context_takeover,
      options->server_max_window_bits, options->client_max_window_bits};
}

template <typename To, typename From>
std::span<const To> ArrayToCore(const From* items, const Buffer& memory) {
  auto* array = reinterpret_cast<To*>(memory.bytes().data());
  const size_t count = memory.bytes().size() / sizeof(To);
  for (size_t i = 0; i < count; ++i) new (array + i) To(ToCore(items[i]));
  return {array, count};
}

}  // namespace

HandshakeAdapter::HandshakeAdapter(wsfuzz_host* host,
                                   const wsfuzz_config& config,
                                   const wsfuzz_opening& opening,
                                   const wsfuzz_deflate_options* deflate,
                                   std::span<uint8_t> output)
    : host_(host),
      is_server_(config.role == WSFUZZ_SERVER),
      output_(output),
      // A buffer that cannot be filled acts as any larger one.
      head_(host, config.most_received < opening.head_limit
                      ? config.most_received + 1
                      : opening.head_limit),
      subprotocol_memory_(host,
                          opening.subprotocol_count * sizeof(std::string_view)),
      field_memory_(host, opening.field_count * sizeof(Field)),
      subprotocols_(ArrayToCore<std::string_view>(opening.subprotocols,
                                                  subprotocol_memory_)),
      fields_(ArrayToCore<Field>(opening.fields, field_memory_)),
      wishes_(ToCore(deflate)),
      server_(head_.bytes()),
      client_(head_.bytes()) {
  if (!is_server_) SendRequest(opening);
}

size_t HandshakeAdapter::Receive(std::span<const uint8_t> read) {
  const size_t taken =
      is_server_ ? ReceiveRequest(read) : ReceiveResponse(read);
  const HandshakeState state = is_server_ ? server_.state() : client_.state();
  if (state == HandshakeState::kReading && taken < read.size()) {
    Report(host_, {.type = WSFUZZ_EVENT_STALLED});
  }
  return taken;
}

void HandshakeAdapter::EndTransport() {
  const Event event =
      is_server_ ? server_.EndTransport() : client_.EndTransport();
  if (event.type != EventType::kClose) return;
  ReportBytes(host_, WSFUZZ_EVENT_CLOSE, 0, event.payload, event.code);
  Report(host_, {.type = WSFUZZ_EVENT_STATE, .state = WSFUZZ_CLOSED});
}

std::optional<Connection> HandshakeAdapter::Upgrade(
    KeySource keys, const Options& options) const {
  return is_server_ ? server_.Upgrade(options) : client_.Upgrade(keys, options);
}

// `call(output)` returns the room that it lacked, or zero.
template <typename Call>
void HandshakeAdapter::WithRoom(const Call& call) {
  const size_t room_needed = call(output_);
  if (room_needed != 0 && call(Buffer(host_, room_needed).bytes()) != 0) {
    Report(host_, {.type = WSFUZZ_EVENT_STALLED});
  }
}

void HandshakeAdapter::SendRequest(const wsfuzz_opening& opening) {
  const Offer offer = {.host = ToCore(opening.host),
                       .path = ToCore(opening.path),
                       .origin = ToCore(opening.origin),
                       .subprotocols = subprotocols_,
                       .fields = fields_,
                       .deflate = wishes_};
  Nonce nonce;
  std::memcpy(nonce.data(), opening.nonce, nonce.size());
  WithRoom([&](std::span<uint8_t> output) {
    const SendResult result = client_.SendRequest(offer, nonce, output);
    if (result.status == SendStatus::kSent) {
      ReportBytes(host_, WSFUZZ_EVENT_SENT, 0, output.first(result.written));
    } else if (result.status != SendStatus::kNeedRoom) {
      client_.EndTransport();  // The application gives up.
      ReportFailure(Rule::kInvalidHeadString, 0, {}, 0);
    }
    return result.room_needed;
  });
}

size_t HandshakeAdapter::ReceiveRequest(std::span<const uint8_t> read) {
  HandshakeEvent event;
  WithRoom([&](std::span<uint8_t> output) {
    event = server_.Receive(read, output);
    if (event.type == HandshakeEvent::Type::kFail) {
      ReportFailure(event.rule, event.status, output.first(event.written),
                    event.consumed);
    }
    return event.room_needed;
  });
  if (event.type == HandshakeEvent::Type::kRequest) Answer(event.consumed);
  return event.consumed;
}

size_t HandshakeAdapter::ReceiveResponse(std::span<const uint8_t> read) {
  const HandshakeEvent event = client_.Receive(read);
  if (event.type == HandshakeEvent::Type::kOpen) {
    ReportOpen(client_.response().subprotocol, event.consumed);
  } else if (event.type == HandshakeEvent::Type::kFail) {
    ReportFailure(event.rule, event.status, {}, event.consumed);
  }
  return event.consumed;
}

void HandshakeAdapter::Answer(size_t taken) {
  const Acceptance acceptance = {
      .subprotocol = ChooseSubprotocol(server_.request(), subprotocols_),
      .fields = fields_,
      .deflate = wishes_};
  SendResult result;
  WithRoom([&](std::span<uint8_t> output) {
    result = server_.Accept(acceptance, output);
    if (result.status == SendStatus::kSent) {
      ReportOpen(acceptance.subprotocol, taken);
      ReportBytes(host_, WSFUZZ_EVENT_SENT, taken,
                  output.first(result.written));
    }
    return result.room_needed;
  });
  if (result.status != SendStatus::kInvalidHead) return;

  const uint16_t status = StatusFor(Rule::kInvalidHeadString);
  WithRoom([&](std::span<uint8_t> output) {
    result = server_.Refuse(status, {}, output);
    if (result.status == SendStatus::kSent) {
      ReportFailure(Rule::kInvalidHeadString, status,
                    output.first(result.written), taken);
    }
    return result.room_needed;
  });
}

void HandshakeAdapter::ReportOpen(std::string_view subprotocol, size_t taken) {
  ReportBytes(host_, WSFUZZ_EVENT_OPEN, taken,
              {reinterpret_cast<const uint8_t*>(subprotocol.data()),
               subprotocol.size()});
}

void HandshakeAdapter::ReportFailure(Rule rule, uint16_t status,
                                     std::span<const uint8_t> refusal,
                                     size_t taken) {
  Report(host_, {.type = WSFUZZ_EVENT_FAIL,
                 .consumed = taken,
                 .code = status,
                 .rule = RuleId(rule)});
  if (!refusal.empty()) ReportBytes(host_, WSFUZZ_EVENT_SENT, taken, refusal);
  Report(
      host_,
      {.type = WSFUZZ_EVENT_STATE, .consumed = taken, .state = WSFUZZ_CLOSED});
}

}  // namespace wsfuzz::core
