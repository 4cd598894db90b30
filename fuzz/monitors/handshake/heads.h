// The reference parse of a request and of a response: all that is wrong with
// it.

#ifndef WSFUZZ_FUZZ_MONITORS_HANDSHAKE_HEADS_H_
#define WSFUZZ_FUZZ_MONITORS_HANDSHAKE_HEADS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/monitors/handshake/judge.h"

namespace wsfuzz::handshake {

struct Flaw {
  library::Clause clause;  // What accepting it is called.
  std::string reason;
};

struct PeersHead {
  explicit PeersHead(std::string_view bytes) : head(bytes) {}

  // Any library may have a limit that such a head passes.
  bool is_large() const { return head.size > 4096 || head.line_count > 32; }
  // Another head may follow it.
  bool is_followed() const {
    return head.rest.find("HTTP/") != std::string_view::npos;
  }
  bool HasMustFlaw() const;

  http::Head head;
  std::vector<Flaw> flaws;  // In the order in which the core checks.
  // Flaws aside, it has nothing that a library is free to refuse.
  bool is_ordinary = false;
};

struct Request : PeersHead {
  // Taking up a bad offer in `answer` is worse than passing it over.
  Request(std::string_view bytes, const OpeningCase& played,
          const http::Head& answer);

  std::string target;
  std::optional<int> http_version;  // Unset if the start line is malformed.
  bool asks_for_websocket = false;
  bool has_body = false;
};

struct Response : PeersHead {
  Response(const OpeningCase& played, const http::Head& request);
};

bool Lists(const http::Head& head, std::string_view name,
           std::string_view token);
bool Offers(const http::Head& request, std::string_view subprotocol);
// Whether the field is there, and is no list of one or more extensions.
bool HasBadExtensions(const http::Head& head);
bool NamesUnofferedExtension(const http::Head& response,
                             const http::Head& request);
bool OffersTwice(const http::Head& request);
bool IsHttp11OrLater(std::optional<int> version);
// The lines of a field as a message shows them, or that there is none.
std::string Quoted(const http::Head& head, std::string_view name);

}  // namespace wsfuzz::handshake

#endif  // WSFUZZ_FUZZ_MONITORS_HANDSHAKE_HEADS_H_
