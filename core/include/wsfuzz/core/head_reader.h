// Gathers an HTTP head from reads that are cut anywhere. It is a part of the
// classes in handshake.h.

#ifndef WSFUZZ_CORE_HEAD_READER_H_
#define WSFUZZ_CORE_HEAD_READER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "wsfuzz/core/fields.h"
#include "wsfuzz/core/rule.h"

namespace wsfuzz::core {

// It only appends to its buffer, so an earlier copy takes a Read() back.
class HeadReader {
 public:
  struct Step {
    size_t consumed = 0;
    bool ends_head = false;
    Rule rule = Rule::kNone;  // Broken by the last byte consumed.
  };

  explicit HeadReader(std::span<uint8_t> buffer) : buffer_(buffer) {}

  // Takes bytes up to the head's end or a broken rule, and must not be called
  // again after either.
  Step Read(std::span<const uint8_t> input);

  // The parts of a head that has ended. The start line is without its CRLF.
  std::string_view StartLine() const;
  Fields FieldLines() const;

 private:
  std::string_view Kept() const;

  std::span<uint8_t> buffer_;
  size_t size_ = 0;
  size_t line_start_ = 0;  // Where the line that has yet to end begins.
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_HEAD_READER_H_
