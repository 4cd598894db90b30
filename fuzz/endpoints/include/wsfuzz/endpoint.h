// The interface between wsfuzz and a WebSocket implementation under test.
//
// An adapter defines wsfuzz_get_endpoint(). The harness opens connections
// through the table it returns, hands them reads and calls, and records what
// they report. Everything runs on one thread, and only `deflate` negotiates an
// extension. Several connections may be open at once.
//
// An adapter only translates. For an ordinary library it needs to:
//  - fill in `version`, `size`, `name`, `traits`, `connection` and `send`;
//  - run the library, in each entry, until it has nothing left to do;
//  - report, in the order in which they happen, each message, control frame
//    and failure, and all bytes written, with the three functions at the end.
// All else is optional. What an adapter lacks is not checked.
//
// Structures only ever grow at their end, and a zero field always means
// "absent", so fill them with designated initializers. An adapter that was
// built with an earlier or a later header works as it is.

#ifndef WSFUZZ_ENDPOINT_H_
#define WSFUZZ_ENDPOINT_H_

// This header is C.
// NOLINTBEGIN(modernize-*,google-*,readability-identifier-naming)
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WSFUZZ_ENDPOINT_VERSION 1

typedef enum wsfuzz_role { WSFUZZ_SERVER, WSFUZZ_CLIENT } wsfuzz_role;

typedef enum wsfuzz_state {
  WSFUZZ_OPEN,
  WSFUZZ_CLOSING,  // Our Close is sent, the peer's has not come.
  WSFUZZ_CLOSED
} wsfuzz_state;

// Which mask and UTF-8 kernels to use. An endpoint that lacks a path, or runs
// on a processor that does, takes its best one: results never depend on it.
typedef enum wsfuzz_kernel_path {
  WSFUZZ_KERNELS_BEST,
  WSFUZZ_KERNELS_PORTABLE,
  WSFUZZ_KERNELS_AVX2,
  WSFUZZ_KERNELS_AVX512
} wsfuzz_kernel_path;

// A frame header (RFC 6455, 5.2), with no RSV bit set.
typedef struct wsfuzz_header {
  uint64_t length;
  uint8_t opcode;
  bool fin;
  bool masked;
  uint8_t key[4];  // Zero unless masked.
} wsfuzz_header;

typedef enum wsfuzz_event_type {
  // A whole message, in `data`.
  WSFUZZ_EVENT_TEXT,
  WSFUZZ_EVENT_BINARY,
  // A received control frame, its payload in `data`.
  WSFUZZ_EVENT_PING,
  WSFUZZ_EVENT_PONG,
  // The peer's Close: `code` (1005 if it had none) and the reason in `data`.
  // Also the end of the transport, by either side, with 1006.
  WSFUZZ_EVENT_CLOSE,
  // The library gave up on the connection: it returned an error, stopped
  // reading or dropped the transport. Optional: the `code` and broken `rule`.
  WSFUZZ_EVENT_FAIL,
  // Bytes written to the transport, in `data`, in any pieces.
  WSFUZZ_EVENT_SENT,
  // Optional: the connection moved to `state`.
  WSFUZZ_EVENT_STATE,
  // Optional: unmasked payload in `data`, as it is streamed to the application
  // ahead of its message's end. A decoder streams control payloads too.
  WSFUZZ_EVENT_PAYLOAD,
  // Decoder only: a complete `header`; the end of that frame's payload.
  WSFUZZ_EVENT_HEADER,
  WSFUZZ_EVENT_FRAME_END,
  // The adapter gave up on a library call that made no progress.
  WSFUZZ_EVENT_STALLED,
  // The opening handshake has succeeded, with the subprotocol in `data`, if
  // any.
  WSFUZZ_EVENT_OPEN
} wsfuzz_event_type;

// An exact endpoint reports what one cause brings about in the order: what was
// received, what was sent, the new state.
typedef struct wsfuzz_event {
  wsfuzz_event_type type;
  // Optional: how many bytes of the current read were taken, up to and
  // including the one that caused the event. Zero stands for the read's end.
  size_t consumed;
  const uint8_t* data;  // Copied before `report` returns.
  size_t size;
  uint16_t code;
  const char* rule;  // Optional: a property's ID, such as "F-07".
  wsfuzz_state state;
  wsfuzz_header header;
  size_t* taken;  // Set by wsfuzz_write().
} wsfuzz_event;

