#include "tools/command/report/markup.h"

#include "absl/strings/str_replace.h"
#include "tools/command/support/console.h"
#include "tools/command/support/json.h"

namespace wsfuzz {

Markup::Markup(std::string_view text) {
  // XML has no way to write invalid UTF-8, most control characters, U+FFFE or
  // U+FFFF. The JSON library replaces the first.
  for (const char c : Json::parse(JsonLine(text)).get<std::string>()) {
    source_ += c == '\n' ? "\n" : Printable({&c, 1});
  }
  absl::StrReplaceAll({{"&", "&amp;"},
                       {"<", "&lt;"},
                       {">", "&gt;"},
                       {"\"", "&quot;"},
                       {"\xef\xbf\xbe", "\ufffd"},
                       {"\xef\xbf\xbf", "\ufffd"}},
                      &source_);
}

Markup Tag(const char* name, Markup::Attributes attributes,
           const Markup& content) {
  Markup element;
  element.source_ = Cat("<", name);
  for (const auto& [key, value] : attributes) {
    element.source_ += Cat(" ", key, "=\"", Markup(value).source_, "\"");
  }
  element.source_ += Cat(">", content.source_, "</", name, ">");
  return element;
}

}  // namespace wsfuzz
