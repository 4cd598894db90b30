// A scenario's opening handshake, played on a running program.
//
// The program reports nothing. A server has opened once it has sent a 101, and
// a client once it sends a frame that is no Close, if need be to answer a Ping.

#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_HANDSHAKE_PLAYER_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_HANDSHAKE_PLAYER_H_

#include "fuzz/monitors/handshake/judge.h"
#include "tools/command/sockets/probe.h"
#include "tools/command/sockets/recorder.h"

namespace wsfuzz::sockets {

struct PlayedHandshake {
  Opening opening;
  OpeningVerdict verdict;  // Empty if the opening is inconclusive.
  absl::Duration lateness;
};

// `connection` is at the stage kHandshake. If frames follow, it is left with
// only those in what it has received.
PlayedHandshake PlayHandshake(const RunningProgram& program,
                              const Habits& habits, const Script& script,
                              Connection& connection, const Waiting& waiting);

}  // namespace wsfuzz::sockets

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_HANDSHAKE_PLAYER_H_
