// The core as an endpoint. This only translates: every decision about the
// protocol, including what to ignore once closed, is left to the core.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "compression.h"
#include "handshake_adapter.h"
#include "host.h"
#include "wsfuzz/core/connection.h"
#include "wsfuzz/core/deflate_connection.h"
#include "wsfuzz/core/frame_decoder.h"
#include "wsfuzz/core/frame_encoder.h"
#include "wsfuzz/core/message_assembler.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz::core {
namespace {

KernelPath ToPath(wsfuzz_kernel_path path) {
  switch (path) {
    case WSFUZZ_KERNELS_PORTABLE:
      return KernelPath::kPortable;
    case WSFUZZ_KERNELS_AVX2:
      return KernelPath::kAvx2;
    case WSFUZZ_KERNELS_AVX512:
      return KernelPath::kAvx512;
    case WSFUZZ_KERNELS_BEST:
      break;
  }
  return Kernels().path();
}

Kernels ToKernels(wsfuzz_kernel_path path) { return Kernels(ToPath(path)); }

FrameHeader ToHeader(const wsfuzz_header& header) {
  return {.opcode = static_cast<Opcode>(header.opcode),
          .fin = header.fin,
          .masked = header.masked,
          .key = MaskKey(header.key),
          .length = header.length};
}

wsfuzz_header FromHeader(const FrameHeader& header) {
  wsfuzz_header result = {.length = header.length,
                          .opcode = static_cast<uint8_t>(header.opcode),
                          .fin = header.fin,
                          .masked = header.masked};
  header.key.CopyTo(result.key);
  return result;
}

wsfuzz_state FromState(State state) {
  if (state == State::kOpen) return WSFUZZ_OPEN;
  return state == State::kClosing ? WSFUZZ_CLOSING : WSFUZZ_CLOSED;
}

bool IsPiece(const Event& event) {
  return (event.type == EventType::kText || event.type == EventType::kBinary) &&
         !event.payload.empty();
}

constexpr size_t kMaxBatchCapacity = 8;

// How many events to ask of ReceiveBatch(), or zero to call Receive(). The
// reports must be the same, so any number may choose: the room if the scenario
// sets one, or else the size of its traffic. An odd one chooses batches.
size_t BatchCapacity(const wsfuzz_config& config) {
  const size_t number =
      config.room != SIZE_MAX ? config.room : config.most_received;
  return number % 2 == 0 ? 0 : 1 + number / 2 % kMaxBatchCapacity;
}

class ConnectionAdapter {
 public:
  ConnectionAdapter(wsfuzz_host* host, const wsfuzz_config& config)
      : config_(config),
        host_(host),
        output_(host, config.room == SIZE_MAX ? kMaxReplySize : config.room),
        message_(host, config.limit < config.most_received
                           ? static_cast<size_t>(config.limit)
                           : config.most_received),
        assembler_(message_.bytes()),
        connection_(config.role == WSFUZZ_SERVER
                        ? Connection::Server(options())
                        : Connection::Client(keys(), options())) {}

  // The same, with the opening handshake still to come.
  ConnectionAdapter(wsfuzz_host* host, const wsfuzz_config& config,
                    const wsfuzz_opening& opening,
                    const wsfuzz_deflate_options* deflate)
      : ConnectionAdapter(host, config) {
    handshake_ = NewAdapter<HandshakeAdapter>(host, config, opening, deflate,
                                              output_.bytes());
  }

  ~ConnectionAdapter() {
    if (handshake_ != nullptr) DeleteAdapter(handshake_);
    if (compression_ != nullptr) DeleteAdapter(compression_);
  }

  wsfuzz_host* host() const { return host_; }

  void Receive(std::span<uint8_t> read) {
    size_t taken = 0;
    if (handshake_ != nullptr) {
      taken = handshake_->Receive(read);
      if (!TakeOver() || taken == read.size()) return;
    }
    do {
      const size_t before = taken;
      const Event event = ReceiveOnce(read, taken, output_.bytes());
      // Inflating can go on with no more input.
      if (compression_ != nullptr && IsPiece(event)) continue;
      if (event.type == EventType::kNeedRoom) {
        const Buffer granted(host_, event.room_needed);
        ReceiveOnce(read, taken, granted.bytes());
      }
      if (taken == before && !read.empty()) {
        return Report(host_, {.type = WSFUZZ_EVENT_STALLED});
      }
    } while (taken < read.size());
  }

