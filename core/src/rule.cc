#include "wsfuzz/core/rule.h"

#include <cstdint>

#include "wsfuzz/core/close_code.h"

namespace wsfuzz::core {

const char* RuleId(Rule rule) {
  switch (rule) {
    case Rule::kReservedBit:
      return "F-07";
    case Rule::kReservedOpcode:
      return "F-08";
    case Rule::kFragmentedControl:
      return "C-03";
    case Rule::kUnexpectedContinuation:
      return "F-03";
    case Rule::kInterleavedMessage:
      return "F-04";
    case Rule::kUnmaskedToServer:
      return "M-02";
    case Rule::kMaskedToClient:
      return "X-02";
    case Rule::kOversizeControl:
      return "C-02";
    case Rule::kOneByteClose:
      return "X-03";
    case Rule::kLengthTopBit:
      return "F-10";
    case Rule::kNonMinimalLength:
      return "F-09";
    case Rule::kMessageTooBig:
      return "X-04";
    case Rule::kInvalidCloseCode:
      return "M-07";
    case Rule::kInvalidUtf8:
      return "M-08";
    case Rule::kInvalidRequest:
      return "H-01";
    case Rule::kInvalidKey:
      return "H-02";
    case Rule::kInvalidVersion:
    case Rule::kUnsupportedVersion:
      return "H-03";
    case Rule::kInvalidResponse:
      return "H-06";
    case Rule::kInvalidSubprotocol:
      return "H-07";
    case Rule::kInvalidExtension:
      return "H-08";
    case Rule::kMalformedHead:
      return "H-10";
    case Rule::kHeadTooLong:
      return "H-12";
    case Rule::kInvalidHeadString:
      return "H-13";
    case Rule::kInvalidDeflateAnswer:
      return "D-03";
    case Rule::kMisplacedRsv1:
      return "D-04";
    case Rule::kInvalidInflatedText:
      return "D-09";
    case Rule::kInflatedTooBig:
      return "D-10";
    case Rule::kCorruptStream:
      return "D-13";
    case Rule::kNone:
      break;
  }
  return "";
}

uint16_t CloseCodeFor(Rule rule) {
  if (rule == Rule::kInflatedTooBig) return kCloseTooBig;
  if (rule == Rule::kInvalidInflatedText) return kCloseInvalidText;
  if (rule == Rule::kMessageTooBig) return kCloseTooBig;
  if (rule == Rule::kInvalidUtf8) return kCloseInvalidText;
  return kCloseProtocolError;
}

}  // namespace wsfuzz::core
