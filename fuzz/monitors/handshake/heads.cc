#include "fuzz/monitors/handshake/heads.h"

#include <algorithm>
#include <set>

#include "fuzz/base/strings.h"
#include "fuzz/protocol/handshake_key.h"

namespace wsfuzz::handshake {
namespace {

using library::Clause;
using library::kClause;
using Words = std::vector<std::string_view>;

template <typename Predicate>
bool All(const Words& words, Predicate holds) {
  return std::all_of(words.begin(), words.end(), holds);
}

template <typename Predicate>
bool Any(const Words& words, Predicate holds) {
  return std::any_of(words.begin(), words.end(), holds);
}

template <typename Predicate>
bool IsBadList(const http::Head& head, std::string_view name,
               Predicate is_element) {
  const Words elements = head.List(name);
  return head.Has(name) && (elements.empty() || !All(elements, is_element));
}

bool IsProduct(std::string_view element) {
  const Words parts = http::SplitAt('/', element);
  return parts.size() <= 2 && All(parts, http::IsToken);
}

bool IsVersionNumber(std::string_view text) {
  return !text.empty() && text.size() <= 3 &&
         text.find_first_not_of("0123456789") == std::string_view::npos &&
         (text.size() == 1 || text[0] != '0') &&
         (text.size() < 3 || text <= "255");
}

// A library may know the meaning of any other field, and refuse over it.
bool HasOnly(const http::Head& head, const Words& names) {
  return std::all_of(head.fields.begin(), head.fields.end(),
                     [&](const http::Field& field) {
                       return http::StartsWithName(field.name, "X-") ||
                              Any(names, [&](std::string_view name) {
                                return http::SameName(name, field.name);
                              });
                     });
}

class FlawList {
 public:
  explicit FlawList(PeersHead& read) : head_(read.head), flaws_(read.flaws) {}

  void OfField(bool is_flawed, const Clause& clause, std::string_view name,
               std::string_view due) {
    if (!is_flawed) return;
    flaws_.push_back(
        {clause, Cat("it needs ", due, " and has ", Quoted(head_, name))});
  }

  void OfStart(bool is_flawed, const Clause& clause, std::string_view due) {
    if (!is_flawed) return;
    flaws_.push_back(
        {clause, Cat("it needs ", due, " and starts with ",
                     Excerpt(AsBytes(head_.start), kShownOfLine))});
  }

  void OfRepeat(const Clause& clause, std::string_view name) {
    OfField(head_.Values(name).size() > 1, clause, name, "one such line");
  }

  void OfSize(std::optional<uint64_t> limit) {
    if (!limit || head_.size <= *limit) return;
    flaws_.push_back(
        {kClause<Id::kH12, "head past the limit accepted">,
         Cat("it has ", head_.size, " bytes and the limit is ", *limit)});
  }