  bool Send(const wsfuzz_call& call) {
    if (handshake_ != nullptr) return false;
    SendResult result;
    if (config_.room == SIZE_MAX && call.size > kMaxControlPayload) {
      const size_t room = compression_ != nullptr
                              ? MaxCompressedFrameSize(call.size)
                              : kMaxHeaderSize + call.size;
      result = SendOnce(call, Buffer(host_, room).bytes());
    } else {
      result = SendOnce(call, output_.bytes());
    }
    if (result.status == SendStatus::kNeedRoom) {
      result = SendOnce(call, Buffer(host_, result.room_needed).bytes());
    }
    if (result.status == SendStatus::kNeedRoom) {
      Report(host_, {.type = WSFUZZ_EVENT_STALLED});
    }
    return result.status == SendStatus::kSent;
  }

  void EndTransport() {
    if (handshake_ != nullptr) return handshake_->EndTransport();
    ReportEvent(connection_.EndTransport(), 0);
    ReportEffects({}, 0);
  }

 private:
  Options options() const {
    return {.limit = config_.limit, .kernels = ToKernels(config_.kernels)};
  }

  KeySource keys() { return {NextKey, this}; }

  // Replaces the handshake with its connection, if it has succeeded.
  bool TakeOver() {
    const std::optional<Connection> upgraded =
        handshake_->Upgrade(keys(), options());
    if (!upgraded) return false;
    if (const auto& agreed = handshake_->deflate()) {
      compression_ = NewAdapter<Compression>(host_, config_);
      LazyCodec& codec = compression_->codec();
      connection_ = DeflateConnection(*upgraded, *agreed, codec, codec);
    } else {
      connection_ = DeflateConnection(*upgraded);
    }
    DeleteAdapter(handshake_);
    handshake_ = nullptr;
    return true;
  }

  static MaskKey NextKey(void* context) {
    auto& self = *static_cast<ConnectionAdapter*>(context);
    const size_t index = self.keys_used_++ % self.config_.key_count;
    return MaskKey(self.config_.keys + 4 * index);
  }

  // Makes one call, and returns its last event.
  Event ReceiveOnce(std::span<uint8_t> read, size_t& taken,
                    std::span<uint8_t> output) {
    if (BatchCapacity(config_) != 0) return ReceiveBatch(read, taken, output);
    const Event event =
        connection_.Receive(read.subspan(taken), output,
                            compression_ != nullptr ? compression_->inflated()
                                                    : std::span<uint8_t>());
    taken += event.consumed;
    ReportEvent(event, taken);
    ReportEffects({output.data(), event.written}, taken);
    return event;
  }

  // Inlined, its array would have to be poisoned for every read.
  [[gnu::noinline]] Event ReceiveBatch(std::span<uint8_t> read, size_t& taken,
                                       std::span<uint8_t> output) {
    // The events end with the array, so that a sanitizer sees one too many.
    // They are left unset, so that one sees any that the core has not stored.
    union Unset {
      Unset() {}  // NOLINT(modernize-use-equals-default)
      Event array[kMaxBatchCapacity];
    } unset;
    const auto events = std::span(unset.array).last(BatchCapacity(config_));
    const Batch batch = connection_.ReceiveBatch(
        read.subspan(taken), output, events,
        compression_ != nullptr ? compression_->inflated() : assembler_.room());
    size_t end = taken;
    Event last;
    for (const Event& event : events.first(batch.count)) {
      end += event.consumed;
      ReportEvent(event, end);
      ReportEffects({output.data(), event.written}, end);
      last = event;
    }
    taken += batch.consumed;
    return last;
  }

  SendResult SendOnce(const wsfuzz_call& call, std::span<uint8_t> output) {
    const auto opcode = static_cast<Opcode>(call.opcode);
    const std::span<const uint8_t> data(call.data, call.size);
    SendResult result;
    if (opcode != Opcode::kClose) {
      result = connection_.Send(opcode, data, output,
                                call.fin ? Fin::kLast : Fin::kMore);
    } else if (call.has_code) {
      result = connection_.SendClose(call.code, data, output);
    } else {
      result = connection_.SendClose(output);
    }
    ReportEffects({output.data(), result.written}, 0);
    return result;
  }

