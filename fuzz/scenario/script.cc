#include "fuzz/scenario/script.h"

#include <algorithm>

namespace wsfuzz {

Bytes Call::Payload() const {
  Bytes payload;
  if (code) AppendBigEndian(payload, *code, 2);
  Append(payload, data);
  return payload;
}

Call MakeCall(const Send& send, size_t offset, size_t step) {
  return {.offset = offset,
          .step = step,
          .opcode = send.opcode,
          .fin = send.fin,
          .code = send.code,
          .data = send.data.Expand()};
}

size_t AddReads(const Read& read, size_t available, std::vector<Reads>& reads) {
  const auto size = static_cast<size_t>(
      std::min<uint64_t>(read.size.value_or(available), available));
  if (size == 0) {
    reads.push_back({.size = 0});
    return 0;
  }
  const auto whole =
      static_cast<size_t>(std::min<uint64_t>(read.count, available / size));
  reads.push_back({size, whole});
  const size_t rest = available - size * whole;
  if (whole == read.count || rest == 0) return size * whole;
  reads.push_back({.size = rest});
  return available;
}

Script Expand(const Scenario& scenario) {
  Script script{.settings = scenario.settings};
  script.wire.reserve(static_cast<size_t>(ExpandedSize(scenario)));
  size_t offset = 0;
  Bytes payload;
  for (size_t i = 0; i < scenario.steps.size(); ++i) {
    const Step& step = scenario.steps[i];
    if (const auto* bytes = std::get_if<WireBytes>(&step)) {
      bytes->data.ExpandInto(script.wire);
    } else if (const auto* frame = std::get_if<WireFrame>(&step)) {
      const Header header = frame->HeaderFor(scenario.settings.role);
      AppendHeader(script.wire, header);
      payload.clear();
      frame->data.ExpandInto(payload);
      AppendMasked(script.wire, payload, header.key);
    } else if (const auto* read = std::get_if<Read>(&step)) {
      offset += AddReads(*read, script.wire.size() - offset, script.reads);
    } else if (const auto* send = std::get_if<Send>(&step)) {
      script.calls.push_back(MakeCall(*send, offset, i));
    } else if (std::holds_alternative<EndOfTransport>(step)) {
      script.calls.push_back(
          {.offset = offset, .ends_transport = true, .step = i});
    }
  }
  if (offset < script.wire.size()) {
    script.reads.push_back({.size = script.wire.size() - offset});
  }
  return script;
}

}  // namespace wsfuzz
