// What passes between the command and the player, its child process.
//
// A request is a RequestKind byte and a scenario in engine form, without that
// form's bound on expansion. The answer is an encoded Result. Each travels as a
// packet: eight bytes of size, big-endian, and the body.

#ifndef WSFUZZ_FUZZ_PLAYER_RESULT_H_
#define WSFUZZ_FUZZ_PLAYER_RESULT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "fuzz/endpoints/trace.h"
#include "fuzz/monitors/verdict.h"

namespace wsfuzz {

inline constexpr int kPacketSizeWidth = 8;

enum class RequestKind : uint8_t { kVerdict, kEverything };

struct Result {
  std::vector<Objection> objections;
  // The rest only for kEverything.
  std::vector<Trace> traces;  // Their records alone.
  std::string timeline;
  std::string comparison;
};

Bytes EncodeResult(const Result& result);
Result DecodeResult(ByteView bytes);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_PLAYER_RESULT_H_
