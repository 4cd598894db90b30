#include "fuzz/waivers/waivers.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "fuzz/scenario/strings.h"

namespace wsfuzz {
namespace {

constexpr std::string_view kAllStrict = "strict";

// With single spaces between its words, and none around them.
std::string Tidy(std::string_view text) {
  std::string tidy;
  bool after_space = false;
  for (const char c : text) {
    const bool is_space = c == ' ' || c == '\t' || c == '\r';
    if (!is_space && after_space && !tidy.empty()) tidy += ' ';
    if (!is_space) tidy += c;
    after_space = is_space;
  }
  return tidy;
}

bool EqualInAnyCase(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](unsigned char x, unsigned char y) {
                      return std::tolower(x) == std::tolower(y);
                    });
}

std::string_view IdOf(std::string_view signature) {
  return signature.substr(0, signature.find(' '));
}

// Sanitizers name their reports in words, so the list of those is open.
bool IsId(std::string_view word) {
  const auto is_it = [&](const Property& property) {
    return EqualInAnyCase(word, property.id);
  };
  const auto is_of_words = [](unsigned char c) {
    return std::isalpha(c) != 0 || c == '-' || c == '_';
  };
  return std::any_of(kProperties.begin(), kProperties.end(), is_it) ||
         (word.size() > 2 && word[1] != '-' &&
          std::all_of(word.begin(), word.end(), is_of_words));
}

std::string MistakeIn(const Waiver& waiver) {
  if (waiver.subject.find('\0') != std::string::npos) {
    return "the file is not UTF-8; it may be UTF-16";
  }
  if (waiver.subject.empty()) return "expected an ID or a signature before `:`";
  if (!IsId(IdOf(waiver.subject))) {
    return Cat(Excerpt(AsBytes(IdOf(waiver.subject))), " is no property's ID");
  }
  if (waiver.reason.empty()) {
    return "a waiver needs a reason, as in `F-09: our peers send long forms`";
  }
  return "";
}

}  // namespace

const Waiver* Waivers::Find(std::string_view signature, Ground ground) const {
  for (const Waiver& waiver : entries) {
    if (EqualInAnyCase(waiver.subject, signature) ||
        EqualInAnyCase(waiver.subject, IdOf(signature)) ||
        (ground == Ground::kStrict &&
         EqualInAnyCase(waiver.subject, kAllStrict))) {
      return &waiver;
    }
  }
  return nullptr;
}

Waivers ReadWaivers(std::string_view text, std::string_view file_name) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) {
    text.remove_prefix(kByteOrderMark.size());
  }
  Waivers waivers;
  for (size_t number = 1; !text.empty(); ++number) {
    const size_t end = std::min(text.find('\n'), text.size());
    const std::string line = Tidy(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    if (line.empty() || line[0] == '#') continue;
    const size_t colon = std::min(line.find(':'), line.size());
    Waiver waiver{Tidy(line.substr(0, colon)),
                  Tidy(line.substr(std::min(colon + 1, line.size()))), number};
    if (const std::string mistake = MistakeIn(waiver); !mistake.empty()) {
      waivers.mistakes += Cat(file_name, ":", number, ": ", mistake, "\n");
    } else {
      waivers.entries.push_back(std::move(waiver));
    }
  }
  return waivers;
}

}  // namespace wsfuzz
