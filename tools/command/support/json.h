#ifndef WSFUZZ_TOOLS_COMMAND_SUPPORT_JSON_H_
#define WSFUZZ_TOOLS_COMMAND_SUPPORT_JSON_H_

#include <string>

#include "nlohmann/json.hpp"
#include "tools/command/support/files.h"

namespace wsfuzz {

using Json = nlohmann::ordered_json;

// A file's name need not be UTF-8, and must not cost us the whole line.
inline std::string JsonLine(const Json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/true,
                    Json::error_handler_t::replace) +
         '\n';
}

// A missing or mistyped field is an error that names the file.
template <typename Value>
absl::StatusOr<Value> ReadJsonFile(const Path& path,
                                   Value (*from_json)(const Json&)) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  try {
    return from_json(Json::parse(text));
  } catch (const Json::exception& error) {
    return InputError(Shown(path),
                      ": the file is damaged: ", Shown(error.what()));
  }
}

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUPPORT_JSON_H_
