#ifndef WSFUZZ_TOOLS_COMMAND_SUPPORT_JSON_H_
#define WSFUZZ_TOOLS_COMMAND_SUPPORT_JSON_H_

#include <string>

#include "nlohmann/json.hpp"

namespace wsfuzz {

using Json = nlohmann::ordered_json;

// A file's name need not be UTF-8, and must not cost us the whole line.
inline std::string JsonLine(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUPPORT_JSON_H_