// The harness's side of one connection. It outlives the connection.
typedef struct wsfuzz_host {
  void (*report)(struct wsfuzz_host* host, const wsfuzz_event* event);
  // Exactly `size` uninitialized bytes, aligned for any type, so that a
  // sanitizer sees one byte too many. They do not count against X-08.
  void* (*allocate)(struct wsfuzz_host* host, size_t size);
  void (*release)(struct wsfuzz_host* host, void* memory);
} wsfuzz_host;

// Valid, with all it points to, until the connection is destroyed.
typedef struct wsfuzz_config {
  wsfuzz_role role;
  // The largest message to accept, within the range that the endpoint gives.
  uint64_t limit;

  // The rest is for exact endpoints.
  // No more bytes than this will be received, for sizing buffers.
  size_t most_received;
  // A client's mask keys, four bytes each, at least one. Frame n that is sent
  // takes key n modulo `key_count`.
  const uint8_t* keys;
  size_t key_count;
  // The room that each library call finds in the output buffer at first. When
  // the library asks for more, the adapter grants just that and calls again, so
  // the events never depend on it. SIZE_MAX: always enough.
  size_t room;
  wsfuzz_kernel_path kernels;
} wsfuzz_config;

// One frame that the application asks to send. If the library cannot send a
// Close without a code, give it 1000.
typedef struct wsfuzz_call {
  uint8_t opcode;  // One that RFC 6455 defines.
  bool fin;        // Always set for a control frame.
  bool has_code;   // Close only. Without a code there is no reason either.
  uint16_t code;
  const uint8_t* data;  // The payload, or a Close's reason.
  size_t size;
} wsfuzz_call;

// Something that takes the peer's bytes. `open` must not return null, and gives
// a connection whose opening handshake is over. A read may be changed in place,
// and is gone when `receive` returns. Only an exact endpoint or a decoder gets
// empty reads, or any after the transport's end.
typedef struct wsfuzz_receiver {
  void* (*open)(const wsfuzz_config* config, wsfuzz_host* host);
  void (*receive)(void* self, uint8_t* data, size_t size);
  void (*destroy)(void* self);
} wsfuzz_receiver;

// Any bytes, NUL among them. One more NUL follows the last.
typedef struct wsfuzz_string {
  const char* data;
  size_t size;
} wsfuzz_string;

typedef struct wsfuzz_field {
  wsfuzz_string name;
  wsfuzz_string value;
} wsfuzz_field;

// What the application gives to the opening handshake. The strings may be ones
// that no head can hold, and go to the library as they are. Valid, with all it
// points to, until the connection is destroyed.
typedef struct wsfuzz_opening {
  // For a client's request. An empty origin stands for none.
  wsfuzz_string path;
  wsfuzz_string host;
  wsfuzz_string origin;
  // Those that a client offers, or that a server speaks, the best first.
  const wsfuzz_string* subprotocols;
  size_t subprotocol_count;
  // To add to a client's request or a server's 101, if the library can.
  const wsfuzz_field* fields;
  size_t field_count;

  // The rest is for exact endpoints.
  size_t head_limit;  // The longest head to accept, with its empty line.
  uint8_t nonce[16];  // A client's key is the base64 of these bytes.
} wsfuzz_opening;

// The opening handshake (RFC 6455, 4).
typedef struct wsfuzz_handshake {
  // Gives a connection that has yet to shake hands, for the entries of
  // `connection`. A client writes its request here, and a server admits every
  // path, host and origin. Report the outcome as WSFUZZ_EVENT_OPEN or as a
  // failure, which may also be over a string of `opening`. `send` is called
  // only after the first.
  void* (*open)(const wsfuzz_config* config, const wsfuzz_opening* opening,
                wsfuzz_host* host);
  // Optional: the longest head that the library is meant to accept.
  size_t head_limit;
} wsfuzz_handshake;

// How the application sets up permessage-deflate (RFC 7692, 7.1). A client
// offers these parameters, and a server adds them to its answer where it may.
// They are wishes: a library follows those that it has a setting for, and is
// judged by what the two heads say.
typedef struct wsfuzz_deflate_options {
  bool server_no_context_takeover;
  bool client_no_context_takeover;
  // From 8 to 15, or zero for no such parameter.
  uint8_t server_max_window_bits;
  uint8_t client_max_window_bits;
} wsfuzz_deflate_options;

// Compression. It needs `handshake` too.
typedef struct wsfuzz_deflate {
  // As the handshake's `open`, with permessage-deflate turned on. If that is
  // agreed, report messages inflated, and have the library compress those that
  // it sends. `options` is valid until the connection is destroyed.
  void* (*open)(const wsfuzz_config* config, const wsfuzz_opening* opening,
                const wsfuzz_deflate_options* options, wsfuzz_host* host);
} wsfuzz_deflate;

