#ifndef WSFUZZ_TOOLS_COMMAND_SUBJECT_WAIVER_FILE_H_
#define WSFUZZ_TOOLS_COMMAND_SUBJECT_WAIVER_FILE_H_

#include "tools/command/subject/subject.h"

namespace wsfuzz {

// Gives `programs` the subject's waivers: those that --waivers names, or for
// another library, a wsfuzz.waivers in the current folder or the adapter's.
absl::Status LoadWaivers(const Subject& subject, Programs& programs);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUBJECT_WAIVER_FILE_H_
