// A process that stands between us and a program whose own children leave its
// process group, as AFL++'s fork servers do. When the program ends, or we do,
// the subreaper ends all that the program started.

#ifndef WSFUZZ_TOOLS_COMMAND_SUPPORT_SUBREAPER_H_
#define WSFUZZ_TOOLS_COMMAND_SUPPORT_SUBREAPER_H_

#include <sys/types.h>

namespace wsfuzz {

// For a new child of `parent`, before exec. It becomes the subreaper and does
// not return; a child of its own does, and is given the subreaper's id.
//
// The subreaper exits with that child's status. It passes SIGINT on, and takes
// SIGTERM as the order to kill.
pid_t ForkUnderSubreaper(pid_t parent);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUPPORT_SUBREAPER_H_
