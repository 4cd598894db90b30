// Traces that a test writes out, so that no endpoint has a part in them.

#ifndef WSFUZZ_FUZZ_MONITORS_TESTS_MADE_TRACE_H_
#define WSFUZZ_FUZZ_MONITORS_TESTS_MADE_TRACE_H_

#include <string>
#include <string_view>

#include "fuzz/monitors/verdict.h"
#include "fuzz/scenario/script.h"
#include "fuzz/trace/trace.h"

namespace wsfuzz {

// `text` is a row of records parted by `;`. One that begins with `byte N` or
// `call N` has that moment, and any other that of the one before:
//
//   text|binary|ping|pong|sent|header|streamed DATA
//   close CODE DATA      fail CODE [RULE]      state open|closing|closed
//   refused      end (of a frame)      allocated      stalled
Trace MakeTrace(const Script& script, std::string_view text);

// Each of these runs all the monitors for one kind of run, on a scenario as for
// ScenarioOf() and a trace as above. `|` parts two where two are needed.
using Judging = Verdict (*)(std::string_view scenario, std::string_view trace);

Verdict OfConnection(std::string_view scenario, std::string_view trace);
Verdict OfDecoder(std::string_view scenario, std::string_view trace);
// The second trace is of other cuts; of the stream without its Pings and Pongs.
Verdict OfRecut(std::string_view scenario, std::string_view traces);
Verdict OfInterrupted(std::string_view scenario, std::string_view traces);
// The server's, then the client's.
Verdict OfPair(std::string_view scenarios, std::string_view traces);
Verdict OfUndrainedPair(std::string_view scenarios, std::string_view traces);
// The second is the way back; the decoder's trace of the first frame's header;
// the pass that unmasks too.
Verdict OfMask(std::string_view scenario, std::string_view traces);
Verdict OfEncoder(std::string_view scenario, std::string_view traces);
Verdict OfUtf8(std::string_view scenario, std::string_view traces);

// The signatures of the violations, the finding first, parted by ", ".
std::string Signatures(const Verdict& verdict);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_TESTS_MADE_TRACE_H_
