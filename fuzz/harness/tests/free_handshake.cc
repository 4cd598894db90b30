#include "fuzz/harness/tests/free_handshake.h"

#include <algorithm>
#include <set>

#include "fuzz/base/strings.h"
#include "fuzz/protocol/handshake_key.h"

namespace wsfuzz {
namespace {

using Elements = std::vector<std::string_view>;

bool EachOf(const Elements& elements, bool (*holds)(std::string_view)) {
  return std::all_of(elements.begin(), elements.end(), holds);
}

bool HasToken(const Elements& elements, std::string_view token) {
  return std::any_of(
      elements.begin(), elements.end(),
      [&](std::string_view of) { return http::SameName(of, token); });
}

std::string_view OnlyValue(const http::Head& head, std::string_view name) {
  const Elements values = head.Values(name);
  return values.size() == 1 ? values[0] : "";
}

bool IsAbsentOrListOf(const http::Head& head, std::string_view name,
                      bool (*is_element)(std::string_view)) {
  return !head.Has(name) ||
         (!head.List(name).empty() && EachOf(head.List(name), is_element));
}

bool AsksForWebsocket(const http::Head& head) {
  const auto is_protocol = [](std::string_view text) {
    const Elements parts = http::SplitAt('/', text);
    return parts.size() < 3 && EachOf(parts, http::IsToken);
  };
  return HasToken(head.List(http::kUpgrade), "websocket") &&
         EachOf(head.List(http::kUpgrade), is_protocol) &&
         HasToken(head.List(http::kConnection), "upgrade") &&
         EachOf(head.List(http::kConnection), http::IsToken);
}

}  // namespace

FreeHandshake::FreeHandshake(const Habits& habits, const wsfuzz_config& config,
                             const wsfuzz_opening& opening, wsfuzz_host* host,
                             uint64_t seed, bool compresses)
    : habits_(habits),
      is_server_(config.role == WSFUZZ_SERVER),
      opening_(opening),
      host_(host),
      random_(seed),
      compresses_(compresses || random_.OneIn(8)) {
  for (const wsfuzz_string& name :
       std::span(opening.subprotocols, opening.subprotocol_count)) {
    subprotocols_.emplace_back(name.data, name.size);
  }
  if (!is_server_) SendRequest();
}

ByteView FreeHandshake::Take(ByteView read) {
  for (; !read.empty() && !is_open_ && !has_failed_; read = read.subspan(1)) {
    head_ += static_cast<char>(read[0]);
    random_ = Random(random_.Next() + read[0]);
    if (++size_ > habits_.head_limit) {
      Refuse();
    } else if (head_.ends_with("\n\n") || head_.ends_with("\n\r\n")) {
      const http::Head head(head_);
      if (head.is_complete) is_server_ ? TakeRequest(head) : TakeResponse(head);
    }
  }
  return is_open_ ? read : ByteView();
}

void FreeHandshake::SendRequest() {
  static uint64_t connections = 0;
  Bytes nonce(8);
  AppendBigEndian(nonce, habits_.has_fixed_keys ? 0 : ++connections, 8);
  key_ = Base64(nonce);
  const std::optional<std::string> path = Cleaned(opening_.path);
  const std::optional<std::string> host = Cleaned(opening_.host);
  const std::optional<std::string> origin = Cleaned(opening_.origin);
  std::vector<std::string> fields = {
      Line(http::kHost, host.value_or("")),
      Line(http::kUpgrade, random_.Pick({"websocket", "WebSocket"})),
      Line(http::kConnection, random_.Pick({"Upgrade", "keep-alive, upgrade"})),
      Line(http::kKey, key_), Line(http::kVersion, "13")};
  if (origin && !origin->empty()) fields.push_back(Line("Origin", *origin));
  std::erase_if(subprotocols_,
                [](const std::string& name) { return !http::IsToken(name); });
  for (const std::string& name :
       std::set(subprotocols_.begin(), subprotocols_.end())) {
    fields.push_back(Line(http::kProtocol, name));
  }
  offers_extension_ = random_.OneIn(3);
  if (offers_extension_) {
    fields.push_back(Line(http::kExtensions, "x-free ; p = \"1\""));
  }
  while (compresses_ && (offers_.empty() || random_.OneIn(4))) {
    fields.push_back(Line(http::kExtensions, AnyOffer()));
  }
  if (!path || !host || !origin || !AddOwnFields(fields)) return Refuse();
  Write(Cat("GET ", *path, " HTTP/1.1"), fields);
}

std::string FreeHandshake::AnyOffer() {
  const auto any_window = [&]() -> deflate::Window {
    return {random_.OneIn(4), random_.Pick<uint8_t>({0, 0, 8, 10, 15, 15})};
  };
  offers_.push_back({any_window(), any_window()});
  return deflate::WriteOffer(offers_.back());
}

// Empty if it declines.
std::string FreeHandshake::AnyAnswer(std::string_view offer) {
  const std::string_view name = http::LeadingToken(offer);
  if (!http::SameName(name, deflate::kName)) {
    return Cat(random_.OneIn(3) ? offer : "");
  }
  agreed_ = compresses_ && !random_.OneIn(8) ? deflate::ReadOffer(offer)
                                             : std::nullopt;
  if (!agreed_) return "";
  auto& [server, client] = *agreed_;
  const auto up_to = [&](uint8_t most) {
    return static_cast<uint8_t>(random_.OneIn(2) ? most
                                                 : random_.Between(8, most));
  };
  server.no_context_takeover |= random_.OneIn(4);
  if (server.bits != 0 || random_.OneIn(4)) {
    server.bits = up_to(server.bits == 0 ? 15 : server.bits);
  }
  // The client's own values are only hints.
  client.no_context_takeover = random_.OneIn(4);
  if (client.bits != 0) client.bits = random_.OneIn(2) ? 0 : up_to(15);
  return Cat(name, deflate::WriteAnswer(*agreed_).substr(name.size()));
}

bool FreeHandshake::TakeAnswer(std::string_view answer) {
  if (http::LeadingToken(answer) == "x-free") return offers_extension_;
  if (agreed_ || !http::SameName(http::LeadingToken(answer), deflate::kName)) {
    return false;
  }
  agreed_ = deflate::ReadAnswer(answer);
  if (!agreed_) return false;
  const deflate::Window server = agreed_->server;
  const uint8_t own_bits = agreed_->client.bits;
  turns_down_ = own_bits != 0 && own_bits < habits_.fewest_bits;
  return !(turns_down_ && random_.OneIn(2)) &&
         std::any_of(offers_.begin(), offers_.end(), [&](const auto& offer) {
           return server.no_context_takeover >=
                      offer.server.no_context_takeover &&
                  (offer.server.bits == 0 ||
                   (server.bits != 0 && server.bits <= offer.server.bits)) &&
                  (own_bits == 0 || offer.client.bits != 0);
         });
}

// A bare LF may end a line, and a fold, a CR or a NUL may be a blank.
bool FreeHandshake::Reads(const http::Head& head) {
  return !head.is_malformed && !(head.is_lax && random_.OneIn(2));
}

// It may refuse over any field that it knows the meaning of, and need not.
bool FreeHandshake::Admits(const http::Head& head) {
  constexpr std::string_view kOfPolicy[] = {"Origin", "Cookie", "Authorization",
                                            http::kContentLength,
                                            http::kTransferEncoding};
  return random_.OneIn(2) ||
         std::none_of(std::begin(kOfPolicy), std::end(kOfPolicy),
                      [&](std::string_view name) { return head.Has(name); });
}

void FreeHandshake::TakeRequest(const http::Head& head) {
  const Elements start = http::SplitAt(' ', head.start);
  const int http_version =
      start.size() == 3 ? http::VersionOf(start[2]).value_or(0) : 0;
  if (!Reads(head)) return Refuse();
  if (http_version < 11 || !AsksForWebsocket(head)) {
    return Refuse(/*may_succeed=*/true);
  }
  const std::string_view key = OnlyValue(head, http::kKey);
  const std::string_view version = OnlyValue(head, http::kVersion);
  if (start[0] != "GET" || !http::IsTarget(start[1]) ||
      !http::IsHost(OnlyValue(head, http::kHost)) || !IsHandshakeKey(key) ||
      !(version == "13" || (version == "8" && habits_.speaks_version_8)) ||
      !IsAbsentOrListOf(head, http::kProtocol, http::IsToken) ||
      !IsAbsentOrListOf(head, http::kExtensions, http::IsExtension)) {
    return Refuse();
  }
  const bool has_padding_bits =
      std::string_view("AQgw").find(key[21]) == std::string_view::npos;
  if (!Admits(head) ||
      ((http_version >= 20 || has_padding_bits) && random_.OneIn(2))) {
    return Refuse();
  }

  Elements choices = head.List(http::kProtocol);
  const bool is_asked_for_one = !choices.empty() || !subprotocols_.empty();
  std::erase_if(choices, [&](std::string_view offer) {
    return std::count(subprotocols_.begin(), subprotocols_.end(), offer) == 0;
  });
  if (is_asked_for_one && choices.empty() && random_.OneIn(4)) return Refuse();
  const std::string_view chosen =
      choices.empty() || random_.OneIn(4) ? "" : random_.Pick(choices);
  std::vector<std::string> fields = {
      Line(http::kUpgrade, random_.Pick({"websocket", "WebSocket"})),
      Line(http::kConnection, random_.Pick({"Upgrade", "upgrade, keep-alive"})),
      Line(http::kAccept, AcceptValue(key))};
  if (!chosen.empty()) fields.push_back(Line(http::kProtocol, chosen));
  if (Elements offers = head.List(http::kExtensions); !offers.empty()) {
    const std::string answer = AnyAnswer(random_.Pick(offers));
    if (!answer.empty()) fields.push_back(Line(http::kExtensions, answer));
  }
  if (!AddOwnFields(fields)) return Refuse();
  if (random_.OneIn(8)) Write("HTTP/1.1 100 Continue", {});
  Write(random_.Pick({"HTTP/1.1 101 Switching Protocols", "HTTP/1.1 101 "}),
        fields);
  Open(chosen);
}

void FreeHandshake::TakeResponse(const http::Head& head) {
  const int status = head.Status().value_or(0);
  if (status / 100 == 1 && status != http::kSwitchingProtocols &&
      random_.OneIn(2)) {
    return head_.clear();
  }
  const int http_version = http::VersionOf(head.start.substr(0, 8)).value_or(0);
  const std::string_view chosen = OnlyValue(head, http::kProtocol);
  const Elements extensions = head.List(http::kExtensions);
  const bool has_own_extensions =
      IsAbsentOrListOf(head, http::kExtensions, http::IsExtension) &&
      std::all_of(extensions.begin(), extensions.end(),
                  [&](std::string_view of) { return TakeAnswer(of); });
  if (!Reads(head) || !Admits(head) || status != http::kSwitchingProtocols ||
      http_version / 10 != 1 || http_version == 10 || !AsksForWebsocket(head) ||
      !http::SameName(OnlyValue(head, http::kUpgrade), "websocket") ||
      OnlyValue(head, http::kAccept) != AcceptValue(key_) ||
      (head.Has(http::kExtensions) &&
       (!has_own_extensions || (!agreed_ && random_.OneIn(2)))) ||
      (head.Has(http::kProtocol)
           ? std::count(subprotocols_.begin(), subprotocols_.end(), chosen) == 0
           : !subprotocols_.empty() && random_.OneIn(2))) {
    return Refuse();
  }
  Open(chosen);
}

void FreeHandshake::Refuse(bool may_succeed) {
  has_failed_ = true;
  if (!is_server_) return;
  const int status = may_succeed && random_.OneIn(2)
                         ? 200
                         : random_.Pick({302, 400, 401, 404, 426, 500});
  // A client that asks for another version is owed an error.
  const bool is_owed_error =
      OnlyValue(http::Head(head_), http::kVersion) != "13";
  Write(Cat("HTTP/1.1 ", status == 302 && is_owed_error ? 400 : status, " No"),
        {Line(http::kVersion, habits_.speaks_version_8 ? "13, 8" : "13"),
         Line(http::kContentLength, "3")});
  wsfuzz_write(host_, "no\n", 3);
}

void FreeHandshake::Open(std::string_view subprotocol) {
  is_open_ = true;
  wsfuzz_report(host_, WSFUZZ_EVENT_OPEN, subprotocol.data(),
                subprotocol.size());
}

std::optional<std::string> FreeHandshake::Cleaned(const wsfuzz_string& string) {
  const std::string_view remedy = random_.Pick({"", " ", "%0A"});
  std::string text;
  for (const char c : std::string_view(string.data, string.size)) {
    const bool is_harmful = c == '\r' || c == '\n' || c == '\0';
    if (is_harmful && random_.OneIn(4)) return std::nullopt;
    text += is_harmful ? remedy : std::string_view(&c, 1);
  }
  return text;
}

bool FreeHandshake::AddOwnFields(std::vector<std::string>& fields) {
  for (const wsfuzz_field& field :
       std::span(opening_.fields, opening_.field_count)) {
    const std::optional<std::string> name = Cleaned(field.name);
    const std::optional<std::string> value = Cleaned(field.value);
    if (!name || !value) return false;
    fields.push_back(Line(*name, *value));
  }
  return true;
}

std::string FreeHandshake::Line(std::string_view name, std::string_view value) {
  std::string line(name);
  if (random_.OneIn(3)) {
    for (char& c : line) {
      c = static_cast<char>(c >= 'a' && c <= 'z' ? c - ' ' : c);
    }
  }
  return Cat(line, random_.Pick({": ", ":", ":\t "}), value,
             random_.Pick({"", "", " "}), "\r\n");
}

// In any order, and in two pieces.
void FreeHandshake::Write(std::string_view start,
                          std::vector<std::string> fields) {
  for (std::string& field : fields) std::swap(field, random_.Pick(fields));
  std::string head = Cat(start, "\r\n");
  for (const std::string& field : fields) head += field;
  head += "\r\n";
  const size_t cut = random_.Below(head.size());
  wsfuzz_write(host_, head.data(), cut);
  wsfuzz_write(host_, head.data() + cut, head.size() - cut);
}

}  // namespace wsfuzz
