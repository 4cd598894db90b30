#ifndef WSFUZZ_TOOLS_COMMAND_FINDINGS_TRACE_JSON_H_
#define WSFUZZ_TOOLS_COMMAND_FINDINGS_TRACE_JSON_H_

#include "tools/command/subject/player.h"
#include "tools/command/support/json.h"

namespace wsfuzz {

// The keys "state", "events", "sent" and "violations" of `replay --json`. They
// are the server's for a pair, whose client has the first three under "client".
Json ExaminationAsJson(const Examination& examination);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FINDINGS_TRACE_JSON_H_
