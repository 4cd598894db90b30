// Writes a head whole, or not at all.

#ifndef WSFUZZ_CORE_SRC_HEAD_WRITER_H_
#define WSFUZZ_CORE_SRC_HEAD_WRITER_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "http_text.h"
#include "known_fields.h"
#include "wsfuzz/core/connection.h"
#include "wsfuzz/core/fields.h"

namespace wsfuzz::core {

// `lines(put)` passes the start line and the handshake's own fields to `put`,
// in any pieces. It runs twice: to measure, and to write. The application's
// `fields` and the empty line follow.
template <typename Lines>
SendResult WriteHead(const Lines& lines, std::span<const Field> fields,
                     std::span<uint8_t> output) {
  for (const Field& field : fields) {
    if (!MayAddField(field)) return {SendStatus::kInvalidHead};
  }
  const auto head = [&](auto put_one) {
    const auto put = [&](const auto&... pieces) { (put_one(pieces), ...); };
    lines(put);
    for (const Field& field : fields) put(field.name, ": ", field.value, kCrlf);
    put(kCrlf);
  };

  uint64_t total = 0;  // The pieces may add up to more than a 32-bit size.
  head([&](std::string_view piece) { total += piece.size(); });
  const auto size = static_cast<size_t>(total);
  if (size != total) return {SendStatus::kInvalidHead};
  if (size > output.size()) {
    return {.status = SendStatus::kNeedRoom, .room_needed = size};
  }

  uint8_t* out = output.data();
  head([&](std::string_view piece) {
    if (piece.empty()) return;  // Its pointer may be null.
    std::memcpy(out, piece.data(), piece.size());
    out += piece.size();
  });
  return {.status = SendStatus::kSent, .written = size};
}

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_HEAD_WRITER_H_