// Both return the bytes written, or zero, with `out` untouched, when `room` is
// too small or the length is 2^63 or more. The opcode is a defined one, and a
// control frame has FIN and at most 125 bytes.
typedef struct wsfuzz_encoder {
  size_t (*encode_header)(const wsfuzz_header* header, uint8_t* out,
                          size_t room);
  size_t (*encode_frame)(wsfuzz_kernel_path path, const wsfuzz_header* header,
                         const uint8_t* payload, uint8_t* out, size_t room);
} wsfuzz_encoder;

// `offset` is the place of data[0] in its frame's payload.
typedef struct wsfuzz_kernels {
  void (*mask)(wsfuzz_kernel_path path, uint8_t* data, size_t size,
               const uint8_t key[4], uint64_t offset);
  // Continues a text whose `*state` began as zero, unmasking it in place first
  // unless `key` is null. Returns how many bytes come before the first that no
  // valid UTF-8 continues with: `size` if all is well. Past that byte, `data`
  // and `*state` are unspecified.
  size_t (*validate_utf8)(wsfuzz_kernel_path path, uint64_t* state,
                          uint8_t* data, size_t size, const uint8_t* key,
                          uint64_t offset);
  // Whether a text may end in this state.
  bool (*utf8_is_complete)(uint64_t state);
  // Optional: whether `path` itself runs on this processor.
  bool (*has_path)(wsfuzz_kernel_path path);
} wsfuzz_kernels;

typedef enum wsfuzz_trait {
  // Follows docs/behaviour.md to the byte, and so must equal the model. It
  // goes with no other trait but the next.
  WSFUZZ_TRAIT_EXACT = 1 << 0,
  // Never uses the heap.
  WSFUZZ_TRAIT_NO_HEAP = 1 << 1,

  // What the library cannot do. It is never asked to.
  WSFUZZ_TRAIT_NO_SERVER = 1 << 2,
  WSFUZZ_TRAIT_NO_CLIENT = 1 << 3,
  WSFUZZ_TRAIT_NO_LIMIT = 1 << 4,       // Bound a received message's size.
  WSFUZZ_TRAIT_NO_FRAGMENTS = 1 << 5,   // Send a message call by call.
  WSFUZZ_TRAIT_NO_PING_CALLS = 1 << 6,  // Send a Ping or a Pong on request.

  // What it does not tell the application of.
  WSFUZZ_TRAIT_HIDES_PINGS = 1 << 7,
  WSFUZZ_TRAIT_HIDES_PONGS = 1 << 8,
  WSFUZZ_TRAIT_HIDES_CLOSE = 1 << 9,

  // What it leaves to the application. The adapter does not answer either.
  WSFUZZ_TRAIT_APP_ANSWERS_PINGS = 1 << 10,
  WSFUZZ_TRAIT_APP_ANSWERS_CLOSE = 1 << 11,

  // It may be used while closing or closed. Without this it gets no call once
  // a Close or a fault has passed, and no read after it reports an end.
  WSFUZZ_TRAIT_CHECKS_STATE = 1 << 12,
  // It refuses a call that would make an invalid frame, such as bad UTF-8, a
  // long Ping or a reserved code. Without this it gets no such call.
  WSFUZZ_TRAIT_CHECKS_ARGUMENTS = 1 << 13,
  // The adapter reports WSFUZZ_EVENT_STATE.
  WSFUZZ_TRAIT_REPORTS_STATE = 1 << 14,

  // It delivers text as it came, and the application validates it.
  WSFUZZ_TRAIT_APP_VALIDATES_UTF8 = 1 << 15,
  // It can be asked to send a Ping, but not a Pong.
  WSFUZZ_TRAIT_NO_PONG_CALLS = 1 << 16,
  // It cannot be asked to send anything, and `send` may be null.
  WSFUZZ_TRAIT_NO_CALLS = 1 << 17,
  // It sends each message back in place of reporting it, and takes no calls.
  WSFUZZ_TRAIT_ECHOES = 1 << 18,
  // The adapter, not the library, supplies a client's masking keys.
  WSFUZZ_TRAIT_FIXED_KEYS = 1 << 19,

  // How it counts against its limit, if not by the size of a message.
  WSFUZZ_TRAIT_LIMIT_PER_FRAME = 1 << 20,      // Fragments are not added up.
  WSFUZZ_TRAIT_LIMIT_BINDS_CONTROL = 1 << 21,  // Control frames count too.
  WSFUZZ_TRAIT_LIMIT_EXCLUSIVE = 1 << 22       // The limit itself is too much.
} wsfuzz_trait;

