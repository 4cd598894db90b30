// Takes one line of the text form apart, from left to right.

#ifndef WSFUZZ_FUZZ_SCENARIO_TEXT_LINE_H_
#define WSFUZZ_FUZZ_SCENARIO_TEXT_LINE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "fuzz/protocol/frame_codec.h"
#include "fuzz/scenario/data.h"

namespace wsfuzz {

// The first mistake is kept and ends the line, so callers need not check after
// each step. In messages, `what` names the thing that was due.
class TextLine {
 public:
  explicit TextLine(std::string_view line) : rest_(line) { SkipBlanks(); }

  bool at_end() const { return rest_.empty(); }
  const std::optional<std::string>& mistake() const { return mistake_; }

  void Fail(std::string cause);
  // Fails, saying what stands where `what` was due.
  void FailExpecting(std::string_view what);

  // Takes the next word if it is `keyword`, in either case.
  bool Accept(std::string_view keyword);
  // The index of the next word among `keywords`.
  size_t Choice(std::span<const std::string_view> keywords,
                std::string_view what);
  uint64_t Number(std::string_view what, uint64_t most = UINT64_MAX);
  Key MaskKey();
  // The N of a `*N`, or 1 if none follows.
  uint64_t Repeat();
  // One hex run or quoted string, with its repeat.
  void AddRun(Data& data);

 private:
  std::string_view Word() const;
  void Skip(size_t size);
  void SkipBlanks();
  Bytes HexRun();
  Bytes QuotedString();

  std::string_view rest_;
  std::optional<std::string> mistake_;
};

// What Repeat() reads, and what AddRun() reads with a space before each run.
std::string WriteRepeat(uint64_t count);
std::string WriteData(const Data& data);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_TEXT_LINE_H_
