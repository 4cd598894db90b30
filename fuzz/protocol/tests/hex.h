#ifndef WSFUZZ_FUZZ_PROTOCOL_TESTS_HEX_H_
#define WSFUZZ_FUZZ_PROTOCOL_TESTS_HEX_H_

#include <string>
#include <string_view>

#include "fuzz/base/bytes.h"

namespace wsfuzz {

// From pairs of hex digits, with spaces anywhere between the pairs.
inline Bytes FromHex(std::string_view hex) {
  Bytes bytes;
  for (size_t i = 0; (i = hex.find_first_not_of(' ', i)) < hex.size(); i += 2) {
    bytes.push_back(static_cast<uint8_t>(
        std::stoi(std::string(hex.substr(i, 2)), nullptr, 16)));
  }
  return bytes;
}

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_PROTOCOL_TESTS_HEX_H_
