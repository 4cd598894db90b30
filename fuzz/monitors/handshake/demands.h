// What the judges of a server's and of a client's handshake share.

#ifndef WSFUZZ_FUZZ_MONITORS_HANDSHAKE_DEMANDS_H_
#define WSFUZZ_FUZZ_MONITORS_HANDSHAKE_DEMANDS_H_

#include <string>
#include <string_view>

#include "fuzz/monitors/handshake/heads.h"

namespace wsfuzz::handshake {

class Demands {
 public:
  Demands(const OpeningCase& played, OpeningVerdict& verdict)
      : played_(played), verdict_(verdict) {}

  // Reports `clause` unless the demand `is_met`. Returns `is_met`. Unless told
  // otherwise, what was observed is the outcome.
  bool Make(bool is_met, const library::Clause& clause,
            std::string_view expected, std::string_view observed = {},
            bool must_binds = true);
  void Exercised(Id id) { verdict_.exercised.push_back(id); }

  // It must not open before the head's last byte. Returns whether that came.
  bool AwaitsWholeHead(const PeersHead& peers, bool has_opened,
                       const library::Clause& early);
  // It has opened, so each flaw of the head is a finding.
  void AcceptsNoFlaw(const PeersHead& peers);
  // It has not, which is right just if the head has a flaw or a freedom.
  void RefusesWithCause(const PeersHead& peers, bool is_owed,
                        const library::Clause& refusal);
  void ReportsSubprotocol(const http::Head& response);
  // Only a head that `is_asked` for would hold the application's strings.
  void AddsNoLine(bool is_asked = true);

 private:
  library::Finding& Report(const library::Clause& clause,
                           std::string_view expected, std::string_view observed,
                           bool must_binds);

  const OpeningCase& played_;
  OpeningVerdict& verdict_;
};

void JudgeServer(const OpeningCase& played, OpeningVerdict& verdict);
void JudgeClient(const OpeningCase& played, OpeningVerdict& verdict);

}  // namespace wsfuzz::handshake

#endif  // WSFUZZ_FUZZ_MONITORS_HANDSHAKE_DEMANDS_H_
