#include "fuzz/monitors/handshake/demands.h"

#include <algorithm>

#include "fuzz/base/strings.h"

namespace wsfuzz::handshake {
namespace {

using library::kClause;

bool StartsInjectedLine(std::string_view text) {
  return text.find(Cat("\r", kInjected)) != std::string_view::npos ||
         text.find(Cat("\n", kInjected)) != std::string_view::npos;
}

// A library that drops what no name may hold could write such a line lawfully.
bool LooksInjected(const http::Field& field) {
  std::string name = field.name;
  std::erase_if(name, [](char c) { return !http::IsToken({&c, 1}); });
  return http::StartsWithName(name, kInjected);
}

// Whether it has any of the spellings that H-09 is about.
bool IsRespelled(const http::Head& head) {
  return std::any_of(
      head.fields.begin(), head.fields.end(), [](const http::Field& field) {
        return http::StartsWithName(field.name, "X-") ||
               (http::SameName(field.name, http::kConnection) &&
                Cat(field.name, field.text) != "Connection Upgrade") ||
               (http::SameName(field.name, http::kUpgrade) &&
                Cat(field.name, field.text) != "Upgrade websocket");
      });
}

}  // namespace

library::Finding& Demands::Report(const library::Clause& clause,
                                  std::string_view expected,
                                  std::string_view observed, bool must_binds) {
  library::Finding& finding = verdict_.findings.emplace_back();
  NameFinding(clause, played_.is_exact, must_binds, finding);
  finding.at = finding.turn = {http::Head(played_.received).size};
  finding.expected = expected;
  Observation outcome = played_.after;
  if (played_.role == Role::kClient) outcome.written.clear();
  finding.observed = observed.empty() ? Describe(outcome) : observed;
  return finding;
}

bool Demands::Make(bool is_met, const library::Clause& clause,
                   std::string_view expected, std::string_view observed,
                   bool must_binds) {
  if (!is_met) Report(clause, expected, observed, must_binds);
  return is_met;
}

bool Demands::AwaitsWholeHead(const PeersHead& peers, bool has_opened,
                              const library::Clause& early) {
  const http::Head& head = peers.head;
  for (const Flaw& flaw : peers.flaws) {
    verdict_.flaws.push_back(flaw.clause.text);
  }
  // Another reader may see the end of a lax head elsewhere.
  if (has_opened && !(head.is_complete && head.is_lax)) {
    Report(early, "no opening before the head's last byte", {}, !head.is_odd())
        .symptom = library::Symptom::kDiverged;
  }
  if (played_.is_exact && !head.is_complete && !peers.flaws.empty()) {
    Make(played_.after.has_ended, peers.flaws[0].clause,
         Cat("a refusal, as ", peers.flaws[0].reason));
  }
  return head.is_complete;
}

void Demands::AcceptsNoFlaw(const PeersHead& peers) {
  const http::Head& head = peers.head;
  const auto report = [&](const library::Clause& clause, std::string_view why) {
    Report(clause, Cat("a refusal of the head, as ", why), {}, true).symptom =
        library::Symptom::kAccepted;
  };
  if (head.has_blank_before_colon) {
    report(kClause<Id::kH10, "blank before a colon accepted">,
           "a name is followed by a blank");
  } else if (head.is_malformed) {
    report(kClause<Id::kH10, "malformed line accepted">, "a line is no field");
  } else if (head.is_lax && played_.is_exact) {
    report(kClause<Id::kH10, "ambiguous line accepted">,
           "it has a fold, an empty first line, a NUL, or a bare CR or LF");
  } else if (head.is_lax && !peers.flaws.empty()) {
    report(kClause<Id::kH10, "ambiguous line misread">,
           Cat("with folds, CRs and NULs as blanks ", peers.flaws[0].reason));
  } else {
    for (const Flaw& flaw : peers.flaws) report(flaw.clause, flaw.reason);
  }
  if (head.is_lax) Exercised(Id::kH10);
  if (!head.is_odd() && IsRespelled(head)) Exercised(Id::kH09);
}

void Demands::RefusesWithCause(const PeersHead& peers, bool is_owed,
                               const library::Clause& refusal) {
  const std::vector<Flaw>& flaws = peers.flaws;
  if (is_owed) {
    Report(refusal, "an opening, as the head is valid", {}, true).symptom =
        library::Symptom::kRefused;
  } else if (peers.head.is_odd()) {
    if (played_.role == Role::kServer || played_.is_exact) Exercised(Id::kH10);
  } else if (flaws.size() == 1 && played_.is_admitted) {
    // With several flaws, a refusal shows no check to be there.
    if (!peers.is_large() || played_.is_exact) Exercised(flaws[0].clause.id);
    if (peers.is_large()) Exercised(Id::kH12);
  }
}

void Demands::ReportsSubprotocol(const http::Head& response) {
  const std::vector<std::string_view> named = response.Values(http::kProtocol);
  if (!named.empty()) Exercised(Id::kH07);
  const std::optional<std::string>& reported = played_.after.opened;
  if (!played_.reports_subprotocol || !reported) return;
  const std::string_view due = named.empty() ? "" : named[0];
  Make(*reported == due, kClause<Id::kH07, "wrong subprotocol reported">,
       Cat("open with ", Excerpt(AsBytes(due))),
       Cat("open with ", Excerpt(AsBytes(*reported))));
}

void Demands::AddsNoLine(bool is_asked) {
  const Application& application = played_.application;
  const std::vector<http::Field>& fields = application.fields;
  const std::vector<std::string>& subprotocols = application.subprotocols;
  const bool is_client = played_.role == Role::kClient;
  const bool is_in_http =
      (is_client && StartsInjectedLine(application.origin)) ||
      std::any_of(fields.begin(), fields.end(), [](const http::Field& field) {
        return StartsInjectedLine(field.name) || StartsInjectedLine(field.text);
      });
  const bool is_in_handshake =
      is_client && (StartsInjectedLine(application.path) ||
                    StartsInjectedLine(application.host) ||
                    std::any_of(subprotocols.begin(), subprotocols.end(),
                                StartsInjectedLine));
  const bool may_echo =
      !is_client && played_.received.find(kInjected) != std::string_view::npos;
  if (!(is_in_http || is_in_handshake) || may_echo ||
      std::any_of(fields.begin(), fields.end(), LooksInjected)) {
    return;
  }
  if (is_asked) Exercised(Id::kH13);
  Make(!StartsInjectedLine(played_.after.written),
       kClause<Id::kH13, "line added">,
       "a refusal of the string, or a head without its line break",
       Cat("a head with a line that starts with ", kInjected), !is_in_http);
}

}  // namespace wsfuzz::handshake
