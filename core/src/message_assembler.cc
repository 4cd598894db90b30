#include "wsfuzz/core/message_assembler.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace wsfuzz::core {

Assembly MessageAssembler::Append(std::span<const uint8_t> piece,
                                  bool ends_message) {
  const uint64_t total = size_ + piece.size();
  const bool fits = total <= buffer_.size();
  if (fits && !piece.empty()) {
    std::memcpy(&buffer_[static_cast<size_t>(size_)], piece.data(),
                piece.size());  // F-05
  }
  size_ = ends_message ? 0 : total;

  if (!ends_message) return {};
  if (!fits) return {Assembly::Status::kDropped};
  return {Assembly::Status::kComplete,
          buffer_.first(static_cast<size_t>(total))};
}

}  // namespace wsfuzz::core