typedef struct wsfuzz_endpoint {
  uint32_t version;  // WSFUZZ_ENDPOINT_VERSION
  uint32_t size;     // sizeof(wsfuzz_endpoint)
  const char* name;
  uint32_t traits;  // Any of wsfuzz_trait.

  wsfuzz_receiver connection;
  // Returns false if the call was refused.
  bool (*send)(void* connection, const wsfuzz_call* call);
  // Optional, unless exact: the peer has dropped the transport.
  void (*end_transport)(void* connection);

  // These three are judged to the byte, whatever the traits.
  // Optional: the frame layer alone. It knows nothing of messages or of Close,
  // judges F-07, F-08, C-03, M-02, X-02, C-02, X-03, F-10 and F-09, reports
  // HEADER, PAYLOAD, FRAME_END and FAIL, and ignores input after a FAIL.
  const wsfuzz_receiver* decoder;
  // Optional.
  const wsfuzz_encoder* encoder;
  const wsfuzz_kernels* kernels;

  // Optional: the limits that can be set. A scenario's limit is moved into this
  // range. For a fixed limit, give it twice.
  uint64_t least_limit;
  uint64_t most_limit;

  // The next two are optional, and are not for exact endpoints.
  // For an adapter that writes with wsfuzz_write(): the transport has room
  // again after a short write. Until then the library may keep what it has to
  // send, refuse calls and leave reads unhandled. This may follow an end that
  // it has reported, so that it can still write its Close.
  void (*resume_writing)(void* connection);
  // As `send`, but called from inside the report of a message, which the
  // adapter makes from the library's callback. The library may refuse the call,
  // or put it off until the callback has returned.
  bool (*send_from_callback)(void* connection, const wsfuzz_call* call);

  // Optional.
  const wsfuzz_handshake* handshake;
  const wsfuzz_deflate* deflate;
} wsfuzz_endpoint;

// Called once, before any input. The table lives as long as the process.
__attribute__((visibility("default"))) const wsfuzz_endpoint*
wsfuzz_get_endpoint(void);

#ifdef __cplusplus
#define WSFUZZ_NO_FIELDS \
  {}
#else
#define WSFUZZ_NO_FIELDS \
  { 0 }
#endif

// Reports a message, a Ping, a Pong or bytes sent.
static inline void wsfuzz_report(wsfuzz_host* host, wsfuzz_event_type type,
                                 const void* data, size_t size) {
  wsfuzz_event event = WSFUZZ_NO_FIELDS;
  event.type = type;
  event.data = (const uint8_t*)data;
  event.size = size;
  host->report(host, &event);
}

// Offers bytes to the transport, and returns how many of them it took. That is
// fewer than `size`, or none, only for an adapter that has `resume_writing`.
static inline size_t wsfuzz_write(wsfuzz_host* host, const void* data,
                                  size_t size) {
  size_t taken = size;
  wsfuzz_event event = WSFUZZ_NO_FIELDS;
  event.type = WSFUZZ_EVENT_SENT;
  event.data = (const uint8_t*)data;
  event.size = size;
  event.taken = &taken;
  host->report(host, &event);
  return taken;
}

// Reports the peer's Close. A code of zero stands for none.
static inline void wsfuzz_report_close(wsfuzz_host* host, uint16_t code,
                                       const void* reason, size_t size) {
  wsfuzz_event event = WSFUZZ_NO_FIELDS;
  event.type = WSFUZZ_EVENT_CLOSE;
  event.code = code == 0 ? 1005 : code;
  event.data = (const uint8_t*)reason;
  event.size = size;
  host->report(host, &event);
}

static inline void wsfuzz_report_failure(wsfuzz_host* host) {
  wsfuzz_report(host, WSFUZZ_EVENT_FAIL, NULL, 0);
}

// -DWSFUZZ_WAIVERS_FILE='"PATH"' builds that waiver file into the adapter.
#ifdef WSFUZZ_WAIVERS_FILE
__asm__(
    ".pushsection .rodata\n"
    ".weak wsfuzz_waivers\n"
    "wsfuzz_waivers:\n"
    ".incbin \"" WSFUZZ_WAIVERS_FILE
    "\"\n"
    ".byte 0\n"
    ".popsection");
#endif

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,google-*,readability-identifier-naming)

#endif  // WSFUZZ_ENDPOINT_H_
