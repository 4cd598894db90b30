// The rules that a peer can break. docs/behaviour.md gives their order.

#ifndef WSFUZZ_CORE_RULE_H_
#define WSFUZZ_CORE_RULE_H_

#include <cstdint>

namespace wsfuzz::core {

enum class Rule : uint8_t {
  kNone,
  kReservedBit,             // F-07
  kReservedOpcode,          // F-08
  kFragmentedControl,       // C-03
  kUnexpectedContinuation,  // F-03
  kInterleavedMessage,      // F-04
  kUnmaskedToServer,        // M-02
  kMaskedToClient,
  kOversizeControl,         // C-02
  kOneByteClose,
  kLengthTopBit,            // F-10
  kNonMinimalLength,        // F-09
  kMessageTooBig,
  kInvalidCloseCode,        // M-07
  kInvalidUtf8,             // M-08
  // The opening handshake's.
  kInvalidRequest,      // H-01
  kInvalidKey,          // H-02
  kInvalidVersion,      // H-03: missing, repeated or malformed.
  kUnsupportedVersion,  // H-03: well-formed, but not 13.
  kInvalidResponse,     // H-06
  kInvalidSubprotocol,  // H-07
  kInvalidExtension,    // H-08
  kMalformedHead,       // H-10
  kHeadTooLong,         // H-12
  kInvalidHeadString,   // H-13: the application's fault, not the peer's.
  // Those of permessage-deflate.
  kInvalidDeflateAnswer,  // D-03
  kMisplacedRsv1,         // D-04
  kInvalidInflatedText,   // D-09
  kInflatedTooBig,        // D-10
  kCorruptStream,         // D-13
};

// The rule's ID, such as "F-07", as a static string. Empty for kNone.
const char* RuleId(Rule rule);

// The code of the Close that fails a connection for breaking `rule`.
uint16_t CloseCodeFor(Rule rule);

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_RULE_H_
