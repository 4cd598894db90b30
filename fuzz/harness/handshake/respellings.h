// The ways in which a valid head can differ from the default one, each with the
// change that takes that difference away.

#ifndef WSFUZZ_FUZZ_HARNESS_HANDSHAKE_RESPELLINGS_H_
#define WSFUZZ_FUZZ_HARNESS_HANDSHAKE_RESPELLINGS_H_

#include <vector>

#include "fuzz/monitors/library/clause.h"
#include "fuzz/protocol/http.h"
#include "fuzz/scenario/targets.h"

namespace wsfuzz::handshake {

struct Respelling {
  library::Clause refusal;  // What it is called to refuse the difference.
  std::string_view passes;  // How the head is once it has been changed.
  // `usual` is the default head.
  void (*undo)(http::Head& head, const http::Head& usual);
};

// After all of them, a head is the default one. The first drops unknown fields.
std::vector<Respelling> RespellingsFor(Role receiver);

}  // namespace wsfuzz::handshake

#endif  // WSFUZZ_FUZZ_HARNESS_HANDSHAKE_RESPELLINGS_H_
