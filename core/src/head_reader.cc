#include "wsfuzz/core/head_reader.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "http_text.h"

namespace wsfuzz::core {

HeadReader::Step HeadReader::Read(std::span<const uint8_t> input) {
  const size_t room = buffer_.size() - size_;
  const std::string_view fitting(reinterpret_cast<const char*>(input.data()),
                                 input.size() < room ? input.size() : room);
  // Only the new bytes are searched, so the time is linear for any cuts.
  Step step;
  while (!step.ends_head) {
    const size_t lf = fitting.find('\n', step.consumed);
    if (lf == std::string_view::npos) break;
    step.consumed = lf + 1;
    const bool follows_cr = lf > 0 ? input[lf - 1] == '\r'
                                   : size_ > 0 && buffer_[size_ - 1] == '\r';
    if (!follows_cr) {
      return {.consumed = step.consumed, .rule = Rule::kMalformedHead};  // H-10
    }
    const size_t line_end = size_ + step.consumed;
    step.ends_head = line_end - line_start_ == kCrlf.size();  // H-11
    line_start_ = line_end;
  }
  if (!step.ends_head) {
    if (input.size() > room) {
      return {.consumed = room + 1, .rule = Rule::kHeadTooLong};  // H-12
    }
    step.consumed = input.size();
  }
  if (step.consumed != 0) {
    std::memcpy(buffer_.data() + size_, input.data(), step.consumed);
    size_ += step.consumed;
  }
  return step;
}

std::string_view HeadReader::StartLine() const {
  std::string_view head = Kept();
  return TakeFront(head, head.find('\n') - 1);
}

Fields HeadReader::FieldLines() const {
  std::string_view lines = Kept();
  lines.remove_suffix(kCrlf.size());
  TakeUntil(lines, '\n');
  return Fields(lines);
}

std::string_view HeadReader::Kept() const {
  return {reinterpret_cast<const char*>(buffer_.data()), size_};
}

}  // namespace wsfuzz::core
