#include <algorithm>

#include "fuzz/base/random.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/command/import/readers.h"

namespace wsfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kRequest =
    "GET / HTTP/1.1\r\nUpgrade: websocket\r\n\r\n";
constexpr std::string_view kResponse =
    "HTTP/1.1 101 Switching\r\nupgrade: WebSocket\r\n\r\n";
constexpr uint8_t kFin = 1;
constexpr uint8_t kSyn = 2;

struct Packet {
  Role sender = Role::kClient;
  uint32_t sequence = 0;
  std::string payload;
  uint8_t flags = 0;
  size_t snapped = 0;
};

// A big-endian pcap file of raw IPv4.
std::string PcapOf(const std::vector<Packet>& packets) {
  Bytes out;
  const auto put = [&](int width, std::initializer_list<uint64_t> fields) {
    for (const uint64_t field : fields) AppendBigEndian(out, field, width);
  };
  put(4, {0xa1b2c3d4, 0x00020004, 0, 0, 1 << 18, 101});
  for (const Packet& packet : packets) {
    const uint64_t size = 40 + packet.payload.size();
    const bool from_client = packet.sender == Role::kClient;
    put(4, {0, 0, size - packet.snapped, size});
    put(2, {0x4500, size, 0, 0, 6, 0, 0x7f00, 1, 0x7f00, 1});
    put(2, {from_client ? 5000U : 80U, from_client ? 80U : 5000U});
    put(4, {packet.sequence, 0, 0x50000000U | packet.flags * 0x10000U, 0});
    Append(out, AsBytes(packet.payload));
    out.resize(out.size() - packet.snapped);
  }
  return std::string(AsText(out));
}

// Both handshakes. The client's first frame then has the sequence number 1000.
std::vector<Packet> Opened(std::string_view response = kResponse) {
  const auto start = static_cast<uint32_t>(1000 - kRequest.size());
  return {{Role::kClient, start - 1, "", kSyn},
          {Role::kServer, 0, "", kSyn},
          {Role::kClient, start, std::string(kRequest)},
          {Role::kServer, 1, std::string(response)}};
}

Traffic TrafficAfter(std::vector<Packet> packets,
                     const std::vector<Packet>& more) {
  packets.insert(packets.end(), more.begin(), more.end());
  return ReadCapture(PcapOf(packets)).value();
}

TEST(Capture, KeepsSegmentsAsReads) {
  const Traffic traffic = TrafficAfter(
      Opened(),
      {{Role::kClient, 1000, "ab"}, {Role::kClient, 1002, "cde", kFin}});
  ASSERT_EQ(traffic.directions.size(), 1U);
  const auto& [name, receiver, stream, handshake] = traffic.directions[0];
  EXPECT_TRUE(handshake);
  EXPECT_EQ(name, "127.0.0.1:5000 to 127.0.0.1:80");
  EXPECT_EQ(receiver, Role::kServer);
  EXPECT_EQ(stream.bytes, "abcde");
  EXPECT_THAT(stream.read_ends, ElementsAre(2, 5));
  EXPECT_TRUE(stream.is_closed);
  EXPECT_THAT(traffic.losses, IsEmpty());
}

TEST(Capture, UndoesReorderingRepeatsAndWrapAround) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    std::string frames(random.Between(1, 300), '\0');
    for (char& c : frames) c = static_cast<char>(random.Between(0x80, 0x8f));
    const std::string sent = Cat(kRequest, frames);
    const auto start = static_cast<uint32_t>(-random.Between(0, 400));
    std::vector<Packet> packets;
    const auto add = [&](size_t offset, size_t size) {
      const auto place =
          static_cast<std::ptrdiff_t>(random.Between(0, packets.size()));
      packets.insert(packets.begin() + place,
                     {Role::kClient, start + static_cast<uint32_t>(offset),
                      sent.substr(offset, size)});
    };
    for (size_t offset = 0, size = 0; offset < sent.size(); offset += size) {
      size = random.Between(1, 40);
      add(offset, size);
      add(random.Between(0, sent.size() - 1), random.Between(0, 40));
    }
    const Traffic traffic =
        TrafficAfter({{Role::kClient, start - 1, "", kSyn}}, packets);
    ASSERT_EQ(traffic.directions.size(), 1U) << seed;
    EXPECT_EQ(traffic.directions[0].stream.bytes, frames) << seed;
    EXPECT_EQ(traffic.directions[0].stream.incomplete, "") << seed;
  }
}

TEST(Capture, StopsAtTheFirstByteThatIsMissingOrInDoubt) {
  const std::pair<Packet, const char*> cases[] = {
      {{Role::kClient, 1005, "f"}, "a segment is missing"},
      {{Role::kClient, 1005, "", kFin}, "a segment is missing"},
      {{Role::kClient, 1003, "de", 0, 2}, "snap length"}};
  for (const auto& [packet, cause] : cases) {
    const Traffic traffic =
        TrafficAfter(Opened(), {{Role::kClient, 1000, "abc"}, packet});
    EXPECT_EQ(traffic.directions.at(0).stream.bytes, "abc");
    EXPECT_FALSE(traffic.directions[0].stream.is_closed);
    EXPECT_THAT(traffic.losses, ElementsAre(HasSubstr(cause)));
  }
  const Traffic disputed = TrafficAfter(
      Opened(), {{Role::kClient, 1000, "abc"}, {Role::kClient, 1001, "bX"}});
  EXPECT_EQ(disputed.directions.at(0).stream.bytes, "ab");
  EXPECT_THAT(disputed.losses, ElementsAre(HasSubstr("other bytes")));
}

TEST(Capture, TellsConnectionsOnTheSamePortsApart) {
  std::vector<Packet> again = Opened();
  again.push_back({Role::kClient, 1000, "b"});
  for (Packet& packet : again) packet.sequence += 9000;
  again.insert(again.begin(), {Role::kClient, 1000, "a", kFin});
  const Traffic traffic = TrafficAfter(Opened(), again);
  ASSERT_EQ(traffic.directions.size(), 2U);
  EXPECT_EQ(traffic.directions[0].stream.bytes, "a");
  EXPECT_EQ(traffic.directions[1].stream.bytes, "b");
}

TEST(Capture, SaysWhatItLeavesOut) {
  const Packet compressed{Role::kClient, 1000, "\xc1\x01x"};
  EXPECT_THAT(TrafficAfter(Opened("HTTP/1.1 101 \r\nUpgrade: websocket\r\n"
                                  "Sec-WebSocket-Extensions: x-zip; a\r\n\r\n"),
                           {compressed})
                  .losses,
              ElementsAre(HasSubstr("the extension x-zip,")));
  // Without an extension the bit is the peer's fault, and is to be played.
  EXPECT_EQ(TrafficAfter(Opened(), {compressed}).directions.size(), 1U);
  EXPECT_THAT(TrafficAfter({}, {{Role::kServer, 7, "\x81\x01x"}}).losses,
              ElementsAre(HasSubstr("starts mid-connection")));
  EXPECT_THAT(TrafficAfter({}, {{Role::kClient, 7, "\x16\3\1\1\1"}}).remarks,
              ElementsAre(HasSubstr("in TLS")));
  EXPECT_THAT(TrafficAfter(Opened("HTTP/1.1 403 No\r\n\r\n"), {}).remarks,
              ElementsAre(HasSubstr("refused with 403")));
}

}  // namespace
}  // namespace wsfuzz
