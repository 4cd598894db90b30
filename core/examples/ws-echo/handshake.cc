#include "handshake.h"

#include <algorithm>
#include <sstream>
#include <string_view>

// Beast has no public name for its base64, nor for the accept value.
#include "boost/beast/core/detail/base64.hpp"
#include "boost/beast/websocket/detail/hybi13.hpp"

namespace wsfuzz::echo {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;
using http::field;
using Request = http::request_header<>;

Answer Refuse(const std::string& status, const std::string& reason,
              const std::string& fields = "Connection: close\r\n") {
  const std::string body = reason + "\n";
  return {.response = "HTTP/1.1 " + status + "\r\n" + fields +
                      "Content-Type: text/plain\r\nContent-Length: " +
                      std::to_string(body.size()) + "\r\n\r\n" + body};
}

Answer BadRequest(const std::string& reason) {
  return Refuse("400 Bad Request", reason);
}

// It names no extension and no subprotocol, which declines all on offer.
Answer Accept(std::string_view key) {
  beast::websocket::detail::sec_ws_accept_type accept;
  beast::websocket::detail::make_sec_ws_accept(accept, key);
  return {.upgraded = true,
          .response =
              "HTTP/1.1 101 Switching Protocols\r\n"
              "Upgrade: websocket\r\n"
              "Connection: Upgrade\r\n"
              "Sec-WebSocket-Accept: " +
              std::string(accept.data(), accept.size()) + "\r\n\r\n"};
}

// Empty if the field is missing or repeated.
std::string_view OnlyValue(const Request& request, field name) {
  return request.count(name) == 1 ? request[name] : "";
}

// A list may be spread over several lines. It is split here because Beast's
// token_list gives up at a member such as "HTTP/2.0".
bool Lists(const Request& request, field name, std::string_view token) {
  for (auto [line, end] = request.equal_range(name); line != end; ++line) {
    std::istringstream members{std::string(line->value())};
    for (std::string member; std::getline(members >> std::ws, member, ',');) {
      member.erase(member.find_last_not_of(" \t") + 1);
      if (beast::iequals(member, token)) return true;
    }
  }
  return false;
}

bool NamesResource(std::string_view target) {
  return target.find('#') == std::string_view::npos &&
         (target.starts_with('/') ||
          beast::iequals(target.substr(0, 7), "http://") ||
          beast::iequals(target.substr(0, 8), "https://"));
}

bool IsKey(std::string_view key) {
  namespace base64 = beast::detail::base64;
  constexpr size_t kNonceSize = 16;
  constexpr size_t kKeySize = base64::encoded_size(kNonceSize);
  char nonce[base64::decoded_size(kKeySize)];
  return key.size() == kKeySize && key.ends_with("==") &&
         base64::decode(nonce, key.data(), key.size()).first == kNonceSize;
}

Answer Judge(const Request& request) {
  if (request.method() != http::verb::get || request.version() != 11) {
    return BadRequest("The request must be a GET in HTTP/1.1.");
  }
  if (!NamesResource(request.target())) {
    return BadRequest("The target must be a path or an HTTP URI, with no #.");
  }
  if (OnlyValue(request, field::host).empty()) {
    return BadRequest("There must be one Host.");
  }
  if (!Lists(request, field::upgrade, "websocket")) {
    return BadRequest("Upgrade must list websocket.");
  }
  if (!Lists(request, field::connection, "upgrade")) {
    return BadRequest("Connection must list Upgrade.");
  }
  // The version comes first, as another one may have another kind of key.
  const std::string_view version =
      OnlyValue(request, field::sec_websocket_version);
  if (version.empty()) {
    return BadRequest("There must be one Sec-WebSocket-Version.");
  }
  if (version != "13") {
    return Refuse("426 Upgrade Required", "Only version 13 is spoken here.",
                  "Upgrade: websocket\r\n"
                  "Connection: Upgrade, close\r\n"
                  "Sec-WebSocket-Version: 13\r\n");
  }
  const std::string_view key = OnlyValue(request, field::sec_websocket_key);
  if (!IsKey(key)) {
    return BadRequest("There must be one Sec-WebSocket-Key of 16 bytes.");
  }
  return Accept(key);
}

}  // namespace

// Beast's limit leaves out the lines it has parsed, so `room_` does that job.
Handshake::Handshake() { parser_.header_limit(kMaxRequestSize + 1); }

std::optional<Answer> Handshake::Receive(std::span<const uint8_t> input) {
  const size_t taken = std::min(input.size(), room_);
  room_ -= taken;
  unparsed_.append(reinterpret_cast<const char*>(input.data()), taken);
  beast::error_code error;
  unparsed_.erase(0, parser_.put(boost::asio::buffer(unparsed_), error));

  if (error == http::error::need_more) {
    if (room_ > 0) return std::nullopt;
    return Refuse("431 Request Header Fields Too Large",
                  "The request is too long.");
  }
  if (error) return BadRequest("This is not HTTP/1.1: " + error.message());
  if (!parser_.is_done()) return BadRequest("The request must have no body.");
  Answer answer = Judge(parser_.get());
  answer.consumed = taken - unparsed_.size();
  return answer;
}

}  // namespace wsfuzz::echo
