#include "fuzz/scenario/text_line.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "fuzz/base/strings.h"
#include "fuzz/protocol/unicode.h"

namespace wsfuzz {
namespace {

bool IsBlank(char c) { return c == ' ' || c == '\t'; }
bool EndsWord(char c) { return IsBlank(c) || c == '"' || c == '#' || c == '*'; }

// Names the characters that editors slip in and that are hard to see.
std::string DescribeWord(std::string_view word) {
  constexpr std::pair<std::string_view, std::string_view> kLookalikes[] = {
      {"\u201c", "a typographic quote (write \")"},
      {"\u201d", "a typographic quote (write \")"},
      {"\u00a0", "a no-break space (write a plain one)"},
      {"\u200b", "a zero-width space"},
      {"\ufeff", "a byte order mark inside the file"}};
  for (const auto& [character, name] : kLookalikes) {
    if (word.find(character) != std::string_view::npos) return Cat(name);
  }
  const bool is_plain = std::all_of(
      word.begin(), word.end(), [](char c) { return c >= ' ' && c <= '~'; });
  return Cat(is_plain ? "" : "a word that is not plain ASCII, in hex ",
             Excerpt(AsBytes(word)));
}

}  // namespace

void TextLine::Fail(std::string cause) {
  if (!mistake_) mistake_ = std::move(cause);
  rest_ = {};
}

void TextLine::FailExpecting(std::string_view what) {
  std::string found = "the end of the line";
  if (rest_.starts_with('"')) {
    found = "a quoted string";
  } else if (!at_end()) {
    found = DescribeWord(Word().empty() ? rest_.substr(0, 1) : Word());
  }
  Fail(Cat("expected ", what, ", found ", found));
}

bool TextLine::Accept(std::string_view keyword) {
  const size_t size = keyword.size();
  if (rest_.size() < size || (rest_.size() > size && !EndsWord(rest_[size]))) {
    return false;
  }
  for (size_t i = 0; i < size; ++i) {
    if (std::tolower(static_cast<unsigned char>(rest_[i])) != keyword[i]) {
      return false;
    }
  }
  Skip(size);
  return true;
}

size_t TextLine::Choice(std::span<const std::string_view> keywords,
                        std::string_view what) {
  for (size_t i = 0; i < keywords.size(); ++i) {
    if (Accept(keywords[i])) return i;
  }
  std::string choices;
  for (const std::string_view keyword : keywords) {
    choices += Cat(choices.empty() ? "" : ", ", keyword);
  }
  FailExpecting(Cat(what, " (", choices, ")"));
  return 0;
}

uint64_t TextLine::Number(std::string_view what, uint64_t most) {
  const std::string_view word = Word();
  const char* const end = word.data() + word.size();
  uint64_t number = 0;
  const auto [stop, error] = std::from_chars(word.data(), end, number);
  if (error != std::errc() || stop != end || number > most) {
    FailExpecting(Cat(what, " from 0 to ", most, " in plain digits"));
    return 0;
  }
  Skip(word.size());
  return number;
}

Key TextLine::MaskKey() {
  Key key{};
  if (Word().size() == 2 * key.size() && IsHex(Word())) {
    std::copy_n(HexRun().begin(), key.size(), key.begin());
  } else {
    FailExpecting("a mask key of 8 hex digits");
  }
  return key;
}

uint64_t TextLine::Repeat() {
  if (!rest_.starts_with('*')) return 1;
  Skip(1);
  return Number("a repeat count");
}

void TextLine::AddRun(Data& data) {
  const Bytes bytes = rest_.starts_with('"') ? QuotedString() : HexRun();
  data.Add(bytes, Repeat());
}

std::string_view TextLine::Word() const {
  return {rest_.begin(), std::find_if(rest_.begin(), rest_.end(), EndsWord)};
}

void TextLine::Skip(size_t size) {
  rest_.remove_prefix(size);
  SkipBlanks();
}

void TextLine::SkipBlanks() {
  while (!at_end() && IsBlank(rest_.front())) rest_.remove_prefix(1);
  if (rest_.starts_with('#')) rest_ = {};
}

Bytes TextLine::HexRun() {
  const std::string_view word = Word();
  if (!IsHex(word)) {
    const bool prefixed = word.starts_with("0x") || word.starts_with("0X");
    FailExpecting(prefixed ? "hex without 0x"
                           : "hex or a string in \"quotes\"");
    return {};
  }
  if (word.size() % 2 != 0) {
    Fail(Cat("odd number of hex digits in ", DescribeWord(word)));
    return {};
  }
  Bytes bytes(word.size() / 2);
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::from_chars(&word[2 * i], &word[2 * i] + 2, bytes[i], 16);
  }
  Skip(word.size());
  return bytes;
}

Bytes TextLine::QuotedString() {
  Bytes bytes;
  for (size_t at = 1; at < rest_.size(); ++at) {
    if (rest_[at] == '"') {
      Skip(at + 1);
      if (!IsUtf8(bytes)) {
        Fail("the string is not UTF-8: save the file as UTF-8, or write hex");
      }
      return bytes;
    }
    if (rest_[at] == '\\') {
      const std::string_view escaped = rest_.substr(++at, 1);
      if (escaped.empty()) break;
      if (escaped != "\"" && escaped != "\\") {
        Fail(
            R"(unknown escape: there are only \" and \\, so write others as hex)");
        return {};
      }
    }
    bytes.push_back(static_cast<uint8_t>(rest_[at]));
  }
  Fail("the string lacks its closing quote");
  return {};
}

std::string WriteRepeat(uint64_t count) {
  return count == 1 ? "" : Cat("*", count);
}

std::string WriteData(const Data& data) {
  std::string text;
  for (const Data::Run& run : data.runs()) {
    std::string spelled = Spell(run.bytes);
    // A repeat binds one word or string only.
    const bool is_one_string =
        spelled.find('"', 1) == spelled.size() - 1 && spelled.starts_with('"');
    if (run.count != 1 && !is_one_string) spelled = Hex(run.bytes);
    text += Cat(" ", spelled, WriteRepeat(run.count));
  }
  return text;
}

}  // namespace wsfuzz
