#include "tools/command/import/kept_head.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "fuzz/base/strings.h"
#include "fuzz/protocol/handshake_key.h"

namespace wsfuzz {
namespace {

// A scenario gets committed, so it must not quote a password or a token.
bool MayBeSecret(std::string_view field_name) {
  constexpr std::string_view kWords[] = {"auth",    "cookie",  "key",  "secret",
                                         "session", "referer", "token"};
  const std::string name = absl::AsciiStrToLower(Cat(field_name));
  return !name.starts_with("sec-websocket-") &&
         std::any_of(std::begin(kWords), std::end(kWords),
                     [&](std::string_view word) {
                       return name.find(word) != std::string::npos;
                     });
}

class HeadKeeper {
 public:
  HeadKeeper(Role receiver, std::string_view other)
      : receiver_(receiver), other_(other) {}

  Handshake Keep(std::string_view head) && {
    std::vector<std::string> lines;
    bool is_dropping = false;
    for (std::string_view line : http::SplitAt('\n', head)) {
      if (line.ends_with('\r')) line.remove_suffix(1);
      if (line.empty()) break;
      const std::string_view name = line.substr(0, line.find(':'));
      if (lines.empty()) {
        lines.push_back(StartLine(line));
        continue;
      }
      // A folded line goes with the one before it.
      if (line[0] != ' ' && line[0] != '\t') is_dropping = IsDropped(name);
      if (!is_dropping) lines.push_back(FieldLine(name, line));
    }
    const std::vector<std::string_view> chosen = other_.Values(http::kProtocol);
    if (receiver_ == Role::kServer && chosen.size() == 1 &&
        http::IsToken(chosen[0])) {
      Give(HandshakeEdit::Kind::kProtocol, chosen[0]);
    }
    SetLines(handshake_, receiver_,
             !Application::Of(handshake_).subprotocols.empty(), lines);
    handshake_.limit = std::max<uint64_t>(kDefaultHeadLimit, 2 * head.size());
    return std::move(handshake_);
  }

 private:
  void Give(HandshakeEdit::Kind kind, std::string_view text) {
    handshake_.edits.push_back({kind, Data(AsBytes(text))});
  }

  // A response's extensions depend on the offer of the client that is played.
  bool IsDropped(std::string_view name) const {
    return MayBeSecret(name) || (receiver_ == Role::kClient &&
                                 http::SameName(name, http::kExtensions));
  }

  // The path and the host become placeholders, which a URL fills in anew.
  std::string StartLine(std::string_view line) {
    const std::vector<std::string_view> words = http::SplitAt(' ', line);
    if (receiver_ == Role::kClient || words.size() < 3) return Cat(line);
    const std::string_view path = words[1].substr(0, words[1].find('?'));
    const bool is_path = http::IsPath(path);
    if (is_path && path != "/") Give(HandshakeEdit::Kind::kPath, path);
    return Cat(words[0], " ", is_path ? "{path}" : path, " ", words.back());
  }

  std::string FieldLine(std::string_view name, std::string_view line) {
    const std::string_view value =
        http::Trimmed(line.substr(std::min(name.size() + 1, line.size())));
    const auto with = [&](std::string_view placeholder) {
      const auto start = static_cast<size_t>(value.data() - line.data());
      return Cat(line.substr(0, start), placeholder,
                 line.substr(start + value.size()));
    };
    if (value.empty()) return Cat(line);
    if (receiver_ == Role::kServer) {
      if (!http::SameName(name, http::kHost) || !http::IsHost(value)) {
        return Cat(line);
      }
      Give(HandshakeEdit::Kind::kHost, value);
      return with("{host}");
    }
    if (http::SameName(name, http::kProtocol) && http::IsToken(value) &&
        WasOffered(value)) {
      Give(HandshakeEdit::Kind::kProtocol, value);
      return with("{protocol}");
    }
    const bool is_accept_value =
        http::SameName(name, http::kAccept) &&
        (!other_.is_complete ||
         value == AcceptValue(Bindings::ForClient(other_).key));
    return is_accept_value ? with("{accept}") : Cat(line);
  }

  bool WasOffered(std::string_view subprotocol) const {
    const std::vector<std::string_view> offers = other_.List(http::kProtocol);
    return !other_.is_complete ||
           std::count(offers.begin(), offers.end(), subprotocol) > 0;
  }

  const Role receiver_;
  const http::Head other_;
  Handshake handshake_;
};

}  // namespace

Handshake KeepHead(std::string_view head, Role receiver,
                   std::string_view other) {
  return HeadKeeper(receiver, other).Keep(head);
}

}  // namespace wsfuzz
