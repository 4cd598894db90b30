// The demands on a server's handshake.

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/deflate/negotiation.h"
#include "fuzz/monitors/handshake/demands.h"
#include "fuzz/protocol/handshake_key.h"

namespace wsfuzz::handshake {
namespace {

using library::kClause;

bool Opens(const Observation& seen) {
  return seen.opened || http::FinalResponse(seen.written).Status() ==
                            http::kSwitchingProtocols;
}

class ServerJudge {
 public:
  ServerJudge(const OpeningCase& played, OpeningVerdict& verdict)
      : played_(played),
        verdict_(verdict),
        demands_(played, verdict),
        answer_(http::FinalResponse(played.after.written)),
        status_(answer_.Status()),
        request_(played.received, played, answer_) {}

  void Run() {
    demands_.Make(!played_.after.has_acted, kClause<Id::kH01, "frame acted on">,
                  "no frame before the upgrade", "a message, a Ping or a Pong");
    demands_.AddsNoLine(/*is_asked=*/request_.head.is_complete &&
                        !request_.head.is_odd() && request_.flaws.empty());
    if (!demands_.AwaitsWholeHead(
            request_, Opens(played_.before),
            kClause<Id::kH01, "upgraded before the head's end">)) {
      return;
    }
    const bool is_upgraded = status_ == http::kSwitchingProtocols;
    // It may have refused this request and upgraded the next.
    if (played_.after.opened && status_ && !is_upgraded &&
        request_.is_followed()) {
      return;
    }
    if (!Opens(played_.after)) return JudgeRefusal();
    demands_.AcceptsNoFlaw(request_);
    if (!HasValidStrings()) {
      demands_.Make(!played_.is_exact,
                    kClause<Id::kH13, "string wrongly taken">,
                    "a refusal of the application's field");
      return;
    }
    if (demands_.Make(is_upgraded, kClause<Id::kH04, "opened with no 101">,
                      "a 101 before anything else") &&
        JudgeSyntax()) {
      JudgeFields();
      JudgeChoices();
    }
    verdict_.frames_follow = played_.after.opened && played_.is_admitted &&
                             !request_.head.is_odd() &&
                             request_.flaws.empty() && !request_.has_body &&
                             SpeaksAsUsual();
  }

 private:
  bool HasValidStrings() const {
    if (!played_.is_exact) return played_.application.IsValid(Role::kServer);
    // One of its subprotocols that is no token is never chosen.
    return Application{.fields = played_.application.fields}.IsValid(
        Role::kServer);
  }

  // Under another subprotocol, a running program may be another application.
  bool SpeaksAsUsual() const {
    const std::vector<std::string_view> named = answer_.Values(http::kProtocol);
    const std::vector<std::string>& own = played_.application.subprotocols;
    return Lists(request_.head, http::kVersion, "13") &&
           (!answer_.Has(http::kExtensions) || verdict_.compression) &&
           (played_.reports_subprotocol ||
            std::equal(named.begin(), named.end(), own.begin(), own.end()));
  }

  bool JudgeSyntax() {
    demands_.Exercised(Id::kH04);
    if (!demands_.Make(
            answer_.is_complete && !answer_.is_odd() &&
                IsHttp11OrLater(http::VersionOf(answer_.start.substr(0, 8))),
            kClause<Id::kH04, "malformed head sent">,
            "a whole head of HTTP/1.1, of field lines that end in CRLF")) {
      return false;
    }
    demands_.Make(played_.after.opened || played_.after.has_ended,
                  kClause<Id::kH04, "outcome not reported">,
                  "a report of the opening");
    demands_.Make(answer_.start.size() > 12,
                  kClause<Id::kH04, "bad status line sent">,
                  "a space after the status");
    demands_.Make(!answer_.Has(http::kContentLength) &&
                      !answer_.Has(http::kTransferEncoding),
                  kClause<Id::kH04, "body announced">,
                  "a 101 with no Content-Length and no Transfer-Encoding");
    return true;
  }

  // What fits no lawful reading of an odd request shows that it was misread.
  void DemandOf(std::string_view name, bool is_met,
                const library::Clause& clause, std::string_view expected,
                bool is_misreading = false) {
    if (is_met) return;
    demands_.Make(
        false,
        is_misreading ? kClause<Id::kH10, "ambiguous line misread"> : clause,
        expected, Quoted(answer_, name));
  }

