// A script with a handshake, played and judged as far as its opening.

#ifndef WSFUZZ_FUZZ_HARNESS_HANDSHAKE_TRIAL_H_
#define WSFUZZ_FUZZ_HARNESS_HANDSHAKE_TRIAL_H_

#include <memory>

#include "fuzz/executors/executor.h"
#include "fuzz/monitors/handshake/judge.h"

namespace wsfuzz::handshake {

struct Trial {
  Trial(const Executor& executor, Script script);

  const Script& script() const { return run->script; }
  const Handshake& handshake() const { return *script().settings.handshake; }
  const Opening& opening() const { return *run->trace.opening; }
  bool is_conclusive() const { return !opening().trace.inconclusive; }

  std::shared_ptr<const Side> run;
  OpeningVerdict verdict;
};

// `script` with another handshake, and with no frame or call if it `is_alone`.
Script WithHandshake(const Script& script, Handshake handshake,
                     bool is_alone = false);

}  // namespace wsfuzz::handshake

#endif  // WSFUZZ_FUZZ_HARNESS_HANDSHAKE_TRIAL_H_
