#include "fuzz/scenario/script.h"

#include <algorithm>
#include <utility>

#include "fuzz/base/visit.h"

namespace wsfuzz {

Bytes SendCall::Payload() const {
  Bytes payload;
  if (code) AppendBigEndian(payload, *code, 2);
  Append(payload, data);
  return payload;
}

SendCall Expand(const Send& send) {
  return {send.opcode, send.fin, send.code, send.data.Expand()};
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
    Visit(
        scenario.steps[i],
        [&](const WireBytes& bytes) { bytes.data.ExpandInto(script.wire); },
        [&](const WireFrame& frame) {
          const Header header = frame.HeaderFor(scenario.settings.role);
          AppendHeader(script.wire, header);
          payload.clear();
          frame.data.ExpandInto(payload);
          AppendMasked(script.wire, payload, header.key);
        },
        [&](const Read& read) {
          offset += AddReads(read, script.wire.size() - offset, script.reads);
        },
        [&](const Send& send) {
          script.calls.push_back({offset, i, Expand(send)});
        },
        [&](const TransportEvent auto& event) {
          script.calls.push_back({offset, i, event});
        },
        [](const Pass& /*of_a_pair*/) {});
  }
  if (offset < script.wire.size()) {
    script.reads.push_back({.size = script.wire.size() - offset});
  }
  return script;
}

void CutShort(Script& script, size_t size) {
  script.wire.resize(size);
  std::erase_if(script.calls, [&](const Call& of) { return of.offset > size; });
  for (const Reads& reads : std::exchange(script.reads, {})) {
    if (size > 0) {
      size -= AddReads({reads.size, reads.count}, size, script.reads);
    }
  }
}

size_t JoinedSize(const Script& script, std::span<const Reads> reads) {
  const bool starts_with_call =
      !script.calls.empty() && script.calls[0].offset == 0;
  return script.settings.handshake->is_joined && !reads.empty() &&
                 !starts_with_call
             ? reads[0].size
             : 0;
}

std::vector<Encoding> EncodingsOf(const Scenario& scenario) {
  std::vector<Encoding> encodings;
  for (const Step& step : scenario.steps) {
    const auto& frame = std::get<WireFrame>(step);
    Encoding encoding{.header = frame.HeaderFor(scenario.settings.role)};
    encoding.header.rsv = 0;
    encoding.header.form = ShortestForm(encoding.header.length);
    const Header& header = encoding.header;
    const bool is_bad_control =
        IsControl(header.opcode) &&
        (!header.fin || header.length > kLongestControlPayload);
    if (!IsDefined(header.opcode) || is_bad_control) continue;
    encoding.room = encoding.header.size();
    if (!frame.length) {
      encoding.payload = frame.data.Expand();
      encoding.room += encoding.payload->size();
    }
    if (const auto room = scenario.settings.room;
        room && *room < encoding.room) {
      encodings.push_back(encoding);
      encodings.back().room = static_cast<size_t>(*room);
    }
    encodings.push_back(std::move(encoding));
  }
  return encodings;
}

}  // namespace wsfuzz
