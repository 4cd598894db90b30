#include "tools/command/support/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "fuzz/base/strings.h"
#include "tools/command/support/status.h"

namespace wsfuzz {
namespace {

constexpr absl::Duration kBetweenPlainLines = absl::Seconds(5);

std::mutex console_mutex;
bool progress_is_shown = false;

// Spells out the control characters, C1's too, that are not in `kept`.
std::string SpelledOut(std::string_view text, std::string_view kept) {
  std::string spelled;
  for (ByteView rest = AsBytes(text); !rest.empty();) {
    const bool is_c1 = rest.size() > 1 && rest[0] == 0xc2 && rest[1] >> 5 == 4;
    const ByteView character = ByteCursor(rest).Take(is_c1 ? 2 : 1);
    rest = rest.subspan(character.size());
    if (!is_c1 && (!absl::ascii_iscntrl(character[0]) ||
                   kept.find(AsText(character)) != std::string_view::npos)) {
      spelled += AsText(character);
      continue;
    }
    for (const uint8_t& byte : character) {
      spelled += Cat("\\x", Hex({&byte, 1}));
    }
  }
  return spelled;
}

// Whatever quotes a user's file or a library's output passes through here.
void Write(std::FILE* stream, std::string_view raw) {
  const std::string text = SpelledOut(raw, "\n\t");
  const std::lock_guard lock(console_mutex);
  if (std::exchange(progress_is_shown, false)) std::fputs("\r\x1b[K", stderr);
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

}  // namespace

void Print(std::string_view result) { Write(stdout, result); }

void Note(std::string_view line) { Write(stderr, Cat(line, "\n")); }

void Note(const absl::Status& error) {
  const bool names_its_file = absl::IsInvalidArgument(error);
  Note(Cat(names_its_file ? "" : "wsfuzz: ", View(error.message())));
}

void NoteOnce(const std::string& line) {
  static std::mutex mutex;
  static std::set<std::string> noted;
  const std::lock_guard lock(mutex);
  if (noted.insert(line).second) Note(line);
}

void ShowProgress(std::string_view raw) {
  std::string line = Printable(raw);
  const std::lock_guard lock(console_mutex);
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0) {
    // A line that wraps could not be rewritten.
    if (size.ws_col > 0) line = line.substr(0, size.ws_col - 1U);
    std::fputs(Cat("\r\x1b[K", line).c_str(), stderr);
    progress_is_shown = true;
    return;
  }
  static absl::Time last_line = absl::Now();
  if (absl::Now() - last_line < kBetweenPlainLines) return;
  last_line = absl::Now();
  std::fputs(Cat(line, "\n").c_str(), stderr);
}

void ClearProgress() { Write(stderr, ""); }

std::string Printable(std::string_view text) { return SpelledOut(text, ""); }

std::string ShellWord(std::string_view text) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(static_cast<unsigned char>(c)) ||
           std::string_view("%+,-./:=@_").find(c) != std::string_view::npos;
  };
  std::string word(text);
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) {
    return word;
  }
  if (Printable(word) == word) {
    return Cat("'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}), "'");
  }
  return Cat(
      "$'",
      Printable(absl::StrReplaceAll(word, {{"\\", "\\\\"}, {"'", "\\'"}})),
      "'");
}

std::string Grouped(uint64_t number) {
  std::string digits = Cat(number);
  for (size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits;
}

std::string Decimal(double number, int places) {
  return absl::StrFormat("%.*f", places, number);
}

std::string Table(std::string_view alignments, const std::vector<Row>& rows) {
  std::vector<size_t> widths(alignments.size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  std::string table;
  for (const Row& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      line += alignments[i] == 'r' ? padding + row[i] : row[i] + padding;
      line += "  ";
    }
    absl::StripTrailingAsciiWhitespace(&line);
    table += line + '\n';
  }
  return table;
}

}  // namespace wsfuzz