 private:
  const http::Head& head_;
  std::vector<Flaw>& flaws_;
};

// Libraries differ on what may stand between brackets, so that is not judged.
void CheckStartLine(const OpeningCase& played, Request& request) {
  FlawList flaws(request);
  const Words words = http::SplitAt(' ', request.head.start);
  if (words.size() == 3) request.http_version = http::VersionOf(words[2]);
  flaws.OfStart(!request.http_version,
                kClause<Id::kH01, "bad start line accepted">,
                "a method, a target and a version");
  if (!request.http_version) return;
  request.target = words[1];
  const bool has_literal = http::StartsWithName(words[1], "http://[") ||
                           http::StartsWithName(words[1], "https://[");
  flaws.OfStart(words[0] != "GET", kClause<Id::kH01, "method wrongly accepted">,
                "GET");
  flaws.OfStart(!http::IsTarget(words[1]) && (played.is_exact || !has_literal),
                kClause<Id::kH01, "target wrongly accepted">,
                "a path or an HTTP URI");
  flaws.OfStart(request.http_version < 11 ||
                    (played.is_exact && !IsHttp11OrLater(request.http_version)),
                kClause<Id::kH01, "HTTP version wrongly accepted">,
                "HTTP/1.1 or later");
}

void CheckUpgrade(const OpeningCase& played, Request& request) {
  const http::Head& head = request.head;
  FlawList flaws(request);
  const Words hosts = head.Values(http::kHost);
  flaws.OfRepeat(kClause<Id::kH10, "second Host accepted">, http::kHost);
  flaws.OfField(hosts.empty(), kClause<Id::kH01, "missing Host accepted">,
                http::kHost, "a host");
  flaws.OfField(hosts.size() == 1 && !http::IsHost(hosts[0]) &&
                    (played.is_exact || !hosts[0].starts_with('[')),
                kClause<Id::kH01, "bad Host accepted">, http::kHost, "a host");
  const size_t earlier = request.flaws.size();
  const auto check_list = [&](std::string_view name, std::string_view token,
                              const Clause& lack, auto is_element) {
    const bool has_token = Lists(head, name, token);
    flaws.OfField(!has_token, lack, name, Cat("the token ", token));
    flaws.OfField(has_token && !All(head.List(name), is_element),
                  kClause<Id::kH01, "bad list accepted">, name,
                  "a list of tokens");
  };
  check_list(http::kUpgrade, "websocket",
             kClause<Id::kH01, "Upgrade wrongly accepted">, IsProduct);
  check_list(http::kConnection, "upgrade",
             kClause<Id::kH01, "Connection wrongly accepted">, http::IsToken);
  request.asks_for_websocket =
      request.flaws.size() == earlier && IsHttp11OrLater(request.http_version);
  request.has_body = head.Has(http::kTransferEncoding) ||
                     Any(head.Values(http::kContentLength),
                         [](std::string_view size) { return size != "0"; });
  flaws.OfField(played.is_exact && request.has_body,
                kClause<Id::kH01, "body accepted">,
                head.Has(http::kTransferEncoding) ? http::kTransferEncoding
                                                  : http::kContentLength,
                "no body");
}

void CheckVersionAndKey(const OpeningCase& played, Request& request) {
  FlawList flaws(request);
  const Words versions = request.head.Values(http::kVersion);
  const bool is_spoken = Any(versions, [&](std::string_view version) {
    return version == "13" || std::count(played.versions.begin(),
                                         played.versions.end(), version) > 0;
  });
  flaws.OfField(!is_spoken,
                versions.size() == 1 && IsVersionNumber(versions[0])
                    ? kClause<Id::kH03, "other version accepted">
                    : kClause<Id::kH03, "bad version accepted">,
                http::kVersion,
                "13, or a version that the refusals advertise,");
  flaws.OfRepeat(kClause<Id::kH03, "second version accepted">, http::kVersion);
  const Words keys = request.head.Values(http::kKey);
  flaws.OfField(!Any(keys, IsHandshakeKey),
                keys.empty() ? kClause<Id::kH02, "missing key accepted">
                             : kClause<Id::kH02, "bad key accepted">,
                http::kKey, "the base64 of 16 bytes");
  flaws.OfRepeat(kClause<Id::kH02, "second key accepted">, http::kKey);
}

bool IsOrdinary(const OpeningCase& played, const Request& request) {
  const http::Head& head = request.head;
  const std::vector<std::string>& spoken = played.application.subprotocols;
  const auto has_bracket = [](std::string_view text) {
    return text.find('[') != std::string_view::npos;
  };
  const auto has_no_padding_bits = [](std::string_view key) {
    return key.size() > 21 &&
           std::string_view("AQgw").find(key[21]) != std::string_view::npos;
  };
  return IsHttp11OrLater(request.http_version) &&
         !has_bracket(request.target) &&
         !Any(head.Values(http::kHost), has_bracket) &&
         HasOnly(head,
                 {http::kHost, http::kUpgrade, http::kConnection, http::kKey,
                  http::kVersion, http::kProtocol, http::kExtensions}) &&
         All(head.Values(http::kKey), has_no_padding_bits) &&
         !OffersTwice(head) &&
         (spoken.empty() ? head.List(http::kProtocol).empty()
                         : std::any_of(spoken.begin(), spoken.end(),
                                       [&](const std::string& subprotocol) {
                                         return Offers(head, subprotocol);
                                       }));
}

}  // namespace

bool PeersHead::HasMustFlaw() const {
  return std::any_of(flaws.begin(), flaws.end(), [](const Flaw& flaw) {
    return flaw.clause.grade == Grade::kMust;
  });
}

Request::Request(std::string_view bytes, const OpeningCase& played,
                 const http::Head& answer)
    : PeersHead(bytes) {
  FlawList list(*this);
  list.OfSize(played.head_limit);
  if (!head.is_complete) return;
  CheckStartLine(played, *this);
  CheckUpgrade(played, *this);
  CheckVersionAndKey(played, *this);
  list.OfField(IsBadList(head, http::kProtocol, http::IsToken),
               answer.Has(http::kProtocol)
                   ? kClause<Id::kH07, "bad offer taken up">
                   : kClause<Id::kH07, "bad offer accepted">,
               http::kProtocol, "a list of tokens");
  list.OfField(HasBadExtensions(head),
               answer.Has(http::kExtensions)
                   ? kClause<Id::kH08, "bad offer taken up">
                   : kClause<Id::kH08, "bad offer accepted">,
               http::kExtensions, "a list of extensions");
  is_ordinary = played.is_exact || IsOrdinary(played, *this);
}

Response::Response(const OpeningCase& played, const http::Head& request)
    : PeersHead(played.received) {
  FlawList list(*this);
  list.OfSize(played.head_limit);
  if (!head.is_complete) return;
  const std::optional<int> status = head.Status();
  const bool has_reason =
      head.start.size() > 12 && http::IsText(head.start.substr(12));
  list.OfStart(status && status != http::kSwitchingProtocols,
               kClause<Id::kH06, "status wrongly accepted">, "the status 101");
  list.OfStart(!status ||
                   !IsHttp11OrLater(http::VersionOf(head.start.substr(0, 8))) ||
                   (played.is_exact && !has_reason),
               kClause<Id::kH06, "bad status line accepted">,
               "a status line of HTTP/1.1");
  const auto check = [&](std::string_view name, const Clause& wrong,
                         std::string_view due, auto is_right) {
    const Words values = head.Values(name);
    list.OfField(values.empty() || !All(values, is_right), wrong, name, due);
    list.OfRepeat(kClause<Id::kH06, "repeated field accepted">, name);
  };
  check(http::kUpgrade, kClause<Id::kH06, "Upgrade wrongly accepted">,
        "websocket alone", [](std::string_view value) {
          return http::SameName(value, "websocket");
        });
  list.OfField(!Lists(head, http::kConnection, "upgrade"),
               kClause<Id::kH06, "Connection wrongly accepted">,
               http::kConnection, "the token upgrade");
  list.OfField(!All(head.List(http::kConnection), http::IsToken),
               kClause<Id::kH06, "bad list accepted">, http::kConnection,
               "a list of tokens");
  const std::string accept = AcceptValue(Bindings::ForClient(request).key);
  check(http::kAccept, kClause<Id::kH06, "wrong accept value accepted">,
        "the accept value of the key",
        [&](std::string_view value) { return value == accept; });
  const bool is_bad = HasBadExtensions(head);
  list.OfField(is_bad, kClause<Id::kH08, "bad extension accepted">,
               http::kExtensions, "a list of extensions");
  list.OfField(!is_bad && NamesUnofferedExtension(head, request),
               kClause<Id::kH08, "unoffered extension accepted">,
               http::kExtensions, "only extensions that were offered");
  list.OfField(
      !All(head.Values(http::kProtocol),
           [&](std::string_view named) { return Offers(request, named); }),
      kClause<Id::kH07, "unoffered subprotocol accepted">, http::kProtocol,
      "a subprotocol that was offered");
  list.OfRepeat(kClause<Id::kH07, "second subprotocol accepted">,
                http::kProtocol);
  is_ordinary =
      played.is_exact ||
      (has_reason &&
       HasOnly(head, {http::kUpgrade, http::kConnection, http::kAccept,
                      http::kProtocol, http::kExtensions}) &&
       (head.Has(http::kProtocol) || request.List(http::kProtocol).empty()));
}

bool Lists(const http::Head& head, std::string_view name,
           std::string_view token) {
  return Any(head.List(name), [&](std::string_view element) {
    return http::SameName(element, token);
  });
}

bool Offers(const http::Head& request, std::string_view subprotocol) {
  const Words offers = request.List(http::kProtocol);
  return std::find(offers.begin(), offers.end(), subprotocol) != offers.end();
}

bool HasBadExtensions(const http::Head& head) {
  return IsBadList(head, http::kExtensions, http::IsExtension);
}

bool NamesUnofferedExtension(const http::Head& response,
                             const http::Head& request) {
  const Words offers = request.List(http::kExtensions);
  return !All(response.List(http::kExtensions), [&](std::string_view named) {
    return Any(offers, [&](std::string_view offer) {
      return http::SameName(http::LeadingToken(offer),
                            http::LeadingToken(named));
    });
  });
}

bool OffersTwice(const http::Head& request) {
  const Words offers = request.List(http::kProtocol);
  return std::set(offers.begin(), offers.end()).size() < offers.size();
}

bool IsHttp11OrLater(std::optional<int> version) {
  return version >= 11 && version <= 19;
}

std::string Quoted(const http::Head& head, std::string_view name) {
  constexpr int kMostLines = 3;
  // An offer with all of its parameters takes some 160 bytes.
  const size_t shown = name == http::kExtensions ? 256 : kShownOfLine;
  std::string text;
  int count = 0;
  for (const http::Field& field : head.fields) {
    if (!http::SameName(field.name, name) || ++count > kMostLines) continue;
    text += Cat(text.empty() ? "" : ", ",
                Excerpt(AsBytes(Cat(field.name, ":", field.text)), shown));
  }
  return text.empty() ? Cat("no ", name) : text;
}

}  // namespace wsfuzz::handshake
