#include "tools/command/sockets/autobahn.h"

#include "fuzz/scenario/script.h"

namespace wsfuzz::sockets {
namespace {

bool AsksFor(std::string_view resource, std::string_view path) {
  return resource.substr(0, resource.find('?')).ends_with(path);
}

}  // namespace

std::optional<Bytes> AutobahnAnswer(std::string_view resource, size_t cases) {
  Scenario answer{.settings = {Target::kClient, Role::kClient}};
  const auto say = [&](Opcode opcode, std::string_view payload) {
    answer.steps.emplace_back(
        WireFrame{.opcode = opcode, .data = Data(AsBytes(payload))});
  };
  if (AsksFor(resource, "/getCaseCount")) {
    say(Opcode::kText, Cat(cases));
  } else if (AsksFor(resource, "/getCaseInfo")) {
    say(Opcode::kText, R"({"id": "1.1.1", "description": "wsfuzz"})");
  } else if (AsksFor(resource, "/getCaseStatus")) {
    // A connection has no verdict of its own: a finding takes several.
    say(Opcode::kText, R"({"behavior": "INFORMATIONAL"})");
  } else if (!IsAutobahnsLast(resource)) {
    return std::nullopt;
  }
  say(Opcode::kClose, "\x03\xe8");
  return Expand(answer).wire;
}

bool IsAutobahnsLast(std::string_view resource) {
  return AsksFor(resource, "/updateReports");
}

}  // namespace wsfuzz::sockets
