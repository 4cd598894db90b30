// The ways of waiting for a program on one connection. Each goes on receiving,
// since two full buffers would deadlock, and returns when no more can come.

#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_CONVERSATION_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_CONVERSATION_H_

#include <functional>

#include "tools/command/sockets/connection.h"
#include "tools/command/sockets/process_watch.h"

namespace wsfuzz::sockets {

class Conversation {
 public:
  // `time` is what the program is allowed for any one piece of work.
  Conversation(Connection& connection, const ProcessWatch& watch,
               absl::Duration time)
      : connection_(connection), watch_(watch), time_(time) {}

  // False if the program does not take them all.
  bool Write(ByteView bytes);

  // Until the program has read all that was sent, which keeps the next bytes
  // out of the same read. False if it sleeps through `delay` instead.
  bool AwaitRead(absl::Duration delay);

  // Until no byte is on its way and the program sleeps. It has then done all
  // that it will do without a timer. False if it never comes to rest.
  bool Settle();

  // Until `is_done`, for a program that answers from a timer or cannot be
  // watched. After `delay` it settles, so a timer that was due has had its
  // turn however busy the machine is. Gives `is_done`.
  bool Await(const std::function<bool()>& is_done, absl::Duration delay);

  // The longest that Await() took to be done.
  absl::Duration lateness() const { return lateness_; }

 private:
  Connection& connection_;
  const ProcessWatch& watch_;
  const absl::Duration time_;
  absl::Duration lateness_;
};

}  // namespace wsfuzz::sockets

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_CONVERSATION_H_
