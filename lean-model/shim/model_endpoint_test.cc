// The glue is not proved, so each field that crosses it is checked here.

#include "model_endpoint.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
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

// Long data is shown by its size.
std::string Show(const uint8_t* data, size_t size) {
  if (size > 32) return std::to_string(size) + " bytes";
  std::string hex;
  for (size_t i = 0; i < size; ++i) {
    hex += "0123456789abcdef"[data[i] >> 4];
    hex += "0123456789abcdef"[data[i] & 15];
  }
  return hex;
}

std::string Show(const wsfuzz_event& event) {
  constexpr const char* kTypes[] = {"text",    "binary", "ping", "pong",
                                    "close",   "fail",   "sent", "state",
                                    "payload", "header", "end"};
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
                  const wsfuzz_receiver& receiver = Model().connection)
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
        self_(receiver.open(&config_, this)) {}
  ~Player() { receiver_.destroy(self_); }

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
  Log log_;
  wsfuzz_config config_;
  const wsfuzz_receiver& receiver_;
  void* self_;
};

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
