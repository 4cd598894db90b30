// One script played on one connection. The judge dates each act by a read, so
// the next read is made only when the program has finished with the last.

#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_RECORDER_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_RECORDER_H_

#include <set>
#include <string>

#include "fuzz/monitors/library/finding.h"
#include "tools/command/sockets/connection.h"
#include "tools/command/sockets/process_watch.h"

namespace wsfuzz::sockets {

using Signatures = std::set<std::string>;

// How long to wait for a program that sleeps while it owes an answer.
struct Waiting {
  absl::Duration usual;
  // The long wait. It is for a first sight of each finding on a replay.
  absl::Duration patience;
  bool is_replay = false;
  const Signatures& confirmed;
  // The end of the last read at which the play before showed such a finding.
  size_t last_doubt = 0;
};

struct Recording {
  Trace trace;
  absl::Duration lateness;
  bool was_reset = false;
  // Those in its handshake. No frame is judged unless `has_frames`.
  std::vector<library::Finding> opening_findings;
  bool has_frames = true;
};

// What a handshake leaves to the frames.
struct Handover {
  size_t joined = 0;  // So many bytes have been sent already, with the head.
  std::optional<deflate::Parameters> compression;
};

Recording PlayOnce(const Profile& profile, const Script& script,
                   Connection& connection, const ProcessWatch& watch,
                   const Waiting& waiting, const Handover& handover);

std::vector<library::Finding> FindingsIn(const Profile& profile,
                                         const Script& script,
                                         const Trace& trace);

}  // namespace wsfuzz::sockets

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_RECORDER_H_
