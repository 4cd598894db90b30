#include "fuzz/harness/handshake/trial.h"

#include <algorithm>

namespace wsfuzz::handshake {
namespace {

// A server may speak other versions, if it says so when it refuses one (4.4).
std::vector<std::string> AdvertisedVersions(const Executor& executor,
                                            const Script& script) {
  const Script asking =
      WithHandshake(script,
                    {{{HandshakeEdit::Kind::kSet,
                       Data(AsBytes("Sec-WebSocket-Version: 99"))}}},
                    /*is_alone=*/true);
  const std::string written =
      executor.Play(asking, {}).opening->After().written;
  const http::Head answer = http::FinalResponse(written);
  if (answer.Status() < 400) return {};
  const std::vector<std::string_view> versions = answer.List(http::kVersion);
  return {versions.begin(), versions.end()};
}

}  // namespace

Trial::Trial(const Executor& executor, Script script) {
  Trace trace = executor.Play(script, script.reads);
  const auto side =
      std::make_shared<Side>(Side{std::move(script), std::move(trace)});
  run = side;
  if (!is_conclusive()) return;
  OpeningCase played =
      OpeningCase::Of(executor.profile(), run->script.settings, opening());
  verdict = JudgeOpening(played);
  side->trace.compression = verdict.compression;
  const bool may_be_over_version =
      std::any_of(verdict.findings.begin(), verdict.findings.end(),
                  [](const library::Finding& of) {
                    return of.symptom == library::Symptom::kAccepted &&
                           (of.id == Id::kH03 || of.id == Id::kH10);
                  });
  if (played.is_exact || played.role != Role::kServer || !may_be_over_version) {
    return;
  }
  played.versions = AdvertisedVersions(executor, run->script);
  verdict = JudgeOpening(played);
}

Script WithHandshake(const Script& script, Handshake handshake, bool is_alone) {
  Script other = is_alone ? Script{script.settings} : script;
  handshake.is_joined &= !is_alone;
  other.settings.handshake = std::move(handshake);
  return other;
}

}  // namespace wsfuzz::handshake
