// The glue is not proved, so each field that crosses it is checked here.

#include "model_endpoint.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// A growing quarantine would look like a leak to MemoryStaysFlat.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __asan_default_options() {
  return "quarantine_size_mb=1";
}

namespace {

using Bytes = std::vector<uint8_t>;
using Log = std::vector<std::string>;

constexpr uint8_t kKeys[] = {0x37, 0xFA, 0x21, 0x3D, 1, 2, 3, 4};

Bytes FromHex(std::string_view hex) {
  Bytes bytes;
  for (size_t i = 0; i < hex.size(); i += 2) {
    bytes.push_back(static_cast<uint8_t>(
        std::stoi(std::string(hex.substr(i, 2)), nullptr, 16)));
  }
  return bytes;
}

Bytes FromText(std::string_view text) { return {text.begin(), text.end()}; }

// A head is shown as text, and other long data by its size.
std::string Show(const uint8_t* data, size_t size) {
  if (std::string text(data, data + size); text.ends_with("\r\n\r\n")) {
    return text;
  }
  if (size > 32) return std::to_string(size) + " bytes";
  std::string hex;
  for (size_t i = 0; i < size; ++i) {
    hex += "0123456789abcdef"[data[i] >> 4];
    hex += "0123456789abcdef"[data[i] & 15];
  }
  return hex;
}

std::string Show(const wsfuzz_event& event) {
  constexpr const char* kTypes[] = {
      "text",  "binary",  "ping",   "pong", "close",   "fail", "sent",
      "state", "payload", "header", "end",  "stalled", "open"};
  std::string text = std::to_string(event.consumed) + " " + kTypes[event.type];
  if (event.code != 0) text += " " + std::to_string(event.code);
  if (event.rule != nullptr) text += std::string(" ") + event.rule;
  if (event.size != 0) text += " " + Show(event.data, event.size);
  if (event.type == WSFUZZ_EVENT_STATE) {
    text += event.state == WSFUZZ_CLOSING ? " closing" : " closed";
  }
  if (event.type == WSFUZZ_EVENT_HEADER) {
    const wsfuzz_header& header = event.header;
    text += (header.fin ? " fin " : " more ") + std::to_string(header.opcode) +
            " " + std::to_string(header.length);
    if (header.masked) text += " " + Show(header.key, 4);
  }
  return text;
}

const wsfuzz_endpoint& Model() { return *wsfuzz_get_model(); }

// Each method returns what the model reported during it.
class Player : private wsfuzz_host {
 public:
  explicit Player(wsfuzz_role role, uint64_t limit = UINT64_MAX,
                  const wsfuzz_receiver& receiver = Model().connection,
                  const wsfuzz_opening* opening = nullptr,
                  const wsfuzz_deflate_options* options = nullptr)
      : wsfuzz_host{
            .report =
                [](wsfuzz_host* host, const wsfuzz_event* event) {
                  static_cast<Player*>(host)->log_.push_back(Show(*event));
                },
            .allocate = [](wsfuzz_host*,
                           size_t size) { return std::malloc(size); },
            .release = [](wsfuzz_host*, void* p) { std::free(p); }},
        config_{.role = role, .limit = limit, .keys = kKeys, .key_count = 2},
        receiver_(receiver),
        self_(Open(opening, options)) {}
  Player(wsfuzz_role role, const wsfuzz_opening& opening)
      : Player(role, UINT64_MAX, Model().connection, &opening) {}
  ~Player() { receiver_.destroy(self_); }

  // What was reported last, which at first is during `open`.
  const Log& log() const { return log_; }

  Log Receive(Bytes bytes) {
    log_.clear();
    receiver_.receive(self_, bytes.data(), bytes.size());
    return log_;
  }
  Log Receive(std::string_view hex) { return Receive(FromHex(hex)); }

  Log Send(wsfuzz_call call, const Bytes& data = {}) {
    log_.clear();
    call.data = data.data();
    call.size = data.size();
    if (!Model().send(self_, &call)) log_.emplace_back("refused");
    return log_;
  }

