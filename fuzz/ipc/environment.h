// The environment variables that steer a fuzz target and the player. With none
// set, a target fuzzes the endpoint linked into it.

#ifndef WSFUZZ_FUZZ_IPC_ENVIRONMENT_H_
#define WSFUZZ_FUZZ_IPC_ENVIRONMENT_H_

namespace wsfuzz::environment {

// "core" (the linked endpoint), "model", the path of an adapter's shared
// object, or the command's relay to a running program (relay.h).
inline constexpr char kImplementation[] = "WSFUZZ_IMPL";
// The name of a kernel path that every input is to take.
inline constexpr char kKernels[] = "WSFUZZ_KERNELS";
// An existing file of the size of a Tally, to be kept up to date.
inline constexpr char kTally[] = "WSFUZZ_TALLY";
// An existing file of the size of a Journal. With it, leaks are looked for too.
inline constexpr char kJournal[] = "WSFUZZ_JOURNAL";
// Signatures, one to a line, of findings that do not stop the fuzzer.
inline constexpr char kKnown[] = "WSFUZZ_KNOWN";
// The path of a waiver file. It adds to any that is built into the adapter.
inline constexpr char kWaivers[] = "WSFUZZ_WAIVERS";
// For measuring what the suite's parts are worth. "bytes": only the engine's
// own mutations. "raw": also, each input is one read and only a crash counts.
inline constexpr char kBaseline[] = "WSFUZZ_BASELINE";
// The target's name, for the mutator library that AFL++ loads.
inline constexpr char kMutatorTarget[] = "WSFUZZ_MUTATOR_TARGET";

}  // namespace wsfuzz::environment

#endif  // WSFUZZ_FUZZ_IPC_ENVIRONMENT_H_
