// The demands on the negotiation of permessage-deflate (RFC 7692, 5 and 7.1).
// Both heads must be plainly written, with extensions that are in the grammar.

#ifndef WSFUZZ_FUZZ_MONITORS_DEFLATE_NEGOTIATION_H_
#define WSFUZZ_FUZZ_MONITORS_DEFLATE_NEGOTIATION_H_

#include <optional>

#include "fuzz/monitors/handshake/demands.h"

namespace wsfuzz::deflate {

// An exact endpoint knows the names in no other case.
bool IsInLowerCase(std::string_view element);

// What the response agrees on, if this is its only extension and it fits an
// offer.
std::optional<Parameters> Agreement(const http::Head& request,
                                    const http::Head& response);

// D-01 and D-02, for a server that has upgraded.
void JudgeAnswer(const OpeningCase& played, const http::Head& request,
                 const http::Head& response, handshake::Demands& demands);

// D-03. The first returns whether the offers are valid.
bool JudgeOffers(const http::Head& request, handshake::Demands& demands);
void JudgeAcceptedAnswer(const http::Head& request, const http::Head& response,
                         handshake::Demands& demands);

}  // namespace wsfuzz::deflate

#endif  // WSFUZZ_FUZZ_MONITORS_DEFLATE_NEGOTIATION_H_
