// The lines of the text form that describe an opening handshake.

#ifndef WSFUZZ_FUZZ_SCENARIO_HANDSHAKE_TEXT_H_
#define WSFUZZ_FUZZ_SCENARIO_HANDSHAKE_TEXT_H_

#include <string>

#include "fuzz/scenario/handshake.h"
#include "fuzz/scenario/text_line.h"

namespace wsfuzz {

// These take what follows the word `head`, or `app`. Each returns the expanded
// size of the line's data.
uint64_t TakeHeadLine(TextLine& line, Handshake& handshake);
uint64_t TakeAppLine(TextLine& line, Handshake& handshake);

std::string WriteHandshake(const Handshake& handshake);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_HANDSHAKE_TEXT_H_
