// The WebSocket traffic that a file records, whatever its format.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPORT_TRAFFIC_H_
#define WSFUZZ_TOOLS_COMMAND_IMPORT_TRAFFIC_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

// The bytes that one side of a connection sent, with no hole in them.
struct CapturedStream {
  std::string bytes;
  // Where each read ends: rising, and the last is the size of `bytes`.
  std::vector<size_t> read_ends;
  bool is_closed = false;  // The transport ended after them.
  // Why more was sent than `bytes` holds. Empty if nothing shows that it was.
  std::string incomplete;

  // Keeps the first `size` bytes.
  void CutAt(size_t size, std::string cause);
  void DropFirst(size_t size);
};

// One direction of a WebSocket connection.
struct Direction {
  std::string name;  // Such as "10.0.0.1:5000 to 10.0.0.2:80". May be empty.
  Role receiver = Role::kServer;
  CapturedStream stream;  // From its first frame.
  std::optional<Handshake> handshake;
};

// Its texts may quote the file, and are not yet safe to print.
struct Traffic {
  std::vector<Direction> directions;
  // WebSocket traffic that the file held, or should have, and that is left out.
  std::vector<std::string> losses;
  // What else was passed over.
  std::vector<std::string> remarks;

  // Notes a loss if it is incomplete, and keeps it unless it is empty.
  void Add(Direction direction);
};

// The same bytes and reads, as raw bytes.
Scenario ScenarioOf(const Direction& direction);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPORT_TRAFFIC_H_