  void JudgeFields() {
    const std::vector<std::string_view> upgrades =
        answer_.Values(http::kUpgrade);
    DemandOf(http::kUpgrade,
             upgrades.size() == 1 && http::SameName(upgrades[0], "websocket"),
             kClause<Id::kH04, "wrong Upgrade sent">, "Upgrade: websocket");
    DemandOf(http::kConnection, Lists(answer_, http::kConnection, "upgrade"),
             kClause<Id::kH04, "wrong Connection sent">, "Connection: Upgrade");
    const std::vector<std::string_view> accepts = answer_.Values(http::kAccept);
    const std::vector<std::string_view> keys = request_.head.Values(http::kKey);
    const bool is_one = accepts.size() == 1;
    // Without a valid key, upgrading at all is the fault.
    if (is_one && keys.empty()) return;
    DemandOf(http::kAccept,
             is_one && std::any_of(keys.begin(), keys.end(),
                                   [&](std::string_view key) {
                                     return accepts[0] == AcceptValue(key);
                                   }),
             kClause<Id::kH04, "wrong accept value sent">,
             "one line with the accept value of the key",
             is_one && request_.head.is_odd());
  }

  void JudgeChoices() {
    const http::Head& request = request_.head;
    const std::vector<std::string_view> named = answer_.Values(http::kProtocol);
    DemandOf(http::kProtocol, named.size() <= 1,
             kClause<Id::kH04, "second subprotocol sent">, "at most one");
    DemandOf(http::kProtocol, named.size() != 1 || Offers(request, named[0]),
             kClause<Id::kH07, "unoffered subprotocol named">,
             Cat("none, or one that is offered in ",
                 Quoted(request, http::kProtocol)),
             request.is_odd());
    demands_.ReportsSubprotocol(answer_);
    if (played_.is_exact && named.size() <= 1) {
      const std::vector<std::string>& own = played_.application.subprotocols;
      const auto best =
          std::find_if(own.begin(), own.end(),
                       [&](const auto& of) { return Offers(request, of); });
      DemandOf(http::kProtocol,
               best == own.end() || (!named.empty() && named[0] == *best),
               kClause<Id::kH07, "other subprotocol chosen">,
               "the first of its own that was offered");
    }
    const bool is_bad = HasBadExtensions(answer_);
    DemandOf(http::kExtensions, !is_bad,
             kClause<Id::kH08, "bad extension named">,
             "none, or a list of extensions", request.is_odd());
    DemandOf(http::kExtensions,
             is_bad || !NamesUnofferedExtension(answer_, request),
             kClause<Id::kH08, "unoffered extension named">,
             "only extensions that were offered", request.is_odd());
    if (request.Has(http::kProtocol)) demands_.Exercised(Id::kH07);
    if (!request.Has(http::kExtensions)) return;
    demands_.Exercised(Id::kH08);
    if (is_bad || request.is_odd() || HasBadExtensions(request) ||
        NamesUnofferedExtension(answer_, request)) {
      return;
    }
    deflate::JudgeAnswer(played_, request, answer_, demands_);
    verdict_.compression = deflate::Agreement(request, answer_);
  }

  void JudgeRefusal() {
    const http::Head& head = request_.head;
    const std::vector<Flaw>& flaws = request_.flaws;
    const bool is_bound = !head.is_odd() && !request_.has_body &&
                          (played_.is_exact || !request_.is_large()) &&
                          played_.is_admitted && HasValidStrings();
    demands_.RefusesWithCause(request_,
                              is_bound && request_.is_ordinary &&
                                  flaws.empty() &&
                                  Lists(head, http::kVersion, "13"),
                              kClause<Id::kH01, "valid request refused">);
    if (!is_bound || flaws.empty()) return;
    const std::string due = Cat("an error status, as ", flaws[0].reason);
    // One that reads on past its limit has refused nothing.
    const bool reads_on =
        flaws[0].clause.id == Id::kH12 && !played_.after.has_ended;
    demands_.Make(status_.has_value(),
                  reads_on ? flaws[0].clause
                           : kClause<Id::kH01, "refused with no status">,
                  due);
    demands_.Make(
        !request_.asks_for_websocket || status_.value_or(0) / 100 != 2,
        kClause<Id::kH01, "no error status">, due);
    if (!request_.is_ordinary || flaws.size() > 1 ||
        flaws[0].clause.text !=
            kClause<Id::kH03, "other version accepted">.text ||
        !answer_.is_complete || status_ < 400 || status_ > 599) {
      return;
    }
    // Of any other spelling, it may have refused something else first.
    using Values = std::vector<std::string_view>;
    const bool is_plain = request_.http_version == 11 &&
                          request_.target.starts_with('/') &&
                          head.rest.empty() &&
                          head.Values(http::kUpgrade) == Values{"websocket"} &&
                          head.Values(http::kConnection) == Values{"Upgrade"};
    demands_.Make(answer_.Has(http::kVersion),
                  kClause<Id::kH03, "versions not named">,
                  "a refusal with the versions that it speaks, in "
                  "Sec-WebSocket-Version",
                  {}, is_plain);
  }

  const OpeningCase& played_;
  OpeningVerdict& verdict_;
  Demands demands_;
  const http::Head answer_;
  const std::optional<int> status_;
  const Request request_;
};

}  // namespace

void JudgeServer(const OpeningCase& played, OpeningVerdict& verdict) {
  ServerJudge(played, verdict).Run();
}

}  // namespace wsfuzz::handshake
