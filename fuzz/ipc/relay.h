// What passes between a player or a fuzzer and the command's relay, which plays
// scripts on a running program. One relay serves them all in turn, since they
// share that program and its port.
//
// The relay first sends the program's profile. Each request is then a script,
// and its answer a RelayAnswer. All travel as packets, as in result.h.

#ifndef WSFUZZ_FUZZ_IPC_RELAY_H_
#define WSFUZZ_FUZZ_IPC_RELAY_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/trace/profile.h"
#include "fuzz/trace/trace.h"

namespace wsfuzz {

// WSFUZZ_IMPL is this, and then the name of the relay's abstract Unix socket.
inline constexpr std::string_view kRelayPrefix = "relay:";

// The program's own coverage is folded into this many counters.
inline constexpr size_t kProgramCounters = 1 << 16;

struct CounterHit {
  uint16_t index = 0;
  uint8_t count = 0;
};

struct RelayAnswer {
  Trace trace;
  std::vector<CounterHit> coverage;
  // If there are any, the play failed. The client prints them and exits, just
  // as if the program had crashed within it.
  std::string last_words;
  uint8_t exit_status = 0;
};

// These go on after a signal, and fail if the other end has gone.
bool SendPacket(int socket, ByteView body);
std::optional<Bytes> ReceivePacket(int socket);

Bytes EncodeProfile(const Profile& profile);
// The result's name points into `bytes`.
Profile DecodeProfile(ByteView bytes);

// A running program takes no calls, so none travel.
Bytes EncodeScript(const Script& script, std::span<const Reads> reads);
Script DecodeScript(ByteView bytes);

Bytes EncodeAnswer(RelayAnswer answer);
RelayAnswer DecodeAnswer(ByteView bytes);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_IPC_RELAY_H_
