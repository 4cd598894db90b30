#include "tools/command/import/packet.h"

#include <arpa/inet.h>
#include <net/ethernet.h>
#include <pcap/dlt.h>

#include <algorithm>

#include "fuzz/base/strings.h"

namespace wsfuzz {
namespace {

struct LinkLayer {
  int type;
  size_t header_size;
  std::optional<size_t> ether_type_offset;  // Unset: IP follows.
};

constexpr LinkLayer kLinkLayers[] = {
    {DLT_EN10MB, 14, 12},    {DLT_LINUX_SLL, 16, 14},
    {DLT_LINUX_SLL2, 20, 0}, {DLT_NULL, 4},
    {DLT_LOOP, 4},           {DLT_RAW, 0},
    {DLT_IPV4, 0},           {DLT_IPV6, 0}};

const LinkLayer* FindLinkLayer(int type) {
  for (const LinkLayer& layer : kLinkLayers) {
    if (layer.type == type) return &layer;
  }
  return nullptr;
}

// Bytes past the end count as zeros.
size_t FieldAt(ByteView bytes, size_t offset, int width) {
  ByteCursor cursor(bytes);
  cursor.Take(offset);
  return static_cast<size_t>(cursor.BigEndian(width));
}

// Where the IP header begins.
std::optional<size_t> SkipLinkLayer(const LinkLayer& layer, ByteView packet) {
  constexpr size_t kOuterVlan = 0x88a8;
  constexpr size_t kOldOuterVlan = 0x9100;
  size_t start = layer.header_size;
  if (!layer.ether_type_offset) return start;
  size_t type = FieldAt(packet, *layer.ether_type_offset, 2);
  while (type == ETHERTYPE_VLAN || type == kOuterVlan ||
         type == kOldOuterVlan) {
    type = FieldAt(packet, start + 2, 2);
    start += 4;
  }
  if (type != ETHERTYPE_IP && type != ETHERTYPE_IPV6) return std::nullopt;
  return start;
}

struct IpHeader {
  size_t size = 0;
  // With the payload. It is 0 where the network card is left to segment it.
  size_t total_size = 0;
  ByteView addresses;  // The source, then the destination.
};

// These two are unset unless a TCP header follows. It does in the first
// fragment of a packet; the later ones become a gap in the stream.
std::optional<IpHeader> DecodeIpv4(ByteView ip) {
  const size_t size = 4 * (FieldAt(ip, 0, 1) & 0xf);
  const size_t fragment_offset = FieldAt(ip, 6, 2) & 0x1fff;
  if (size < 20 || size > ip.size() || ip[9] != IPPROTO_TCP ||
      fragment_offset != 0) {
    return std::nullopt;
  }
  return IpHeader{size, FieldAt(ip, 2, 2), ip.subspan(12, 8)};
}

std::optional<IpHeader> DecodeIpv6(ByteView ip) {
  constexpr size_t kFixedSize = 40;
  size_t size = kFixedSize;
  for (size_t next = FieldAt(ip, 6, 1); size <= ip.size();) {
    const size_t type = std::exchange(next, FieldAt(ip, size, 1));
    if (type == IPPROTO_TCP) {
      const size_t rest = FieldAt(ip, 4, 2);
      return IpHeader{size, rest == 0 ? 0 : kFixedSize + rest,
                      ip.subspan(8, 32)};
    }
    if (type == IPPROTO_HOPOPTS || type == IPPROTO_ROUTING ||
        type == IPPROTO_DSTOPTS) {
      size += 8 * (FieldAt(ip, size + 1, 1) + 1);
    } else if (type == IPPROTO_FRAGMENT && FieldAt(ip, size + 2, 2) >> 3 == 0) {
      size += 8;
    } else {
      break;
    }
  }
  return std::nullopt;
}

SocketAddress AddressOf(ByteView ip, size_t port) {
  SocketAddress address{.port = static_cast<uint16_t>(port),
                        .is_ipv6 = ip.size() > 4};
  std::memcpy(address.ip.data(), ip.data(), ip.size());
  return address;
}

}  // namespace

std::string SocketAddress::Spelled() const {
  char text[INET6_ADDRSTRLEN] = {};
  inet_ntop(is_ipv6 ? AF_INET6 : AF_INET, ip.data(), text, sizeof text);
  return is_ipv6 ? Cat("[", text, "]:", port) : Cat(text, ":", port);
}

bool IsKnownLinkType(int link_type) {
  return FindLinkLayer(link_type) != nullptr;
}

std::optional<Segment> DecodePacket(int link_type, ByteView packet,
                                    size_t size) {
  const LinkLayer* const layer = FindLinkLayer(link_type);
  const std::optional<size_t> start =
      layer ? SkipLinkLayer(*layer, packet) : std::nullopt;
  if (!start || *start >= packet.size()) return std::nullopt;
  ByteView ip = packet.subspan(*start);
  const int version = ip[0] >> 4;
  const std::optional<IpHeader> header = version == 4   ? DecodeIpv4(ip)
                                         : version == 6 ? DecodeIpv6(ip)
                                                        : std::nullopt;
  if (!header) return std::nullopt;
  const size_t total_size = header->total_size != 0
                                ? header->total_size
                                : std::max(size, packet.size()) - *start;
  // What follows the IP packet is the link's padding or checksum.
  ByteCursor cursor(ByteCursor(ip).Take(total_size));
  cursor.Take(header->size);
  const ByteView tcp = cursor.Rest();
  const size_t tcp_header_size = 4 * (FieldAt(tcp, 12, 1) >> 4);
  if (tcp.size() < 20 || tcp_header_size < 20 ||
      header->size + tcp_header_size > total_size) {
    return std::nullopt;
  }
  const size_t width = header->addresses.size() / 2;
  const uint8_t flags = tcp[13];
  Segment segment{
      .source = AddressOf(header->addresses.first(width), FieldAt(tcp, 0, 2)),
      .destination =
          AddressOf(header->addresses.last(width), FieldAt(tcp, 2, 2)),
      .sequence = static_cast<uint32_t>(FieldAt(tcp, 4, 4)),
      .syn = (flags & 2) != 0,
      .fin = (flags & 1) != 0,
      .rst = (flags & 4) != 0,
      .payload = tcp.subspan(std::min(tcp_header_size, tcp.size()))};
  if ((flags & 0x10) != 0) {
    segment.acknowledged = static_cast<uint32_t>(FieldAt(tcp, 8, 4));
  }
  segment.snapped =
      total_size - header->size - tcp_header_size - segment.payload.size();
  return segment;
}

}  // namespace wsfuzz
