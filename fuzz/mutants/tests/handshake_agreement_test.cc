// The judge of handshakes against its definition in Lean.

#include "fuzz/base/strings.h"
#include "fuzz/executors/call_gate.h"
#include "fuzz/executors/in_process.h"
#include "fuzz/harness/tests/free_endpoint.h"
#include "fuzz/harness/tests/runs_to_make.h"
#include "fuzz/monitors/handshake/judge.h"
#include "fuzz/mutants/tests/agreement.h"
#include "fuzz/mutator/generate.h"
#include "fuzz/mutator/head_values.h"
#include "fuzz/scenario/strands.h"

namespace wsfuzz {
namespace {

std::string HexString(std::string_view bytes) {
  return Cat("\"", Hex(AsBytes(bytes)), "\"");
}
std::string_view Boolean(bool value) { return value ? "true" : "false"; }

template <typename Items, typename Write>
std::string ArrayOf(const Items& items, Write write) {
  std::string json;
  for (const auto& item : items) {
    json += Cat(json.empty() ? "" : ",", write(item));
  }
  return Cat("[", json, "]");
}

std::string JsonOf(const Observation& seen) {
  return Cat(R"({"written":)", HexString(seen.written),
             seen.opened ? Cat(R"(,"opened":)", HexString(*seen.opened)) : "",
             R"(,"ended":)", Boolean(seen.has_ended), R"(,"acted":)",
             Boolean(seen.has_acted), "}");
}

// The line that asks the oracle for its verdict (docs/oracle.md).
std::string JsonOf(const OpeningCase& played) {
  const Application& application = played.application;
  const auto pair = [](const http::Field& field) {
    return Cat("[", HexString(field.name), ",", HexString(field.text), "]");
  };
  return Cat(
      R"({"role":")", Name(played.role), R"(","received":)",
      HexString(played.received), R"(,"before":)", JsonOf(played.before),
      R"(,"after":)", JsonOf(played.after), R"(,"handshake":{"path":)",
      HexString(application.path), R"(,"host":)", HexString(application.host),
      R"(,"origin":)", HexString(application.origin), R"(,"subprotocols":)",
      ArrayOf(application.subprotocols, HexString), R"(,"fields":)",
      ArrayOf(application.fields, pair), R"(},"profile":{"versions":)",
      ArrayOf(played.versions, std::identity()),
      played.head_limit ? Cat(R"(,"head_limit":)", *played.head_limit) : "",
      R"(,"admits":)", Boolean(played.is_admitted),
      R"(,"reports_subprotocol":)", Boolean(played.reports_subprotocol),
      R"(},"deflate":true})");
}

class HandshakeAgreement : public AgreementTest {
 protected:
  // Each of the three tests compares this many handshakes.
  static uint64_t Share() { return (RunsToMake(1500) + 2) / 3; }

  // Compares the library's handshake, and then ever more mutated ones.
  void Compare(const wsfuzz_endpoint& table, const Scenario& scenario) {
    // The definition is written to be read, and is slow on long heads.
    constexpr uint64_t kLongest = 6000;
    if (!scenario.settings.handshake ||
        scenario.settings.handshake->DataSize() > kLongest ||
        ExpandedSize(scenario) > kLongest) {
      return;
    }
    const InProcessExecutor executor(table);
    const Script script = FitToLibrary(executor.profile(), Expand(scenario));
    const Trace trace = executor.Play(script, script.reads);
    OpeningCase played =
        OpeningCase::Of(executor.profile(), script.settings, *trace.opening);
    for (int i = 0; i < 3; ++i, Mutate(played)) {
      ExpectAgreement(JudgeOpening(played).findings, JsonOf(played), script);
    }
  }

  Scenario AnyScenario() {
    const auto generate =
        random_.OneIn(4) ? GenerateCompressed : GenerateWithHandshake;
    return generate(static_cast<Target>(random_.Below(2)), random_);
  }

 private:
  void MutateHead(std::string& head, Role receiver) {
    const size_t place = random_.Below(head.size() + 1);
    const size_t line = head.rfind('\n', place) + 1;
    const size_t size = head.find('\n', line) + 1 - line;
    const std::string_view name = AnyFieldName(receiver, random_);
    switch (random_.Below(7)) {
      case 0:
        head.erase(line, size);
        break;
      case 1:
        head.insert(line, head.substr(line, size));
        break;
      case 2:
        head.insert(place, AnyStrayBytes(random_));
        break;
      case 3:
        head.erase(place, random_.OneIn(2) ? 1 : std::string::npos);
        break;
      case 4:
        head.replace(0, head.find('\r'), AnyStartLine(receiver, random_));
        break;
      default:
        head.insert(line, Cat(name, ": ", AnyValueOf(name, random_), "\r\n"));
    }
  }

  // What was seen `before` stays a part of what was seen `after`.
  void Mutate(OpeningCase& played) {
    Observation& after = played.after;
    const bool is_early = played.before.written == after.written;
    switch (random_.Below(12)) {
      case 0:
        after.opened = after.opened
                           ? std::nullopt
                           : std::optional(Cat(AnySubprotocol(random_)));
        break;
      case 1:
        after.opened = random_.OneIn(2) ? "" : Cat(AnySubprotocol(random_));
        break;
      case 2:
        after.has_ended = !after.has_ended;
        break;
      case 3:
        random_.OneIn(2) ? void(after.has_acted = true)
                         : void(played.before = after);
        break;
      case 4:
        played.head_limit = random_.Pick<uint64_t>({100, 200, 4096});
        break;
      case 5:
        played.versions = {"8"};
        break;
      case 6:
        (random_.OneIn(2) ? played.is_admitted : played.reports_subprotocol) =
            false;
        break;
      default:
        MutateHead(after.written, Peer(played.role));
        played.before.written = is_early ? after.written : "";
    }
    if (played.before.opened != after.opened) played.before.opened.reset();
    played.before.has_ended &= after.has_ended;
    if (!http::Head(played.received).is_complete) played.before = after;
  }
};

TEST_F(HandshakeAgreement, OnTheFreeEndpoint) {
  while (GoesOnTo(Share())) {
    Compare(FreeEndpoint(random_.Next()), AnyScenario());
  }
}

TEST_F(HandshakeAgreement, OnTheMutants) {
  std::vector<LibraryMutant> mutants = LibraryMutants();
  std::erase_if(mutants, std::not_fn(IsOfHandshakeCode));
  for (size_t i = 0; i < mutants.size(); ++i) {
    for (const Scenario& scenario :
         ScenariosNear(mutants[i].witness, Share() / mutants.size() / 4)) {
      if (!HasSurroundings(scenario)) Compare(mutants[i].table, scenario);
    }
    while (GoesOnTo(Share() * (i + 1) / mutants.size())) {
      Compare(mutants[i].table, AnyScenario());
    }
  }
}

TEST_F(HandshakeAgreement, OnThePeers) {
  std::vector<wsfuzz_endpoint> peers = BuiltPeers();
  std::erase_if(peers, [](const wsfuzz_endpoint& of) { return !of.handshake; });
  ASSERT_GE(peers.size(), 2U);
  while (GoesOnTo(Share())) Compare(random_.Pick(peers), AnyScenario());
}

}  // namespace
}  // namespace wsfuzz