  Log EndTransport() {
    log_.clear();
    Model().end_transport(self_);
    return log_;
  }

 private:
  void* Open(const wsfuzz_opening* opening,
             const wsfuzz_deflate_options* options) {
    if (opening == nullptr) return receiver_.open(&config_, this);
    if (options == nullptr) {
      return Model().handshake->open(&config_, opening, this);
    }
    return Model().deflate->open(&config_, opening, options, this);
  }

  Log log_;
  wsfuzz_config config_;
  const wsfuzz_receiver& receiver_;
  void* self_;
};

constexpr wsfuzz_string String(std::string_view text) {
  return {text.data(), text.size()};
}

constexpr wsfuzz_string kSubprotocols[] = {String("b"), String("a")};
constexpr wsfuzz_field kFields[] = {{String("X-One"), String("1")},
                                    {String("X-Two"), String("")}};
// The nonce, and so the key and its accept value, are those of RFC 6455, 1.3.
constexpr wsfuzz_opening kOpening = {
    .path = String("/p?q"),
    .host = String("h:1"),
    .origin = String("null"),
    .subprotocols = kSubprotocols,
    .subprotocol_count = 2,
    .fields = kFields,
    .field_count = 2,
    .head_limit = SIZE_MAX,
    .nonce = {'t', 'h', 'e', ' ', 's', 'a', 'm', 'p', 'l', 'e', ' ', 'n', 'o',
              'n', 'c', 'e'}};
constexpr char kRequest[] =
    "GET /p?q HTTP/1.1\r\n"
    "Host: h:1\r\n"
    "Upgrade: websocket\r\n"
    "Connection: Upgrade\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
    "Sec-WebSocket-Version: 13\r\n"
    "Origin: null\r\n"
    "Sec-WebSocket-Protocol: b, a\r\n"
    "X-One: 1\r\n"
    "X-Two: \r\n\r\n";
constexpr char kAnswer[] =
    "HTTP/1.1 101 Switching Protocols\r\n"
    "Upgrade: websocket\r\n"
    "Connection: Upgrade\r\n"
    "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"
    "Sec-WebSocket-Protocol: b\r\n"
    "X-One: 1\r\n"
    "X-Two: \r\n\r\n";

std::string Replace(std::string text, std::string_view from,
                    std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string At(size_t consumed, const std::string& event) {
  return std::to_string(consumed) + " " + event;
}

TEST(ModelConnection, StampsEachEventWithItsByte) {
  Player server(WSFUZZ_SERVER);
  EXPECT_EQ(server.Receive("818537fa213d7f9f"), Log{});
  EXPECT_EQ(server.Receive(""), Log{});
  EXPECT_EQ(server.Receive("4d5158898100000000708a8000000000828000000000"),
            (Log{"3 text 48656c6c6f", "10 ping 70", "10 sent 8a0170", "16 pong",
                 "22 binary"}));
  EXPECT_EQ(server.Receive("88830000000003e878ff"),
            (Log{"9 close 1000 78", "9 sent 880203e8", "9 state closed"}));
  EXPECT_EQ(server.EndTransport(), Log{});
}

TEST(ModelConnection, TakesKeysInTurn) {
  Player client(WSFUZZ_CLIENT);
  EXPECT_EQ(client.Send({.opcode = 1}, {0xC3}), Log{"0 sent 018137fa213df4"});
  EXPECT_EQ(client.Send({.opcode = 2, .fin = true}), Log{"refused"});
  EXPECT_EQ(client.Send({.opcode = 0, .fin = true}, {0xA9}),
            Log{"0 sent 808101020304a8"});
  EXPECT_EQ(client.Send({.opcode = 9, .fin = true}),
            Log{"0 sent 898037fa213d"});
  EXPECT_EQ(client.Send({.opcode = 10, .fin = true}),
            Log{"0 sent 8a8001020304"});
  EXPECT_EQ(client.Send({.opcode = 8, .fin = true}),
            (Log{"0 sent 888037fa213d", "0 state closing"}));
  EXPECT_EQ(client.EndTransport(), (Log{"0 close 1006", "0 state closed"}));
}

TEST(ModelConnection, FailsSilentlyAfterItsOwnClose) {
  Player server(WSFUZZ_SERVER, /*limit=*/1);
  EXPECT_EQ(
      server.Send({.opcode = 8, .fin = true, .has_code = true, .code = 4999},
                  {0x78}),
      (Log{"0 sent 8803138778", "0 state closing"}));
  EXPECT_EQ(server.Receive("828200"),
            (Log{"2 fail 1009 X-04", "2 state closed"}));
}

TEST(ModelConnection, KeepsAllSixtyFourBitsOfLimitAndLength) {
  constexpr std::string_view kLongest = "827f7fffffffffffffff";
  EXPECT_EQ(Player(WSFUZZ_CLIENT).Receive(kLongest), Log{});
  EXPECT_EQ(Player(WSFUZZ_CLIENT, INT64_MAX).Receive(kLongest), Log{});
  EXPECT_EQ(Player(WSFUZZ_CLIENT, INT64_MAX - 1).Receive(kLongest).at(0),
            "10 fail 1009 X-04");
  EXPECT_EQ(Player(WSFUZZ_CLIENT).Receive("827fffffffffffffffff").at(0),
            "10 fail 1002 F-10");
}

// LeakSanitizer does not see the model's small objects, so this watches the
// peak instead, and must come before the test that raises it.
TEST(ModelConnection, MemoryStaysFlat) {
  const auto peak_after = [](int rounds) {
    const Bytes stream = FromHex("010161890162800163817e01");
    for (int i = 0; i < rounds; ++i) {
      Player client(WSFUZZ_CLIENT);
      client.Receive(stream);
      client.Send({.opcode = 2}, stream);
      client.Send({.opcode = 2});
      client.EndTransport();
      Player(WSFUZZ_SERVER, kOpening).Receive(stream);
      Player(WSFUZZ_CLIENT, 0, *Model().decoder).Receive(stream);
      uint8_t bytes[2] = {};
      uint64_t state = 0;
      const wsfuzz_header header = {};
      Model().encoder->encode_header(&header, bytes, 2);
      Model().kernels->validate_utf8({}, &state, bytes, 2, kKeys, UINT64_MAX);
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };
  // The smallest object, left behind once a round, would come to 1250 KiB.
  const auto before_kib = peak_after(5000);
  EXPECT_LT(peak_after(40000) - before_kib, 1000);
}

TEST(ModelConnection, CarriesSixteenMebibytesBothWays) {
  constexpr size_t kSize = 16 << 20;
  Player client(WSFUZZ_CLIENT);
  EXPECT_EQ(client.Receive("817f0000000001000000"), Log{});
  EXPECT_EQ(client.Receive(Bytes(kSize, 'a')),
            Log{"16777216 text 16777216 bytes"});
  EXPECT_EQ(client.Send({.opcode = 1, .fin = true}, Bytes(kSize, 'a')),
            Log{"0 sent 16777230 bytes"});
}

TEST(ModelHandshake, ServerAnswersAndReadsOn) {
  Player server(WSFUZZ_SERVER, kOpening);
  EXPECT_EQ(server.log(), Log{});
  const std::string request = kRequest;
  EXPECT_EQ(server.Receive(FromText(request.substr(0, request.size() - 3))),
            Log{});
  EXPECT_EQ(server.Send({.opcode = 9, .fin = true}), Log{"refused"});
  EXPECT_EQ(server.Receive("0a0d0a8181000000006188"),
            (Log{"3 open 62", At(3, "sent ") + kAnswer, "10 text 61"}));
  EXPECT_EQ(server.Receive("8000000000"),
            (Log{"5 close 1005", "5 sent 8800", "5 state closed"}));
}

TEST(ModelHandshake, ClientAsksAndReadsOn) {
  Player client(WSFUZZ_CLIENT, kOpening);
  EXPECT_EQ(client.log(), Log{At(0, "sent ") + kRequest});
  const std::string answer = Replace(kAnswer, "Protocol: b", "Protocol: a");
  const size_t end = answer.size();
  EXPECT_EQ(client.Receive(FromText(answer + "\x89\x01p")),
            (Log{At(end, "open 61"), At(end + 3, "ping 70"),
                 At(end + 3, "sent 8a8137fa213d47")}));
}

TEST(ModelHandshake, ServerRefusesWithAStatus) {
  const size_t end = sizeof(kRequest) - 1;
  EXPECT_EQ(Player(WSFUZZ_SERVER, kOpening)
                .Receive(FromText(Replace(kRequest, ": 13", ": 14"))),
            (Log{At(end, "fail 426 H-03"),
                 At(end,
                    "sent HTTP/1.1 426 Upgrade Required\r\n"
                    "Upgrade: websocket\r\nConnection: Upgrade, close\r\n"
                    "Sec-WebSocket-Version: 13\r\nContent-Length: 0\r\n\r\n"),
                 At(end, "state closed")}));
  EXPECT_EQ(Player(WSFUZZ_SERVER, kOpening).Receive(FromText("G\nET")),
            (Log{"2 fail 400 H-10",
                 "2 sent HTTP/1.1 400 Bad Request\r\n"
                 "Connection: close\r\nContent-Length: 0\r\n\r\n",
                 "2 state closed"}));

  wsfuzz_opening opening = kOpening;
  opening.head_limit = end;
  EXPECT_EQ(Player(WSFUZZ_SERVER, opening).Receive(FromText(kRequest)).at(0),
            At(end, "open 62"));
  opening.head_limit = end - 1;
  EXPECT_EQ(Player(WSFUZZ_SERVER, opening).Receive(FromText(kRequest)).at(0),
            At(end, "fail 431 H-12"));

  const wsfuzz_field field = {String("X"), String({"a\0b", 3})};
  opening = {.fields = &field, .field_count = 1, .head_limit = end};
  EXPECT_EQ(Player(WSFUZZ_SERVER, opening).Receive(FromText(kRequest)).at(0),
            At(end, "fail 500 H-13"));
}

TEST(ModelHandshake, ClientFailsSilently) {
  wsfuzz_opening opening = kOpening;
  opening.path = String("/\r\n");
  EXPECT_EQ(Player(WSFUZZ_CLIENT, opening).log(),
            (Log{"0 fail H-13", "0 state closed"}));
  const size_t end = sizeof(kAnswer) - 1;
  EXPECT_EQ(Player(WSFUZZ_CLIENT, kOpening)
                .Receive(FromText(Replace(kAnswer, "s3p", "S3p"))),
            (Log{At(end, "fail H-06"), At(end, "state closed")}));
  EXPECT_EQ(Player(WSFUZZ_CLIENT, kOpening).EndTransport(),
            (Log{"0 close 1006", "0 state closed"}));
}

// Each part is repeated half a million times where the model loops over it.
TEST(ModelHandshake, LongHeadsFitTheStack) {
  const auto many = [](std::string_view part) {
    std::string text;
    for (int i = 0; i < 1 << 19; ++i) text += part;
    return text;
  };
  const std::string offer = "Sec-WebSocket-Extensions: e";
  const std::pair<std::string, std::string> changes[] = {
      {"/p?q", "http://" + many("h") + "/" + many("%20")},
      {"h:1", "[" + many(":") + "]:" + many("1")},
      {"b, a", many("a,") + many(" ") + "b" + many(" ")},
      {"websocket", many("a/b,") + "websocket"},
      {"X-One", many("a:\r\n") + many("x")},
      {"X-One: 1", offer + many(";p") + "=\"" + many("\\v") + "\""}};
  for (const auto& [from, to] : changes) {
    const std::string request = Replace(kRequest, from, to);
    EXPECT_EQ(Player(WSFUZZ_SERVER, kOpening).Receive(FromText(request)).at(0),
              At(request.size(), "open 62"));
  }

  const std::string name = many("a");
  const std::string longer = name + "a";
  const wsfuzz_string names[] = {String(longer), String(name)};
  wsfuzz_opening opening = kOpening;
  opening.subprotocols = names;
  Player client(WSFUZZ_CLIENT, opening);
  const std::string answer =
      Replace(kAnswer, "Protocol: b", "Protocol: " + name);
  EXPECT_EQ(client.Receive(FromText(answer)),
            Log{At(answer.size(), "open 524288 bytes")});
}

// The head with permessage-deflate and these parameters.
std::string WithDeflate(const char* head, const std::string& parameters = "") {
  return Replace(head, "X-One",
                 "Sec-WebSocket-Extensions: permessage-deflate" + parameters +
                     "\r\nX-One");
}

// A client that has agreed on compression with these parameters.
class Compressing : public Player {
 public:
  explicit Compressing(uint64_t limit = UINT64_MAX,
                       const std::string& parameters = "")
      : Player(WSFUZZ_CLIENT, limit, Model().connection, &kOpening,
               &kNoWishes) {
    Receive(FromText(WithDeflate(kAnswer, parameters)));
  }

 private:
  static constexpr wsfuzz_deflate_options kNoWishes = {};
};

// A compressed binary frame with 3 + 1032 * `quads` zeros. Its one dynamic
// block has codes of one bit for the length 258 and for the distance 1.
Bytes Bomb(size_t quads) {
  Bytes payload = FromHex("ece081000000008020ec4fbd4855");
  payload.resize(payload.size() + quads);
  payload.push_back(0x03);
  Bytes frame = {0xC2, 126, static_cast<uint8_t>(payload.size() >> 8),
                 static_cast<uint8_t>(payload.size())};
  frame.insert(frame.end(), payload.begin(), payload.end());
  return frame;
}

TEST(ModelDeflate, PassesOnEachWish) {
  const wsfuzz_deflate_options first = {.server_no_context_takeover = true,
                                        .server_max_window_bits = 8,
                                        .client_max_window_bits = 15};
  const std::string request =
      WithDeflate(kRequest,
                  "; server_no_context_takeover; server_max_window_bits=8"
                  "; client_max_window_bits");
  EXPECT_EQ(
      Player(WSFUZZ_CLIENT, 0, Model().connection, &kOpening, &first).log(),
      Log{"0 sent " + request});

  const wsfuzz_deflate_options second = {.client_no_context_takeover = true,
                                         .client_max_window_bits = 10};
  const std::string answer =
      WithDeflate(kAnswer,
                  "; server_no_context_takeover; client_no_context_takeover"
                  "; server_max_window_bits=8; client_max_window_bits=10");
  Player server(WSFUZZ_SERVER, 0, Model().connection, &kOpening, &second);
  EXPECT_EQ(server.Receive(FromText(request)),
            (Log{At(request.size(), "open 62"),
                 At(request.size(), "sent " + answer)}));
}

TEST(ModelDeflate, FailsOnAnAnswerThatDoesNotFit) {
  const wsfuzz_deflate_options options = {};
  Player client(WSFUZZ_CLIENT, 0, Model().connection, &kOpening, &options);
  const std::string answer = WithDeflate(kAnswer, "; client_max_window_bits=9");
  EXPECT_EQ(
      client.Receive(FromText(answer)),
      (Log{At(answer.size(), "fail D-03"), At(answer.size(), "state closed")}));
}

// The frames are those of RFC 7692, 7.2.3.
TEST(ModelDeflate, KeepsTheWindowUnlessAgreedOtherwise) {
  constexpr char kTwoHellos[] = "c107f248cdc9c90700c105f200110000";
  EXPECT_EQ(Compressing().Receive(kTwoHellos),
            (Log{"9 text 48656c6c6f", "16 text 48656c6c6f"}));
  EXPECT_EQ(Compressing(9, "; server_no_context_takeover").Receive(kTwoHellos),
            (Log{"9 text 48656c6c6f", "16 fail 1002 D-13",
                 "16 sent 888237fa213d3410", "16 state closed"}));
}

TEST(ModelDeflate, SendsStoredBlocks) {
  Compressing client;
  EXPECT_EQ(client.Send({.opcode = 2, .fin = true}),
            Log{"0 sent c28137fa213d37"});
  // Two blocks, the empty one that ends a fragment, and a header of 14 bytes.
  EXPECT_EQ(client.Send({.opcode = 2}, Bytes(65536)),
            Log{"0 sent 65565 bytes"});
  EXPECT_EQ(client.Send({.opcode = 1}), Log{"refused"});
  EXPECT_EQ(client.EndTransport(), (Log{"0 close 1006", "0 state closed"}));
}

TEST(ModelDeflate, StopsABombAtTheLimit) {
  const Bytes bomb = Bomb(16384);
  EXPECT_EQ(Compressing().Receive(bomb),
            Log{At(bomb.size(), "binary 16908291 bytes")});
  EXPECT_EQ(Compressing(1000).Receive(bomb).at(0),
            At(bomb.size(), "fail 1009 D-10"));
}

TEST(ModelDecoder, ReportsFramesUntilItFails) {
  Player server(WSFUZZ_SERVER, 0, *Model().decoder);
  EXPECT_EQ(server.Receive("008537fa213d7f9f"),
            (Log{"6 header more 0 5 37fa213d", "8 payload 4865"}));
  EXPECT_EQ(server.Receive("4d5158888001020304810000"),
            (Log{"3 payload 6c6c6f", "3 end", "9 header fin 8 0 01020304",
                 "9 end", "11 fail 1002 M-02"}));
  EXPECT_EQ(server.Receive("818000000000"), Log{});
  EXPECT_EQ(Player(WSFUZZ_CLIENT, 0, *Model().decoder)
                .Receive("827f7fffffffffffffff"),
            Log{"10 header fin 2 9223372036854775807"});
}

TEST(ModelEncoder, WritesAllOrNothing) {
  const wsfuzz_encoder& encoder = *Model().encoder;
  wsfuzz_header header = {5, 1, true, true, {0x37, 0xFA, 0x21, 0x3D}};
  const Bytes hello = FromHex("48656c6c6f");
  Bytes out(11);
  EXPECT_EQ(encoder.encode_frame({}, &header, hello.data(), out.data(), 10), 0);
  EXPECT_EQ(out, Bytes(11));
  EXPECT_EQ(encoder.encode_frame({}, &header, hello.data(), out.data(), 11),
            11);
  EXPECT_EQ(out, FromHex("818537fa213d7f9f4d5158"));

  header = {.length = INT64_MAX, .opcode = 2};
  EXPECT_EQ(encoder.encode_header(&header, out.data(), 11), 10);
  EXPECT_EQ(Show(out.data(), 10), "027f7fffffffffffffff");
  ++header.length;
  EXPECT_EQ(encoder.encode_header(&header, out.data(), 11), 0);
  EXPECT_EQ(encoder.encode_frame({}, &header, nullptr, out.data(), SIZE_MAX),
            0);
}

TEST(ModelKernels, MaskAtAnyOffset) {
  Bytes data(5);
  Model().kernels->mask({}, data.data(), data.size(), kKeys + 4, UINT64_MAX);
  EXPECT_EQ(data, FromHex("0401020304"));
}

TEST(ModelKernels, ValidateAcrossCalls) {
  const wsfuzz_kernels& kernels = *Model().kernels;
  uint64_t state = 0;
  Bytes data = FromHex("61e282");
  EXPECT_EQ(kernels.validate_utf8({}, &state, data.data(), 3, nullptr, 0), 3);
  EXPECT_FALSE(kernels.utf8_is_complete(state));
  data = {0xAC ^ 4};
  EXPECT_EQ(kernels.validate_utf8({}, &state, data.data(), 1, kKeys + 4, 3), 1);
  EXPECT_EQ(data, Bytes{0xAC});
  EXPECT_TRUE(kernels.utf8_is_complete(state));
  data = FromHex("eda080");
  EXPECT_EQ(kernels.validate_utf8({}, &state, data.data(), 3, nullptr, 0), 1);
}

}  // namespace