  void ReportEvent(const Event& event, size_t taken) {
    switch (event.type) {
      case EventType::kText:
        return ReportPiece(event, WSFUZZ_EVENT_TEXT, taken);
      case EventType::kBinary:
        return ReportPiece(event, WSFUZZ_EVENT_BINARY, taken);
      case EventType::kPing:
        return ReportBytes(host_, WSFUZZ_EVENT_PING, taken, event.payload);
      case EventType::kPong:
        return ReportBytes(host_, WSFUZZ_EVENT_PONG, taken, event.payload);
      case EventType::kClose:
        return ReportBytes(host_, WSFUZZ_EVENT_CLOSE, taken, event.payload,
                           event.code);
      case EventType::kFail:
        return Report(host_, {.type = WSFUZZ_EVENT_FAIL,
                              .consumed = taken,
                              .code = event.code,
                              .rule = RuleId(event.rule)});
      case EventType::kNone:
      case EventType::kNeedRoom:
        return;
    }
  }

  void ReportPiece(const Event& piece, wsfuzz_event_type type, size_t taken) {
    if (!piece.payload.empty()) {
      ReportBytes(host_, WSFUZZ_EVENT_PAYLOAD, taken, piece.payload);
    }
    if (compression_ != nullptr) {
      const std::span<const uint8_t> message =
          compression_->Assemble(piece.payload, piece.ends_message);
      if (piece.ends_message) ReportBytes(host_, type, taken, message);
      return;
    }
    const Assembly assembly = assembler_.Add(piece);
    if (assembly.status == Assembly::Status::kComplete) {
      ReportBytes(host_, type, taken, assembly.message);
    }
  }

  // What a call wrote, whatever else it said, and the state that it left.
  void ReportEffects(std::span<const uint8_t> written, size_t taken) {
    if (!written.empty()) ReportBytes(host_, WSFUZZ_EVENT_SENT, taken, written);
    if (connection_.state() == reported_state_) return;
    reported_state_ = connection_.state();
    Report(host_, {.type = WSFUZZ_EVENT_STATE,
                   .consumed = taken,
                   .state = FromState(reported_state_)});
  }

  const wsfuzz_config& config_;
  wsfuzz_host* host_;
  Buffer output_;
  Buffer message_;
  MessageAssembler assembler_;
  HandshakeAdapter* handshake_ = nullptr;  // Until it has succeeded.
  Compression* compression_ = nullptr;     // Once it is agreed.
  size_t keys_used_ = 0;
  State reported_state_ = State::kOpen;
  DeflateConnection connection_;  // Last, so that a sanitizer sees it overflow.
};

class DecoderAdapter {
 public:
  DecoderAdapter(wsfuzz_host* host, const wsfuzz_config& config)
      : host_(host),
        decoder_(config.role == WSFUZZ_SERVER ? Role::kServer : Role::kClient,
                 ToKernels(config.kernels)) {}

  wsfuzz_host* host() const { return host_; }

  void Receive(std::span<uint8_t> read) {
    size_t taken = 0;
    do {
      const DecodeStep step = decoder_.Decode(read.subspan(taken));
      taken += step.consumed;
      ReportStep(step, taken);
      if (step.consumed == 0 && !read.empty()) {
        return Report(host_, {.type = WSFUZZ_EVENT_STALLED});
      }
    } while (taken < read.size());
  }

 private:
  void ReportStep(const DecodeStep& step, size_t taken) {
    switch (step.type) {
      case DecodeStep::Type::kHeader:
        Report(host_, {.type = WSFUZZ_EVENT_HEADER,
                       .consumed = taken,
                       .header = FromHeader(decoder_.header())});
        break;
      case DecodeStep::Type::kPayload:
        ReportBytes(host_, WSFUZZ_EVENT_PAYLOAD, taken, step.payload);
        break;
      case DecodeStep::Type::kFail:
        Report(host_, {.type = WSFUZZ_EVENT_FAIL,
                       .consumed = taken,
                       .code = CloseCodeFor(step.rule),
                       .rule = RuleId(step.rule)});
        break;
      case DecodeStep::Type::kNone:
        break;
    }
    if (step.ends_frame) {
      Report(host_, {.type = WSFUZZ_EVENT_FRAME_END, .consumed = taken});
    }
  }

