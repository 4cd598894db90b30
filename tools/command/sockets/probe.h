// A plain exchange, from which we learn what can be asked of a program.

#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_PROBE_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_PROBE_H_

#include "fuzz/trace/profile.h"
#include "tools/command/sockets/conversation.h"
#include "tools/command/sockets/running_program.h"

namespace wsfuzz::sockets {

struct Habits {
  Profile profile;
  size_t greetings = 0;  // Messages before an echo server's first echo.
  // How long an answer took once the program seemed to have finished.
  absl::Duration lateness;
};

// Tells the user of whatever will not be checked.
absl::StatusOr<Habits> Probe(RunningProgram& program, Connection& connection);

// Sends a Ping, and drops its Pong from what was received.
bool AnswersPing(Role role, Connection& connection, Conversation& conversation,
                 absl::Duration wait);

// Waits for the greetings and drops them. False if they do not come.
bool SkipGreetings(const RunningProgram& program, const Habits& habits,
                   Connection& connection);

}  // namespace wsfuzz::sockets

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_PROBE_H_
