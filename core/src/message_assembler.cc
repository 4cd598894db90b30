#include "wsfuzz/core/message_assembler.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace wsfuzz::core {

void MessageAssembler::Append(std::span<const uint8_t> piece) {
  if (piece.empty()) return;
  const auto earlier = static_cast<size_t>(size_);
  size_ += piece.size();
  if (size_ > buffer_.size()) return;
  if (piece.data() == &buffer_[earlier]) return;  // It came in room().
  std::memcpy(&buffer_[earlier], piece.data(), piece.size());  // F-05
}

}  // namespace wsfuzz::core
