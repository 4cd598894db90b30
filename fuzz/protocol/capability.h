// What an implementation may be able to do. Properties, targets and calls name
// the capabilities that they need, and an executor states those that it has.

#ifndef WSFUZZ_FUZZ_PROTOCOL_CAPABILITY_H_
#define WSFUZZ_FUZZ_PROTOCOL_CAPABILITY_H_

#include <string_view>

#include "fuzz/base/enum_set.h"

namespace wsfuzz {

// Each, with the words that tell the user of its absence.
#define WSFUZZ_CAPABILITIES(X)                                       \
  X(kServer, "it has no server")                                     \
  X(kClient, "it has no client")                                     \
  X(kHandshake, "its opening handshake is not played")               \
  X(kTakesStrings, "its application's strings are its own")          \
  X(kDeflate, "it does not compress")                                \
  X(kDecoder, "it offers no decoder")                                \
  X(kEncoder, "it offers no encoder")                                \
  X(kDecoderOrEncoder, "it offers no decoder or encoder")            \
  X(kKernels, "it offers no kernels")                                \
  X(kLimit, "it has no limit")                                       \
  X(kInProcess, "its memory and work cannot be watched from here")   \
  X(kNoHeap, "it may allocate")                                      \
  X(kValidatesUtf8, "the application validates UTF-8")               \
  X(kShowsMessages, "it does not echo")                              \
  X(kReadsAsCut, "its reads cannot be cut from here")                \
  X(kChoosesKeys, "its adapter fixes its masking keys")              \
  X(kTakesCalls, "it takes no calls")                                \
  X(kSendsFragments, "it has no call to send a fragment")            \
  X(kSendsPings, "it has no call to send a Ping")                    \
  X(kSendsPongs, "it has no call to send a Pong")                    \
  X(kSeesTransportEnd, "it is not told of the transport's end")      \
  X(kSeveralConnections, "all steps are played on one connection")   \
  X(kResumesWriting, "its adapter has no `resume_writing`")          \
  X(kCallsBack, "its adapter has no `send_from_callback`")           \
  X(kReportsPings, "it does not report Pings")                       \
  X(kReportsPongs, "it does not report Pongs")                       \
  X(kReportsClose, "it does not report a Close")                     \
  X(kReportsState, "it does not report its state")                   \
  X(kAnswersPings, "the application answers Pings")                  \
  X(kAnswersClose, "the application answers a Close")                \
  X(kChecksState, "the application must stop calling after a Close") \
  X(kChecksArguments, "the application must make only valid calls")

#define WSFUZZ_NAME(name, absence) name,
enum class Capability : uint8_t { WSFUZZ_CAPABILITIES(WSFUZZ_NAME) };
#undef WSFUZZ_NAME
#define WSFUZZ_ABSENCE(name, absence) absence,
inline constexpr std::string_view kAbsences[] = {
    WSFUZZ_CAPABILITIES(WSFUZZ_ABSENCE)};
#undef WSFUZZ_ABSENCE

using Capabilities = EnumSet<Capability>;

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_PROTOCOL_CAPABILITY_H_
