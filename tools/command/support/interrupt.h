#ifndef WSFUZZ_TOOLS_COMMAND_SUPPORT_INTERRUPT_H_
#define WSFUZZ_TOOLS_COMMAND_SUPPORT_INTERRUPT_H_

namespace wsfuzz {

// From now on, the first SIGINT or SIGTERM only makes Interrupted() true. The
// next, a moment later, ends the process.
void CatchInterrupts();
bool Interrupted();

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUPPORT_INTERRUPT_H_
