// Finds the TCP segment in a captured packet. Checksums are not verified, since
// a capture is taken before the network card fills them in.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPORT_PACKET_H_
#define WSFUZZ_TOOLS_COMMAND_IMPORT_PACKET_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "fuzz/base/bytes.h"

namespace wsfuzz {

struct SocketAddress {
  std::array<uint8_t, 16> ip{};  // IPv4 fills the first four.
  uint16_t port = 0;
  bool is_ipv6 = false;

  std::string Spelled() const;
};

struct Segment {
  SocketAddress source;
  SocketAddress destination;
  uint32_t sequence = 0;
  std::optional<uint32_t> acknowledged;
  bool syn = false;
  bool fin = false;
  bool rst = false;
  ByteView payload;    // As far as it was captured.
  size_t snapped = 0;  // How much more of it the snap length cut off.
};

// `link_type` is one of libpcap's DLT values.
bool IsKnownLinkType(int link_type);

// `size` is the packet's length on the wire. Unset if it holds no TCP header.
std::optional<Segment> DecodePacket(int link_type, ByteView packet,
                                    size_t size);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPORT_PACKET_H_
