#include "example_socket.h"

namespace {

enum Opcode { kContinuation, kText, kBinary, kClose = 8, kPing, kPong };

uint64_t ReadNumber(std::string_view bytes) {
  uint64_t number = 0;
  for (const char byte : bytes) {
    number = number << 8 | static_cast<uint8_t>(byte);
  }
  return number;
}

void AppendNumber(std::string& out, uint64_t number, size_t width) {
  while (width-- > 0) out += static_cast<char>(number >> 8 * width);
}

// How many bytes follow the 7-bit length.
size_t LengthWidth(uint64_t length) {
  return length <= 125 ? 0 : length <= 0xffff ? 2 : 8;
}

std::string Masked(std::string_view payload, std::string_view key) {
  std::string bytes(payload);
  for (size_t i = 0; !key.empty() && i < bytes.size(); ++i) {
    bytes[i] = static_cast<char>(bytes[i] ^ key[i % 4]);
  }
  return bytes;
}

bool IsUtf8(std::string_view text) {
  constexpr uint32_t kLeast[] = {0, 0x80, 0x800, 0x10000};
  for (size_t i = 0; i < text.size();) {
    const auto lead = static_cast<uint8_t>(text[i++]);
    if (lead < 0x80) continue;
    const size_t more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    if (lead < 0xc0 || lead > 0xf7 || text.size() - i < more) return false;
    uint32_t point = lead & (0x3fU >> more);
    for (const size_t end = i + more; i < end; ++i) {
      if ((text[i] & 0xc0) != 0x80) return false;
      point = point << 6 | (text[i] & 0x3f);
    }
    const bool is_surrogate = point >= 0xd800 && point <= 0xdfff;
    if (point < kLeast[more] || point > 0x10ffff || is_surrogate) return false;
  }
  return true;
}

bool IsCloseCode(uint64_t code) {
  return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) ||
         (code >= 3000 && code <= 4999);
}

}  // namespace

void ExampleSocket::Feed(std::string_view bytes) {
  std::string_view rest = unread_.append(bytes);
  while (const size_t size = ended_ ? 0 : TakeFrame(rest)) {
    rest.remove_prefix(size);
  }
  unread_.erase(0, unread_.size() - rest.size());
}

size_t ExampleSocket::TakeFrame(std::string_view bytes) {
  if (bytes.size() < 2) return 0;
  const bool fin = (bytes[0] & 0x80) != 0;
  const bool has_rsv = (bytes[0] & 0x70) != 0;
  const int opcode = bytes[0] & 0x0f;
  const bool is_masked = (bytes[1] & 0x80) != 0;
  uint64_t length = bytes[1] & 0x7f;
  const size_t width = length == 127 ? 8 : length == 126 ? 2 : 0;
  const size_t key_size = is_masked ? 4 : 0;
  const size_t header_size = 2 + width + key_size;
  if (bytes.size() < header_size) return 0;
  if (width > 0) length = ReadNumber(bytes.substr(2, width));

  if (has_rsv || is_masked != is_server_ || width != LengthWidth(length) ||
      !IsAllowed(opcode, fin, length)) {
    Fail(1002);
  } else if (opcode < kClose && length > limit_ - message_.size()) {
    Fail(1009);
  }
  if (ended_ || bytes.size() - header_size < length) return 0;

  const std::string payload =
      Masked(bytes.substr(header_size, static_cast<size_t>(length)),
             bytes.substr(2 + width, key_size));
  if (opcode < kClose) TakeData(opcode, fin, payload);
  if (opcode == kClose) TakeClose(payload);
  if (opcode == kPing) Write(kPong, payload);
  return header_size + payload.size();
}

bool ExampleSocket::IsAllowed(int opcode, bool fin, uint64_t length) const {
  if (opcode >= kClose) return opcode <= kPong && fin && length <= 125;
  return opcode <= kBinary && length <= INT64_MAX &&
         (opcode == kContinuation) == (message_type_ != 0);
}

void ExampleSocket::TakeData(int opcode, bool fin, std::string_view payload) {
  if (opcode != kContinuation) message_type_ = opcode;
  message_ += payload;
  if (!fin) return;
  const bool is_text = std::exchange(message_type_, 0) == kText;
  if (is_text && !IsUtf8(message_)) return Fail(1007);
  call_.on_message(is_text, std::exchange(message_, {}));
}

void ExampleSocket::TakeClose(std::string_view body) {
  const auto code = static_cast<uint16_t>(ReadNumber(body.substr(0, 2)));
  if (!body.empty() && !IsCloseCode(code)) return Fail(1002);
  const std::string_view reason = body.substr(body.empty() ? 0 : 2);
  if (!IsUtf8(reason)) return Fail(1007);
  ended_ = true;
  call_.on_close(code, reason);
  Close(code, "");
}

void ExampleSocket::Fail(uint16_t code) {
  ended_ = true;
  Close(code, "");
  call_.on_error();
}

void ExampleSocket::SendMessage(bool is_text, std::string_view message) {
  Write(is_text ? kText : kBinary, message);
}

void ExampleSocket::Close(uint16_t code, std::string_view reason) {
  if (std::exchange(sent_close_, true)) return;
  std::string body;
  if (code != 0) AppendNumber(body, code, 2);
  Write(kClose, body.append(reason));
}

void ExampleSocket::Write(int opcode, std::string_view payload) {
  const size_t width = LengthWidth(payload.size());
  const size_t length = width == 8 ? 127 : width == 2 ? 126 : payload.size();
  std::string frame(1, static_cast<char>(0x80 | opcode));
  AppendNumber(frame, length | (is_server_ ? 0 : 0x80), 1);
  AppendNumber(frame, payload.size(), width);
  std::string key;
  while (!is_server_ && key.size() < 4) {
    AppendNumber(key, call_.random_byte(), 1);
  }
  unsent_ += frame + key + Masked(payload, key);
  Flush();
}

void ExampleSocket::Flush() { unsent_.erase(0, call_.write(unsent_)); }
