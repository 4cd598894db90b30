// The opening handshake of a scenario: how the peer's head differs from a valid
// one, how it is cut into reads, and what the application says.
//
// The head is apart from the steps, and its bytes are made only as it is
// played. They depend on the client's key, and on a running server's URL.

#ifndef WSFUZZ_FUZZ_SCENARIO_HANDSHAKE_H_
#define WSFUZZ_FUZZ_SCENARIO_HANDSHAKE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/protocol/deflate_parameters.h"
#include "fuzz/protocol/http.h"
#include "fuzz/scenario/data.h"
#include "fuzz/scenario/targets.h"

namespace wsfuzz {

struct HandshakeEdit {
  // The values are part of the engine form.
  enum class Kind : uint8_t {
    // Of the peer's head.
    kStart,  // Replaces the start line.
    kSet,    // Replaces the default line of its name, or else is added.
    kDrop,   // Removes the default line of this name.
    kFirst,  // A line before the default ones.
    kAdd,    // A line after them.
    // Of the application.
    kPath,
    kHost,
    kOrigin,
    kProtocol,
    kField,  // A name, a colon and a space, and a value.
    kEnd
  };

  Kind kind = Kind::kAdd;
  Data data;

  bool is_of_head() const { return kind < Kind::kPath; }
  bool operator==(const HandshakeEdit&) const = default;
};

inline constexpr uint64_t kDefaultHeadLimit = 16 << 10;

struct Handshake {
  std::vector<HandshakeEdit> edits;
  uint64_t limit = kDefaultHeadLimit;  // For an exact endpoint.
  uint64_t piece = 0;                  // The size of each read. Zero: one read.
  uint64_t tail = 0;             // The last bytes are a read of their own.
  std::optional<uint64_t> stop;  // The head breaks off after so many.
  // The steps' first read brings the end of the head too.
  bool is_joined = false;
  // The application turns compression on, with these wishes. The peer offers
  // the same or answers with them, unless an edit names the extensions' field.
  std::optional<deflate::Parameters> deflate;

  uint64_t DataSize() const;
  bool operator==(const Handshake&) const = default;
};

// What the application gives to its library.
struct Application {
  static Application Of(const Handshake& handshake);

  // Whether a head can hold those of the strings that `role` uses.
  bool IsValid(Role role) const;

  std::string path = "/";
  std::string host = "localhost";
  std::string origin;
  std::vector<std::string> subprotocols;
  std::vector<http::Field> fields;
};

// A line that begins so can only have come out of a string of the application.
inline constexpr std::string_view kInjected = "Injected";

// What the placeholders in a head stand for.
struct Bindings {
  // For the request to this application's server.
  static Bindings ForServer(const Application& application);
  // For the response to this request.
  static Bindings ForClient(const http::Head& request);

  std::string path = "/";
  std::string host = "localhost";
  std::string key;
  std::string protocol;
  std::string extension;
  std::optional<deflate::Parameters> deflate_offer;  // The first valid one.
};

// A head's start line and field lines, with its placeholders still in them. The
// default one has a subprotocol only if `has_protocol`.
std::vector<std::string> LinesOf(const Handshake& handshake, Role receiver,
                                 bool has_protocol);
// The offer or the answer that follows those lines. Empty if there is none.
std::string DeflateLine(const Handshake& handshake, Role receiver,
                        const Bindings& bindings);
// Replaces the edits of the head by few that give these lines.
void SetLines(Handshake& handshake, Role receiver, bool has_protocol,
              const std::vector<std::string>& lines);

struct BoundHead {
  std::string bytes;  // They end at the first empty line.
  std::vector<size_t> read_ends;
  bool is_complete = false;
};

BoundHead Bind(const Handshake& handshake, Role receiver,
               const Bindings& bindings);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_HANDSHAKE_H_
