// The demands on a client's handshake.

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/deflate/negotiation.h"
#include "fuzz/monitors/handshake/demands.h"

namespace wsfuzz::handshake {
namespace {

using library::kClause;

// Empty if the request is valid.
std::string FaultOf(const Request& request) {
  if (!request.head.is_complete) return "its head has no end";
  if (request.head.is_odd()) return "some line is no field that ends in CRLF";
  if (!request.flaws.empty()) return request.flaws[0].reason;
  if (request.has_body) return "it announces a body";
  return OffersTwice(request.head) ? "it offers a subprotocol twice" : "";
}

void JudgeFailure(const OpeningCase& played, const http::Head& request,
                  const Response& response, Demands& demands) {
  const http::Head& head = response.head;
  const bool is_bound =
      !head.is_odd() && (played.is_exact || !response.is_large());
  const bool is_valid = is_bound && response.flaws.empty();
  const bool has_bad_answer =
      !deflate::ElementsOf(head).empty() && !deflate::Agreement(request, head);
  if (is_valid && has_bad_answer) demands.Exercised(Id::kD03);
  // A library need not support any answer.
  const bool is_supported =
      head.List(http::kExtensions).empty() ||
      (played.is_exact && !has_bad_answer &&
       deflate::IsInLowerCase(head.List(http::kExtensions)[0]));
  demands.RefusesWithCause(response,
                           is_valid && response.is_ordinary && is_supported,
                           kClause<Id::kH06, "valid response refused">);
  // Of any other response it may be waiting for a body.
  if (is_bound && response.HasMustFlaw() &&
      head.Status() == http::kSwitchingProtocols &&
      !head.Has(http::kContentLength) && !head.Has(http::kTransferEncoding)) {
    demands.Make(played.after.has_ended, kClause<Id::kH06, "not failed">,
                 Cat("a failure, as ", response.flaws[0].reason));
  }
}

}  // namespace

void JudgeClient(const OpeningCase& played, OpeningVerdict& verdict) {
  Demands demands(played, verdict);
  demands.Make(!played.after.has_acted, kClause<Id::kH06, "frame acted on">,
               "no frame before it has opened", "a message, a Ping or a Pong");
  demands.AddsNoLine();
  const bool is_valid_call = played.application.IsValid(Role::kClient);
  const bool has_written = !played.before.written.empty();
  if (played.is_exact && verdict.findings.empty()) {
    demands.Make(has_written == is_valid_call,
                 has_written ? kClause<Id::kH13, "string wrongly taken">
                             : kClause<Id::kH05, "valid call refused">,
                 has_written ? "a refusal of the string" : "a request",
                 Describe(played.before));
  }
  if (!is_valid_call || !has_written) return;

  const Request request(played.before.written, {}, http::Head(""));
  const Response response(played, request.head);
  const http::Head& head = response.head;
  demands.Exercised(Id::kH05);
  const std::string fault = FaultOf(request);
  if (!demands.Make(fault.empty(), kClause<Id::kH05, "invalid request sent">,
                    "a valid request", Cat("one that is not, as ", fault)) ||
      !deflate::JudgeOffers(request.head, demands) ||
      !demands.Make(
          request.head.rest.empty() || head.is_odd() || played.before.has_ended,
          kClause<Id::kH05, "sent before the response">,
          "nothing after the request",
          Cat("sent ", Excerpt(AsBytes(request.head.rest)))) ||
      !demands.AwaitsWholeHead(
          response, played.before.opened.has_value(),
          kClause<Id::kH06, "opened before the head's end">)) {
    return;
  }
  // HTTP leaves both of these to a client.
  if (!played.is_exact &&
      (head.is_malformed || (head.Status() != http::kSwitchingProtocols &&
                             response.is_followed()))) {
    return;
  }
  if (!played.after.opened) {
    return JudgeFailure(played, request.head, response, demands);
  }
  demands.AcceptsNoFlaw(response);
  if (head.is_odd()) return;
  // A flaw that breaks only the strict reading must not hide a bad answer.
  if (std::all_of(verdict.findings.begin(), verdict.findings.end(),
                  [](const library::Finding& of) {
                    return of.level == RequirementLevel::kStrict;
                  })) {
    deflate::JudgeAcceptedAnswer(request.head, head, demands);
  }
  if (!response.flaws.empty()) return;
  demands.ReportsSubprotocol(head);
  verdict.compression = deflate::Agreement(request.head, head);
  verdict.frames_follow =
      (!head.Has(http::kExtensions) || verdict.compression) &&
      (played.reports_subprotocol || response.is_ordinary);
}

}  // namespace wsfuzz::handshake
