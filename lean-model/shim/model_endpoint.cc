#include "model_endpoint.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <span>

#include "runtime.h"

namespace wsfuzz::model {
namespace {

constexpr size_t kKeySize = 4;

// One reference to a Lean object.
class Owned {
 public:
  explicit Owned(lean_object* object) : object_(object) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { lean_dec(object_); }

  lean_object* get() const { return object_; }
  lean_object* field(unsigned index) const {
    return lean_ctor_get(object_, index);
  }

 private:
  lean_object* object_;
};

lean_object* ToLean(const uint8_t* data, size_t size) {
  lean_object* array = lean_alloc_sarray(1, size, size);
  std::copy_n(data, size, lean_sarray_cptr(array));
  return array;
}

lean_object* ToLean(const wsfuzz_string& string) {
  return ToLean(reinterpret_cast<const uint8_t*>(string.data), string.size);
}

// An array with the string that `string_of` gives for each item.
template <typename Item, typename Projection = std::identity>
lean_object* ToLeanArray(std::span<const Item> items,
                         Projection string_of = {}) {
  lean_object* array = lean_alloc_array(items.size(), items.size());
  std::transform(
      items.begin(), items.end(), lean_array_cptr(array),
      [&](const Item& item) { return ToLean(std::invoke(string_of, item)); });
  return array;
}

std::span<const uint8_t> BytesOf(lean_object* array) {
  return {lean_sarray_cptr(array), lean_sarray_size(array)};
}

// The layout of Export.Report: its objects in order, and then its type.
enum ReportField { kConsumed, kData, kCode, kLength, kRule, kObjectFields };
constexpr uint8_t kRefused = WSFUZZ_EVENT_OPEN + 1;

uint8_t TypeOf(lean_object* report) {
  return lean_ctor_get_uint8(report, kObjectFields * sizeof(lean_object*));
}

// The event points into the report.
wsfuzz_event ToEvent(lean_object* report) {
  const auto number = [report](ReportField field) {
    return lean_uint64_of_nat(lean_ctor_get(report, field));
  };
  const std::span data = BytesOf(lean_ctor_get(report, kData));
  wsfuzz_event event = {.type = static_cast<wsfuzz_event_type>(TypeOf(report)),
                        .consumed = number(kConsumed)};
  if (event.type == WSFUZZ_EVENT_STATE) {
    event.state = static_cast<wsfuzz_state>(number(kCode));
  } else if (event.type == WSFUZZ_EVENT_HEADER) {
    event.header = {.length = number(kLength),
                    .opcode = static_cast<uint8_t>(number(kCode) & 0x0F),
                    .fin = (number(kCode) & 0x80) != 0,
                    .masked = !data.empty()};
    std::copy(data.begin(), data.end(), event.header.key);
  } else {
    event.data = data.data();
    event.size = data.size();
    event.code = static_cast<uint16_t>(number(kCode));
  }
  if (event.type == WSFUZZ_EVENT_FAIL) {
    // A constant of the model, which outlives the report.
    event.rule = lean_string_cstr(lean_ctor_get(report, kRule));
  }
  return event;
}

// A connection or a decoder.
struct Handle {
  wsfuzz_host* host;
  lean_object* state;
  bool deflates = false;  // The state is an Export.DeflateSession.
};

void* NewHandle(wsfuzz_host* host, lean_object* state) {
  return new (host->allocate(host, sizeof(Handle))) Handle{host, state};
}

void Destroy(void* self) {
  auto* handle = static_cast<Handle*>(self);
  lean_dec(handle->state);
  handle->host->release(handle->host, handle);
}

// Gives the state to `function`, keeps the one it returns, and passes its
// reports on. Returns false if a call was refused.
template <auto function, typename... Arguments>
bool Advance(void* self, Arguments... arguments) {
  auto* handle = static_cast<Handle*>(self);
  const Owned result(function(handle->state, arguments...));
  handle->state = result.field(0);
  lean_inc(handle->state);
  lean_object* reports = result.field(1);
  for (lean_object* report :
       std::span(lean_array_cptr(reports), lean_array_size(reports))) {
    if (TypeOf(report) == kRefused) return false;
    const wsfuzz_event event = ToEvent(report);
    handle->host->report(handle->host, &event);
  }
  return true;
}

void* OpenConnection(const wsfuzz_config* config, wsfuzz_host* host) {
  return NewHandle(
      host,
      wsfuzz_model_open(config->role == WSFUZZ_CLIENT, config->limit,
                        ToLean(config->keys, kKeySize * config->key_count)));
}

// Returns the session before its handshake, and its first reports.
lean_object* ShakeHands(lean_object* session, const wsfuzz_opening* opening) {
  const std::span fields(opening->fields, opening->field_count);
  return wsfuzz_model_shake_hands(
      session, ToLean(opening->path), ToLean(opening->host),
      ToLean(opening->origin),
      ToLeanArray(std::span(opening->subprotocols, opening->subprotocol_count)),
      ToLeanArray(fields, &wsfuzz_field::name),
      ToLeanArray(fields, &wsfuzz_field::value), opening->head_limit,
      ToLean(opening->nonce, sizeof(opening->nonce)));
}

// The same with compression. The plain session only carries the setup.
lean_object* StartDeflate(lean_object* session, const wsfuzz_opening* opening,
                          const wsfuzz_deflate_options* options) {
  const Owned plain(ShakeHands(session, opening));
  lean_inc(plain.field(0));
  return wsfuzz_model_deflate_start(
      plain.field(0), options->server_no_context_takeover,
      options->client_no_context_takeover, options->server_max_window_bits,
      options->client_max_window_bits);
}

void* OpenHandshake(const wsfuzz_config* config, const wsfuzz_opening* opening,
                    wsfuzz_host* host) {
  void* self = OpenConnection(config, host);
  Advance<ShakeHands>(self, opening);
  return self;
}

void* OpenDeflate(const wsfuzz_config* config, const wsfuzz_opening* opening,
                  const wsfuzz_deflate_options* options, wsfuzz_host* host) {
  void* self = OpenConnection(config, host);
  static_cast<Handle*>(self)->deflates = true;
  Advance<StartDeflate>(self, opening, options);
  return self;
}

// Advances a connection by the function for its type of session.
template <auto plain, auto deflating, typename... Arguments>
bool AdvanceSession(void* self, Arguments... arguments) {
  return static_cast<Handle*>(self)->deflates
             ? Advance<deflating>(self, arguments...)
             : Advance<plain>(self, arguments...);
}

void Receive(void* self, uint8_t* data, size_t size) {
  AdvanceSession<wsfuzz_model_receive, wsfuzz_model_deflate_receive>(
      self, ToLean(data, size));
}

bool Send(void* self, const wsfuzz_call* call) {
  return AdvanceSession<wsfuzz_model_send, wsfuzz_model_deflate_send>(
      self, call->opcode, call->fin, call->has_code, call->code,
      ToLean(call->data, call->size));
}

void EndTransport(void* self) {
  AdvanceSession<wsfuzz_model_end_transport,
                 wsfuzz_model_deflate_end_transport>(self);
}

void* OpenDecoder(const wsfuzz_config* config, wsfuzz_host* host) {
  return NewHandle(host,
                   wsfuzz_model_open_decoder(config->role == WSFUZZ_CLIENT));
}

void Decode(void* self, uint8_t* data, size_t size) {
  Advance<wsfuzz_model_decode>(self, ToLean(data, size));
}

size_t Encode(const wsfuzz_header& header, lean_object* payload, uint8_t* out,
              size_t room) {
  const Owned encoded(wsfuzz_model_encode(
      header.fin, header.opcode, header.length,
      ToLean(header.key, header.masked ? kKeySize : 0), payload));
  const std::span bytes = BytesOf(encoded.get());
  if (bytes.size() > room) return 0;
  std::copy(bytes.begin(), bytes.end(), out);
  return bytes.size();
}

size_t EncodeHeader(const wsfuzz_header* header, uint8_t* out, size_t room) {
  return Encode(*header, ToLean(nullptr, 0), out, room);
}

size_t EncodeFrame(wsfuzz_kernel_path /*path*/, const wsfuzz_header* header,
                   const uint8_t* payload, uint8_t* out, size_t room) {
  // A length that cannot be written need not have a payload behind it.
  if (header->length > room || header->length > INT64_MAX) return 0;
  return Encode(*header, ToLean(payload, header->length), out, room);
}

void Mask(wsfuzz_kernel_path /*path*/, uint8_t* data, size_t size,
          const uint8_t key[4], uint64_t offset) {
  const Owned masked(
      wsfuzz_model_mask(ToLean(key, kKeySize), offset, ToLean(data, size)));
  std::copy_n(lean_sarray_cptr(masked.get()), size, data);
}

size_t ValidateUtf8(wsfuzz_kernel_path path, uint64_t* state, uint8_t* data,
                    size_t size, const uint8_t* key, uint64_t offset) {
  if (key != nullptr) Mask(path, data, size, key, offset);
  const Owned result(wsfuzz_model_validate_utf8(*state, ToLean(data, size)));
  *state = lean_uint64_of_nat(result.field(1));
  return lean_usize_of_nat(result.field(0));
}

bool Utf8IsComplete(uint64_t state) {
  return wsfuzz_model_utf8_is_complete(state) != 0;
}

constexpr wsfuzz_receiver kDecoder = {
    .open = OpenDecoder, .receive = Decode, .destroy = Destroy};
constexpr wsfuzz_encoder kEncoder = {.encode_header = EncodeHeader,
                                     .encode_frame = EncodeFrame};
constexpr wsfuzz_kernels kKernels = {.mask = Mask,
                                     .validate_utf8 = ValidateUtf8,
                                     .utf8_is_complete = Utf8IsComplete};
constexpr wsfuzz_handshake kHandshake = {.open = OpenHandshake};
constexpr wsfuzz_deflate kDeflate = {.open = OpenDeflate};
constexpr wsfuzz_endpoint kModel = {.version = WSFUZZ_ENDPOINT_VERSION,
                                    .size = sizeof(wsfuzz_endpoint),
                                    .name = "model",
                                    .traits = WSFUZZ_TRAIT_EXACT,
                                    .connection = {.open = OpenConnection,
                                                   .receive = Receive,
                                                   .destroy = Destroy},
                                    .send = Send,
                                    .end_transport = EndTransport,
                                    .decoder = &kDecoder,
                                    .encoder = &kEncoder,
                                    .kernels = &kKernels,
                                    .handshake = &kHandshake,
                                    .deflate = &kDeflate};

}  // namespace
}  // namespace wsfuzz::model

const wsfuzz_endpoint* wsfuzz_get_model() {
  [[maybe_unused]] static const bool started =
      (wsfuzz::model::StartRuntime(), true);
  return &wsfuzz::model::kModel;
}
