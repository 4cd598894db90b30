// Puts captured TCP segments back together (RFC 9293).

#ifndef WSFUZZ_TOOLS_COMMAND_IMPORT_TCP_H_
#define WSFUZZ_TOOLS_COMMAND_IMPORT_TCP_H_

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tools/command/import/packet.h"
#include "tools/command/import/traffic.h"

namespace wsfuzz {

// The segments that one side of a connection sent.
class TcpFlow {
 public:
  void Add(const Segment& segment);
  // The other side has received all before this sequence number.
  void Acknowledge(uint32_t sequence);

  // Whether `segment` opens a later connection between the same ports.
  bool IsReopenedBy(const Segment& segment) const;
  bool has_start() const { return syn_.has_value(); }

  // The bytes up to the first that is missing or in doubt, with a read for each
  // segment.
  CapturedStream Reassemble() const;

  // As they were captured, those after a gap too.
  std::vector<std::string_view> Payloads() const;

 private:
  struct Chunk {
    int64_t position;
    size_t stored_at;
    size_t size;
    size_t snapped;
  };

  // Sequence numbers wrap around, and positions do not.
  int64_t PositionOf(uint32_t sequence) const;
  std::string_view BytesOf(const Chunk& chunk) const;

  std::string store_;
  std::vector<Chunk> chunks_;
  std::optional<int64_t> syn_;       // The position of the first byte.
  std::optional<int64_t> fin_;       // The position after the last.
  std::optional<int64_t> furthest_;  // That either side has spoken of.
  bool is_reset_ = false;
};

struct TcpConnection {
  std::array<SocketAddress, 2> addresses;
  std::array<TcpFlow, 2> flows;  // From each of the addresses.
};

class TcpConnections {
 public:
  void Add(const Segment& segment);

  // In the order of their first segments.
  const std::deque<TcpConnection>& all() const { return all_; }

 private:
  struct Side {
    TcpConnection* connection = nullptr;
    size_t index = 0;
  };

  std::deque<TcpConnection> all_;
  std::unordered_map<std::string, Side> latest_;  // By source and destination.
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPORT_TCP_H_
