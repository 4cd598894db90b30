// The opening handshake of the library that stands in for yours.

#ifndef EXAMPLE_HANDSHAKE_H_
#define EXAMPLE_HANDSHAKE_H_

#include <map>
#include <random>
#include <set>

#include "example_http.h"
#include "example_socket.h"

namespace example {

class Handshake {
 public:
  static constexpr size_t kLongestHead = 8192;

  explicit Handshake(ExampleSocket::Callbacks callbacks)
      : call_(std::move(callbacks)) {}

  std::function<void(Text subprotocol)> on_open;
  std::set<std::string> subprotocols;

  // A client calls this first.
  void Connect(const std::string& host, const std::string& path) {
    if (!IsHost(host) || !IsPath(path) || !All(subprotocols, IsToken)) {
      return Fail();
    }
    static std::random_device random;
    while (key_.size() < 16) key_ += static_cast<char>(random());
    key_ = Base64(key_);
    std::string request =
        "GET " + path + " HTTP/1.1\r\nHost: " + host + kUpgrade +
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: " + key_ + "\r\n";
    for (const std::string& offer : subprotocols) {
      request += kProtocol + offer + "\r\n";
    }
    call_.write(request + "\r\n");
  }

  // Takes bytes from the peer, and returns those that belong to frames.
  Text Feed(Text bytes) {
    while (state_ == kReading && !bytes.empty()) {
      head_ += bytes[0];
      bytes.remove_prefix(1);
      if (head_.size() > kLongestHead) {
        Fail();
      } else if (head_.ends_with("\n\r\n") || head_.ends_with("\n\n")) {
        !ParseHead() ? Fail() : key_.empty() ? TakeRequest() : TakeResponse();
      }
    }
    return state_ == kOpen ? bytes : Text();
  }

 private:
  static constexpr char kUpgrade[] =
      "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n";
  static constexpr char kProtocol[] = "Sec-WebSocket-Protocol: ";

  template <typename Texts>
  static bool All(const Texts& texts, bool (*holds)(Text)) {
    return std::all_of(texts.begin(), texts.end(), holds);
  }

  static std::string AcceptValue(Text key) {
    return Base64(
        Sha1(std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"));
  }

  static bool IsHttp11(Text word) {
    return word.size() == 8 && word.starts_with("HTTP/1.") && word[7] >= '1' &&
           word[7] <= '9';
  }

  bool ParseHead() {
    if (!head_.ends_with("\r\n\r\n")) return false;
    const auto is_control = [](char c) {
      return (c >= 0 && c < ' ' && c != '\t') || c == 0x7f;
    };
    for (const Text line :
         Split(Text{head_}.substr(0, head_.size() - 4), "\r\n")) {
      if (line.empty() || std::any_of(line.begin(), line.end(), is_control)) {
        return false;
      }
      const size_t colon = line.find(':');
      if (start_.empty()) {
        start_ = Split(line, " ");
      } else if (colon == Text::npos || !IsToken(line.substr(0, colon))) {
        return false;
      } else {
        fields_[Lower(line.substr(0, colon))].push_back(
            Trim(line.substr(colon + 1)));
      }
    }
    return start_.size() >= 3;
  }

  // Empty unless there is just one such field.
  Text One(const char* name) {
    return fields_[name].size() == 1 ? fields_[name][0] : "";
  }

  std::vector<Text> List(const char* name) {
    std::vector<Text> list;
    for (const Text value : fields_[name]) {
      for (const Text element : Split(value, ",")) {
        if (!Trim(element).empty()) list.push_back(Trim(element));
      }
    }
    return list;
  }

  bool IsListOf(const char* name, bool (*is_element)(Text)) {
    return fields_[name].empty() ||
           (!List(name).empty() && All(List(name), is_element));
  }

  bool Lists(const char* name, Text token) {
    const std::vector<Text> list = List(name);
    return std::any_of(list.begin(), list.end(),
                       [&](Text element) { return Lower(element) == token; });
  }

  bool HasUpgrade() {
    const auto is_product = [](Text text) {
      return Split(text, "/").size() <= 2 && All(Split(text, "/"), IsToken);
    };
    return Lists("upgrade", "websocket") && IsListOf("upgrade", is_product) &&
           Lists("connection", "upgrade") && IsListOf("connection", IsToken);
  }

  void TakeRequest() {
    const Text key = One("sec-websocket-key");
    if (start_.size() != 3 || start_[0] != "GET" || !IsTarget(start_[1]) ||
        !IsHttp11(start_[2]) || !IsHost(One("host")) || !HasUpgrade() ||
        One("sec-websocket-version") != "13" ||
        key.find_first_not_of(kBase64) != 22 || key.substr(22) != "==" ||
        !IsListOf("sec-websocket-protocol", IsToken) ||
        !IsListOf("sec-websocket-extensions", IsExtension)) {
      return Fail();
    }
    const std::vector<Text> offers = List("sec-websocket-protocol");
    const auto best = std::find_first_of(
        subprotocols.begin(), subprotocols.end(), offers.begin(), offers.end());
    const std::string chosen = best == subprotocols.end() ? "" : *best;
    call_.write(std::string("HTTP/1.1 101 Switching Protocols") + kUpgrade +
                (chosen.empty() ? "" : kProtocol + chosen + "\r\n") +
                "Sec-WebSocket-Accept: " + AcceptValue(key) + "\r\n\r\n");
    Open(chosen);
  }

  void TakeResponse() {
    const Text chosen = One("sec-websocket-protocol");
    const bool is_offered =
        std::count(subprotocols.begin(), subprotocols.end(), chosen) > 0;
    if (!IsHttp11(start_[0]) || start_[1] != "101" || !HasUpgrade() ||
        Lower(One("upgrade")) != "websocket" ||
        One("sec-websocket-accept") != AcceptValue(key_) ||
        !fields_["sec-websocket-extensions"].empty() ||
        !(is_offered || fields_["sec-websocket-protocol"].empty())) {
      return Fail();
    }
    Open(chosen);
  }

  void Open(Text subprotocol) {
    state_ = kOpen;
    on_open(subprotocol);
  }

  void Fail() {
    state_ = kFailed;
    if (key_.empty() && !head_.empty()) {
      call_.write(
          "HTTP/1.1 400 Bad Request\r\nSec-WebSocket-Version: "
          "13\r\nContent-Length: 0\r\n\r\n");
    }
    call_.on_error();
  }

  const ExampleSocket::Callbacks call_;
  enum { kReading, kOpen, kFailed } state_ = kReading;
  std::string key_;  // Empty for a server.
  std::string head_;
  std::vector<Text> start_;
  std::map<std::string, std::vector<Text>> fields_;
};

}  // namespace example

#endif  // EXAMPLE_HANDSHAKE_H_
