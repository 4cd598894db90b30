#include "fuzz/suite/case_list.h"

#include <algorithm>

namespace wsfuzz::suite {

Scenario& CaseList::AddJoined(std::string_view name, std::optional<Id> breaks,
                              const Frames& frames) {
  std::string full = Cat(breaks ? Name(*breaks) : "valid", "-", name);
  std::replace(full.begin(), full.end(), ' ', '-');
  Scenario scenario{.steps = {frames.begin(), frames.end()}};
  Aim(scenario, ConnectionTarget(role));
  cases.push_back({std::move(full), breaks, std::move(scenario)});
  return cases.back().scenario;
}

Scenario& CaseList::Add(std::string_view name, std::optional<Id> breaks,
                        const Frames& frames) {
  Scenario& scenario = AddJoined(name, breaks, {});
  for (const WireFrame& frame : frames) {
    scenario.steps.insert(scenario.steps.end(), {frame, Read{}});
  }
  return scenario;
}

WireFrame Final(Opcode opcode, std::string_view payload) {
  return {.opcode = opcode, .data = Data(AsBytes(payload))};
}

WireFrame More(Opcode opcode, std::string_view payload) {
  return {.opcode = opcode, .fin = false, .data = Data(AsBytes(payload))};
}

WireFrame Filled(Opcode opcode, uint64_t size) {
  // Its length is prime to a key's, so that a shifted byte shows.
  constexpr std::string_view kPattern = "abcdefg";
  WireFrame frame =
      opcode == Opcode::kClose && size > 0 ? CloseWith(1000) : Final(opcode);
  frame.data.Add(AsBytes(kPattern), size / kPattern.size() + 1);
  frame.data = frame.data.Slice(0, size);
  return frame;
}

WireFrame CloseWith(uint16_t code, std::string_view reason) {
  Bytes body;
  AppendBigEndian(body, code, 2);
  Append(body, AsBytes(reason));
  return Final(Opcode::kClose, AsText(body));
}

}  // namespace wsfuzz::suite
