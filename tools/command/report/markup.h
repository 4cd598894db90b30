// HTML, SVG and XML in which text stays text: a string becomes markup only by
// being escaped.

#ifndef WSFUZZ_TOOLS_COMMAND_REPORT_MARKUP_H_
#define WSFUZZ_TOOLS_COMMAND_REPORT_MARKUP_H_

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace wsfuzz {

class Markup {
 public:
  Markup() = default;
  // NOLINTBEGIN(google-explicit-constructor): escaping is the default.
  Markup(std::string_view text);
  Markup(const std::string& text) : Markup(std::string_view{text}) {}
  Markup(const char* text) : Markup(std::string_view{text}) {}
  // NOLINTEND(google-explicit-constructor)

  using Attributes = std::initializer_list<std::pair<const char*, std::string>>;
  friend Markup Tag(const char* name, Attributes attributes,
                    const Markup& content);

  Markup& operator+=(const Markup& more) {
    source_ += more.source_;
    return *this;
  }

  const std::string& source() const { return source_; }

 private:
  std::string source_;
};

Markup Tag(const char* name, Markup::Attributes attributes,
           const Markup& content);
inline Markup Tag(const char* name, const Markup& content) {
  return Tag(name, {}, content);
}

// One after another.
template <typename... Parts>
Markup Series(const Parts&... parts) {
  Markup all;
  ((all += parts), ...);
  return all;
}

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_REPORT_MARKUP_H_
