#include "fuzz/monitors/deflate/negotiation.h"

#include <algorithm>

#include "fuzz/base/strings.h"

namespace wsfuzz::deflate {
namespace {

using library::kClause;

struct Misfit {
  library::Clause sent;
  library::Clause accepted;
  std::string_view due;
};

std::optional<Misfit> MisfitOf(const Parameters& offer,
                               const Parameters& answer) {
  constexpr auto kAccepted = kClause<Id::kD03, "unfitting answer accepted">;
  if (offer.server.no_context_takeover && !answer.server.no_context_takeover) {
    return Misfit{kClause<Id::kD02, "no_context_takeover not granted">,
                  kAccepted,
                  "server_no_context_takeover, as that is asked for"};
  }
  if (offer.server.bits != 0 &&
      (answer.server.bits == 0 || answer.server.bits > offer.server.bits)) {
    return Misfit{kClause<Id::kD02, "window not granted">, kAccepted,
                  "a server_max_window_bits no larger than is asked for"};
  }
  if (answer.client.bits != 0 && offer.client.bits == 0) {
    return Misfit{kClause<Id::kD02, "client window not offered">, kAccepted,
                  "no client_max_window_bits, as that is not offered"};
  }
  return std::nullopt;
}

// Unset if the response declines, or fits some offer.
std::optional<Misfit> MisfitOf(const http::Head& request,
                               const http::Head& response) {
  const std::vector<std::string_view> elements = ElementsOf(response);
  if (elements.empty()) return std::nullopt;
  const std::vector<Parameters> offers = ValidOffersOf(request);
  constexpr auto kBadAnswer = kClause<Id::kD03, "bad answer accepted">;
  if (offers.empty()) {
    return Misfit{kClause<Id::kD01, "bad offer taken up">, kBadAnswer,
                  "no permessage-deflate, as no offer of it is valid"};
  }
  if (elements.size() > 1) {
    return Misfit{kClause<Id::kD02, "second element sent">,
                  kClause<Id::kD03, "second element accepted">,
                  "permessage-deflate only once"};
  }
  const std::optional<Parameters> answer = ReadAnswer(elements[0]);
  if (!answer) {
    return Misfit{kClause<Id::kD02, "bad answer sent">, kBadAnswer,
                  "no unknown, repeated or ill-valued parameter"};
  }
  const bool fits =
      std::any_of(offers.begin(), offers.end(),
                  [&](const Parameters& of) { return !MisfitOf(of, *answer); });
  return fits ? std::nullopt : MisfitOf(offers[0], *answer);
}

}  // namespace

bool IsInLowerCase(std::string_view element) {
  return std::none_of(element.begin(), element.end(),
                      [](char c) { return c >= 'A' && c <= 'Z'; });
}

std::optional<Parameters> Agreement(const http::Head& request,
                                    const http::Head& response) {
  const std::vector<std::string_view> elements = ElementsOf(response);
  if (elements.empty() || response.List(http::kExtensions).size() > 1 ||
      MisfitOf(request, response)) {
    return std::nullopt;
  }
  return ReadAnswer(elements[0]);
}

void JudgeAnswer(const OpeningCase& played, const http::Head& request,
                 const http::Head& response, handshake::Demands& demands) {
  const std::vector<std::string_view> offers = ElementsOf(request);
  if (offers.empty()) return;
  const std::string observed = handshake::Quoted(response, http::kExtensions);
  const bool has_bad_offer = ValidOffersOf(request).size() < offers.size();
  if (std::optional<Misfit> misfit = MisfitOf(request, response)) {
    demands.Make(
        false, misfit->sent,
        Cat("an answer to ", handshake::Quoted(request, http::kExtensions),
            " with ", misfit->due),
        observed);
    return;
  }
  const bool has_taken = !ElementsOf(response).empty();
  if (has_bad_offer && played.compresses) demands.Exercised(Id::kD01);
  if (has_taken) demands.Exercised(Id::kD02);
  if (!played.is_exact || !played.compresses) return;
  const auto first =
      std::find_if(offers.begin(), offers.end(), [](std::string_view offer) {
        return IsInLowerCase(offer) && ReadOffer(offer);
      });
  const std::optional<Parameters> answer = Agreement(request, response);
  demands.Make(first == offers.end()
                   ? !has_taken
                   : answer && !MisfitOf(*ReadOffer(*first), *answer),
               kClause<Id::kD01, "other offer chosen">,
               "an answer to the first valid offer, if there is one", observed);
}

bool JudgeOffers(const http::Head& request, handshake::Demands& demands) {
  return ValidOffersOf(request).size() == ElementsOf(request).size() ||
         demands.Make(false, kClause<Id::kD03, "bad offer sent">,
                      "no unknown, repeated or ill-valued parameter",
                      handshake::Quoted(request, http::kExtensions));
}

void JudgeAcceptedAnswer(const http::Head& request, const http::Head& response,
                         handshake::Demands& demands) {
  if (const std::optional<Misfit> misfit = MisfitOf(request, response)) {
    demands.Make(false, misfit->accepted,
                 Cat("a failure, as the answer to ",
                     handshake::Quoted(request, http::kExtensions),
                     " must have ", misfit->due, ", and is ",
                     handshake::Quoted(response, http::kExtensions)));
  }
}

}  // namespace wsfuzz::deflate
