// Compression in the text form: its setting, and blocks.

#ifndef WSFUZZ_FUZZ_SCENARIO_DEFLATE_TEXT_H_
#define WSFUZZ_FUZZ_SCENARIO_DEFLATE_TEXT_H_

#include <cstdint>
#include <string>

#include "fuzz/protocol/deflate_blocks.h"
#include "fuzz/protocol/deflate_parameters.h"
#include "fuzz/scenario/text_line.h"

namespace wsfuzz {

// These take the rest of a line after the word `deflate`. The blocks may have
// `most` literals and matches, which is lowered by as many as they have.
deflate::Parameters TakeDeflateParameters(TextLine& line);
deflate::Blocks TakeBlocks(TextLine& line, uint64_t& most);

// These begin with that word.
std::string WriteDeflateParameters(const deflate::Parameters& parameters);
std::string WriteBlocks(const deflate::Blocks& blocks);
// The start of the same, where all of it would not fit a line.
std::string ExcerptOfBlocks(const deflate::Blocks& blocks);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_DEFLATE_TEXT_H_