  wsfuzz_host* host_;
  FrameDecoder decoder_;
};

// The C entries for an adapter that lives in the host's memory.
template <typename Adapter>
constexpr wsfuzz_receiver kReceiver = {
    .open = [](const wsfuzz_config* config, wsfuzz_host* host) -> void* {
      return NewAdapter<Adapter>(host, *config);
    },
    .receive =
        [](void* self, uint8_t* data, size_t size) {
          static_cast<Adapter*>(self)->Receive({data, size});
        },
    .destroy = [](void* self) { DeleteAdapter(static_cast<Adapter*>(self)); }};

void* OpenHandshakeEntry(const wsfuzz_config* config,
                         const wsfuzz_opening* opening, wsfuzz_host* host) {
  return NewAdapter<ConnectionAdapter>(host, *config, *opening, nullptr);
}

void* OpenDeflateEntry(const wsfuzz_config* config,
                       const wsfuzz_opening* opening,
                       const wsfuzz_deflate_options* options,
                       wsfuzz_host* host) {
  return NewAdapter<ConnectionAdapter>(host, *config, *opening, options);
}

bool SendEntry(void* connection, const wsfuzz_call* call) {
  return static_cast<ConnectionAdapter*>(connection)->Send(*call);
}

void EndTransportEntry(void* connection) {
  static_cast<ConnectionAdapter*>(connection)->EndTransport();
}

size_t EncodeHeaderEntry(const wsfuzz_header* header, uint8_t* out,
                         size_t room) {
  return EncodeHeader(ToHeader(*header), {out, room});
}

size_t EncodeFrameEntry(wsfuzz_kernel_path path, const wsfuzz_header* header,
                        const uint8_t* payload, uint8_t* out, size_t room) {
  return EncodeFrame(ToKernels(path), ToHeader(*header),
                     {payload, static_cast<size_t>(header->length)},
                     {out, room});
}

void MaskEntry(wsfuzz_kernel_path path, uint8_t* data, size_t size,
               const uint8_t key[4], uint64_t offset) {
  Mask(ToKernels(path), {data, size}, MaskKey(key).After(offset));
}

size_t ValidateUtf8Entry(wsfuzz_kernel_path path, uint64_t* state,
                         uint8_t* data, size_t size, const uint8_t* key,
                         uint64_t offset) {
  const auto before = static_cast<Utf8State>(*state);
  const Utf8Progress progress =
      key == nullptr ? ValidateUtf8(ToKernels(path), before, {data, size})
                     : UnmaskUtf8(ToKernels(path), before, {data, size},
                                  MaskKey(key).After(offset));
  *state = static_cast<uint64_t>(progress.state);
  return progress.valid;
}

bool Utf8IsCompleteEntry(uint64_t state) {
  return static_cast<Utf8State>(state) == Utf8State::kComplete;
}

bool HasPathEntry(wsfuzz_kernel_path path) { return IsAvailable(ToPath(path)); }

constexpr wsfuzz_encoder kEncoder = {.encode_header = EncodeHeaderEntry,
                                     .encode_frame = EncodeFrameEntry};

constexpr wsfuzz_kernels kKernels = {.mask = MaskEntry,
                                     .validate_utf8 = ValidateUtf8Entry,
                                     .utf8_is_complete = Utf8IsCompleteEntry,
                                     .has_path = HasPathEntry};

constexpr wsfuzz_handshake kHandshake = {.open = OpenHandshakeEntry};

constexpr wsfuzz_deflate kDeflate = {.open = OpenDeflateEntry};

constexpr wsfuzz_endpoint kEndpoint = {
    .version = WSFUZZ_ENDPOINT_VERSION,
    .size = sizeof(wsfuzz_endpoint),
    .name = "core",
    .traits = WSFUZZ_TRAIT_EXACT | WSFUZZ_TRAIT_NO_HEAP,
    .connection = kReceiver<ConnectionAdapter>,
    .send = SendEntry,
    .end_transport = EndTransportEntry,
    .decoder = &kReceiver<DecoderAdapter>,
    .encoder = &kEncoder,
    .kernels = &kKernels,
    .handshake = &kHandshake,
    .deflate = &kDeflate};

}  // namespace
}  // namespace wsfuzz::core

const wsfuzz_endpoint* wsfuzz_get_endpoint() {
  return &wsfuzz::core::kEndpoint;
}
