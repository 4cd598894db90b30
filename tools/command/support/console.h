// Results go to standard output; progress and errors to standard error.

#ifndef WSFUZZ_TOOLS_COMMAND_SUPPORT_CONSOLE_H_
#define WSFUZZ_TOOLS_COMMAND_SUPPORT_CONSOLE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace wsfuzz {

// These may be called from any thread. They spell out every control character
// but the line end and the tab.
void Print(std::string_view result);
void Note(std::string_view line);
void Note(const absl::Status& error);
// For a warning about a file that is read again in each round.
void NoteOnce(const std::string& line);

// On a terminal, one line that is rewritten; elsewhere, a line now and then.
void ShowProgress(std::string_view raw);
void ClearProgress();

// With every control character spelled out, so that a file's name stays within
// its line or comment.
std::string Printable(std::string_view text);

// As one word of a shell command.
std::string ShellWord(std::string_view text);

// "1,234,567"; "1.25".
std::string Grouped(uint64_t number);
std::string Decimal(double number, int places);

// Columns are aligned as `alignments` says, with 'l' or 'r' for each.
using Row = std::vector<std::string>;
std::string Table(std::string_view alignments, const std::vector<Row>& rows);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUPPORT_CONSOLE_H_
