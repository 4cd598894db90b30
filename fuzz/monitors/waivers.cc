#include "fuzz/monitors/waivers.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "fuzz/base/strings.h"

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

bool Names(const Waiver& waiver, std::string_view signature) {
  return EqualInAnyCase(waiver.pattern, signature) ||
         EqualInAnyCase(waiver.pattern, IdOf(signature));
}

bool IsPropertyId(std::string_view word) {
  return std::any_of(kProperties.begin(), kProperties.end(),
                     [&](const Property& property) {
                       return EqualInAnyCase(word, property.id);
                     });
}

// Sanitizers name their reports in words, so the list of those is open.
bool IsId(std::string_view word) {
  const auto is_of_words = [](unsigned char c) {
    return std::isalpha(c) != 0 || c == '-' || c == '_';
  };
  return IsPropertyId(word) ||
         (word.size() > 2 && word[1] != '-' &&
          std::all_of(word.begin(), word.end(), is_of_words));
}

std::string MistakeIn(const Waiver& waiver) {
  if (waiver.pattern.find('\0') != std::string::npos) {
    return "the file is not UTF-8; it may be UTF-16";
  }
  if (waiver.pattern.empty()) return "expected an ID or a signature before `:`";
  if (!IsId(IdOf(waiver.pattern))) {
    return Cat(Excerpt(AsBytes(IdOf(waiver.pattern))), " is no property's ID");
  }
  if (waiver.reason.empty()) {
    return "a waiver needs a reason, as in `F-09: our peers send long forms`";
  }
  return "";
}

std::string WarningAbout(const Waiver& waiver) {
  constexpr std::string_view kSeparators = " ,;/";
  const std::string_view pattern = waiver.pattern;
  const std::string_view id = IdOf(pattern);
  if (id == pattern) return "";
  if (EqualInAnyCase(id, kAllStrict)) {
    return "this can match nothing: `strict` stands alone before the colon";
  }
  std::string_view rest = pattern.substr(id.size());
  rest.remove_prefix(
      std::min(rest.find_first_not_of(kSeparators), rest.size()));
  if (rest.empty() ||
      IsPropertyId(rest.substr(0, rest.find_first_of(kSeparators)))) {
    return "this can match nothing: give each ID a line of its own";
  }
  return "";
}

}  // namespace

bool Waiver::Matches(std::string_view signature, RequirementLevel level,
                     std::span<const Alias> aliases) const {
  const auto names_former = [&](const Alias& alias) {
    return alias.kind == Alias::Kind::kFormer && Names(*this, alias.signature);
  };
  return Names(*this, signature) ||
         (level == RequirementLevel::kStrict &&
          EqualInAnyCase(pattern, kAllStrict)) ||
         std::any_of(aliases.begin(), aliases.end(), names_former);
}

bool Waiver::Concerns(std::string_view signature, RequirementLevel level,
                      std::span<const Alias> aliases) const {
  return Matches(signature, level) ||
         std::any_of(aliases.begin(), aliases.end(), [&](const Alias& alias) {
           return Names(*this, alias.signature);
         });
}

const Waiver* Waivers::Find(std::string_view signature, RequirementLevel level,
                            std::span<const Alias> aliases) const {
  // One that names the finding itself gives the better reason.
  for (const auto others : {std::span<const Alias>(), aliases}) {
    for (const Waiver& waiver : entries) {
      if (waiver.Matches(signature, level, others)) return &waiver;
    }
  }
  return nullptr;
}

Waivers ReadWaivers(std::string_view text, std::string_view file_name) {
  text = WithoutByteOrderMark(text);
  // Such a file once opened as a single line, so its mistakes only warn.
  const bool ends_lines_in_cr =
      text.find('\r') < text.find_last_not_of("\r\n") + 1 &&
      text.find('\n') >= text.size() - 1;
  Waivers waivers;
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(
        0, ends_lines_in_cr ? text.find_first_of("\r\n") : text.find('\n'));
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
    const std::string place = Cat(file_name, ":", number);
    const auto warn = [&](std::string_view warning) {
      waivers.warnings += Cat(place, ": warning: ", warning, "\n");
    };
    if (whole.find('\r') < whole.find_last_not_of(" \t\r") + 1) {
      warn("a CR alone does not end a line where others end in LF");
    }
    const std::string line = Tidy(whole);
    if (line.empty() || line[0] == '#') continue;
    const size_t colon = std::min(line.find(':'), line.size());
    Waiver waiver{Tidy(line.substr(0, colon)),
                  Tidy(line.substr(std::min(colon + 1, line.size()))), place};
    const std::string mistake = MistakeIn(waiver);
    if (mistake.empty()) {
      const std::string warning = WarningAbout(waiver);
      if (!warning.empty()) warn(warning);
      waivers.entries.push_back(std::move(waiver));
    } else if (ends_lines_in_cr) {
      warn(mistake);
    } else {
      waivers.mistakes += Cat(place, ": ", mistake, "\n");
    }
  }
  return waivers;
}

}  // namespace wsfuzz
