#include "fuzz/scenario/handshake.h"

#include <algorithm>
#include <cctype>
#include <functional>
#include <set>
#include <utility>

#include "fuzz/base/strings.h"
#include "fuzz/protocol/handshake_key.h"
#include "fuzz/scenario/lift.h"

namespace wsfuzz {
namespace {

using EditKind = HandshakeEdit::Kind;

// The start line, and then the fields. Only a library that has a subprotocol
// gets the last.
constexpr std::string_view kDefaultRequest[] = {
    "GET {path} HTTP/1.1",
    "Host: {host}",
    "Upgrade: websocket",
    "Connection: Upgrade",
    "Sec-WebSocket-Key: d3NmdXp6IGhhbmRzaGFrZQ==",
    "Sec-WebSocket-Version: 13",
    "Sec-WebSocket-Protocol: {protocol}"};
constexpr std::string_view kDefaultResponse[] = {
    "HTTP/1.1 101 Switching Protocols", "Upgrade: websocket",
    "Connection: Upgrade", "Sec-WebSocket-Accept: {accept}",
    "Sec-WebSocket-Protocol: {protocol}"};

std::span<const std::string_view> DefaultHead(Role receiver) {
  if (receiver == Role::kServer) return kDefaultRequest;
  return kDefaultResponse;
}

std::string_view NameIn(std::string_view line) {
  return http::Trimmed(line.substr(0, line.find(':')));
}

// The index of the default field of that line's name, or else zero.
size_t SlotOf(std::string_view line, Role receiver) {
  const std::span<const std::string_view> lines = DefaultHead(receiver);
  for (size_t i = 1; i < lines.size(); ++i) {
    if (http::SameName(NameIn(lines[i]), NameIn(line))) return i;
  }
  return 0;
}

std::string TextOf(const HandshakeEdit& edit) {
  return Cat(AsText(edit.data.Expand()));
}

bool MayBeAdded(const http::Field& field) {
  const auto is_named = [&](std::string_view name) {
    return http::SameName(field.name, name);
  };
  constexpr std::string_view kReserved[] = {
      http::kHost, http::kUpgrade,       http::kConnection,
      "Origin",    http::kContentLength, http::kTransferEncoding};
  return http::IsToken(field.name) && http::IsText(field.text) &&
         !http::StartsWithName(field.name, "Sec-WebSocket-") &&
         std::none_of(std::begin(kReserved), std::end(kReserved), is_named);
}

std::string WithOtherCase(std::string text) {
  for (char& c : text) {
    if (std::isalpha(static_cast<unsigned char>(c)) != 0) c ^= ' ';
  }
  return text;
}

std::optional<std::string> ValueOf(std::string_view name,
                                   const Bindings& bindings) {
  if (name == "{path}") return bindings.path;
  if (name == "{host}") return bindings.host;
  if (name == "{protocol}") return bindings.protocol;
  if (name == "{extension}") return bindings.extension;
  if (name == "{accept}") return AcceptValue(bindings.key);
  if (name == "{accept-case}") return WithOtherCase(AcceptValue(bindings.key));
  if (name == "{accept-short}") return AcceptValue(bindings.key).substr(0, 26);
  if (name == "{accept-other}") return AcceptValue(bindings.key + "x");
  return std::nullopt;
}

std::string Substituted(std::string_view text, const Bindings& bindings) {
  // Each may stand for a long string, so their number is bounded.
  constexpr int kMostPlaceholders = 16;
  constexpr size_t kLongestName = 14;
  std::string bound;
  int count = 0;
  for (size_t brace = 0; count < kMostPlaceholders &&
                         (brace = text.find('{')) != std::string_view::npos;) {
    std::string_view name = text.substr(brace, kLongestName);
    name = name.substr(0, name.find('}') + 1);
    const std::optional<std::string> value = ValueOf(name, bindings);
    bound += Cat(text.substr(0, brace), value.value_or("{"));
    text.remove_prefix(brace + (value ? name.size() : 1));
    count += value ? 1 : 0;
  }
  return bound.append(text);
}

}  // namespace

std::string DeflateLine(const Handshake& handshake, Role receiver,
                        const Bindings& bindings) {
  const auto names_field = [](const HandshakeEdit& edit) {
    return edit.is_of_head() &&
           http::StartsWithName(
               AsText(edit.data.Slice(0, http::kExtensions.size()).Expand()),
               http::kExtensions);
  };
  if (!handshake.deflate ||
      (receiver == Role::kClient && !bindings.deflate_offer) ||
      std::any_of(handshake.edits.begin(), handshake.edits.end(),
                  names_field)) {
    return "";
  }
  return Cat(http::kExtensions, ": ",
             receiver == Role::kServer
                 ? deflate::WriteOffer(*handshake.deflate)
                 : deflate::WriteAnswer(deflate::AnswerTo(
                       *bindings.deflate_offer, *handshake.deflate)));
}

uint64_t Handshake::DataSize() const {
  uint64_t size = 0;
  for (const HandshakeEdit& edit : edits) {
    size = SaturatingAdd(size, edit.data.size());
  }
  return size;
}

Application Application::Of(const Handshake& handshake) {
  Application application;
  for (const HandshakeEdit& edit : handshake.edits) {
    if (edit.is_of_head()) continue;
    const std::string text = TextOf(edit);
    if (edit.kind == EditKind::kPath) application.path = text;
    if (edit.kind == EditKind::kHost) application.host = text;
    if (edit.kind == EditKind::kOrigin) application.origin = text;
    if (edit.kind == EditKind::kProtocol) {
      application.subprotocols.push_back(text);
    }
    if (edit.kind == EditKind::kField) {
      const size_t end = std::min(text.find(": "), text.size());
      application.fields.push_back(
          {text.substr(0, end), text.substr(std::min(end + 2, text.size()))});
    }
  }
  return application;
}

bool Application::IsValid(Role role) const {
  if (!std::all_of(subprotocols.begin(), subprotocols.end(), http::IsToken) ||
      !std::all_of(fields.begin(), fields.end(), MayBeAdded)) {
    return false;
  }
  return role == Role::kServer ||
         (http::IsPath(path) && http::IsHost(host) &&
          std::all_of(origin.begin(), origin.end(),
                      [](char c) { return c > ' ' && c <= '~'; }) &&
          std::set(subprotocols.begin(), subprotocols.end()).size() ==
              subprotocols.size());
}

Bindings Bindings::ForServer(const Application& application) {
  Bindings bindings;
  if (http::IsPath(application.path)) bindings.path = application.path;
  if (http::IsHost(application.host)) bindings.host = application.host;
  if (!application.subprotocols.empty()) {
    bindings.protocol = application.subprotocols[0];
  }
  return bindings;
}

Bindings Bindings::ForClient(const http::Head& request) {
  const auto first = [](const std::vector<std::string_view>& values) {
    return values.empty() ? "" : values[0];
  };
  const auto offers = deflate::ValidOffersOf(request);
  return {.key = Cat(first(request.Values(http::kKey))),
          .protocol = Cat(first(request.List(http::kProtocol))),
          .extension =
              Cat(http::LeadingToken(first(request.List(http::kExtensions)))),
          .deflate_offer =
              offers.empty() ? std::nullopt : std::optional(offers[0])};
}

std::vector<std::string> LinesOf(const Handshake& handshake, Role receiver,
                                 bool has_protocol) {
  const std::span<const std::string_view> defaults = DefaultHead(receiver);
  std::vector<std::optional<std::string>> slots(defaults.begin(),
                                                defaults.end());
  if (!has_protocol) slots.back().reset();
  std::vector<std::string> lines = {Cat(defaults[0])};
  std::vector<std::string> last;
  for (const HandshakeEdit& edit : handshake.edits) {
    if (!edit.is_of_head()) continue;
    std::string text = TextOf(edit);
    const size_t slot = SlotOf(text, receiver);
    if (edit.kind == EditKind::kStart) {
      lines[0] = std::move(text);
    } else if (edit.kind == EditKind::kDrop) {
      slots[slot].reset();
    } else if (edit.kind == EditKind::kSet && slot != 0) {
      slots[slot] = std::move(text);
    } else {
      (edit.kind == EditKind::kFirst ? lines : last).push_back(std::move(text));
    }
  }
  for (const std::optional<std::string>& field : std::span(slots).subspan(1)) {
    if (field) lines.push_back(*field);
  }
  lines.insert(lines.end(), last.begin(), last.end());
  return lines;
}

void SetLines(Handshake& handshake, Role receiver, bool has_protocol,
              const std::vector<std::string>& lines) {
  // The longest row of lines that keeps the default order takes its slots.
  size_t first = 1;
  size_t end = 1;
  for (size_t i = 1, from = 1, previous = 0; i < lines.size(); ++i) {
    const size_t slot = SlotOf(lines[i], receiver);
    if (slot <= std::exchange(previous, slot)) from = slot == 0 ? i + 1 : i;
    if (i + 1 - from > end - first) {
      first = from;
      end = i + 1;
    }
  }
  std::erase_if(handshake.edits, std::mem_fn(&HandshakeEdit::is_of_head));
  const auto add = [&](EditKind kind, std::string_view text) {
    handshake.edits.push_back({kind, Fold(AsBytes(text))});
  };
  const std::span<const std::string_view> defaults = DefaultHead(receiver);
  if (lines[0] != defaults[0]) add(EditKind::kStart, lines[0]);
  for (size_t i = 1; i < first; ++i) add(EditKind::kFirst, lines[i]);
  for (size_t slot = 1; slot < defaults.size(); ++slot) {
    const bool is_there = has_protocol || slot + 1 < defaults.size();
    if (first < end && SlotOf(lines[first], receiver) == slot) {
      const std::string& line = lines[first++];
      if (!is_there || line != defaults[slot]) add(EditKind::kSet, line);
    } else if (is_there) {
      add(EditKind::kDrop, NameIn(defaults[slot]));
    }
  }
  for (size_t i = end; i < lines.size(); ++i) add(EditKind::kAdd, lines[i]);
}

BoundHead Bind(const Handshake& handshake, Role receiver,
               const Bindings& bindings) {
  // Finer cuts than this many cost more than they find.
  constexpr size_t kMostHeadReads = 256;
  std::string text;
  for (const std::string& line :
       LinesOf(handshake, receiver, !bindings.protocol.empty())) {
    text.append(line).append("\r\n");
  }
  const std::string extensions = DeflateLine(handshake, receiver, bindings);
  if (!extensions.empty()) text.append(extensions).append("\r\n");
  BoundHead bound{Substituted(text.append("\r\n"), bindings)};
  const http::Head head(bound.bytes);
  const auto size = static_cast<size_t>(
      std::min<uint64_t>(head.size, handshake.stop.value_or(UINT64_MAX)));
  bound.is_complete = head.is_complete && size == head.size;
  bound.bytes.resize(size);

  const uint64_t body = size - std::min<uint64_t>(handshake.tail, size);
  const uint64_t piece = std::min(handshake.piece, body);
  std::vector<size_t>& ends = bound.read_ends;
  for (uint64_t end = piece;
       end < body && piece > 0 && ends.size() < kMostHeadReads; end += piece) {
    ends.push_back(static_cast<size_t>(end));
  }
  if (body > 0) ends.push_back(static_cast<size_t>(body));
  if (size > body) ends.push_back(size);
  return bound;
}

}  // namespace wsfuzz
