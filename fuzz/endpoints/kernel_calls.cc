#include "fuzz/endpoints/kernel_calls.h"

#include <algorithm>
#include <utility>

#include "fuzz/endpoints/exact_buffer.h"

namespace wsfuzz {
namespace {

wsfuzz_kernel_path PathOf(const Settings& settings) {
  return static_cast<wsfuzz_kernel_path>(settings.kernels);
}

// Hands `visit` each piece and its offset, while it returns true.
template <typename Visitor>
void ForEachPiece(ByteView bytes, std::span<const Reads> reads,
                  size_t alignment, Visitor visit) {
  size_t offset = 0;
  for (const Reads& run : reads) {
    ExactBuffer piece(run.size, alignment);
    for (size_t i = 0; i < run.count; ++i, offset += run.size) {
      piece.Fill(bytes.subspan(offset, run.size));
      if (!visit(piece, offset)) return;
    }
  }
}

wsfuzz_header ToInterface(const Header& header) {
  wsfuzz_header converted{.length = header.length,
                          .opcode = static_cast<uint8_t>(header.opcode),
                          .fin = header.fin,
                          .masked = header.key.has_value()};
  if (header.key) std::copy_n(header.key->begin(), 4, converted.key);
  return converted;
}

bool CanBeAskedFor(const Header& header) {
  return IsDefined(header.opcode) &&
         (!IsControl(header.opcode) ||
          (header.fin && header.length <= kLongestControlPayload));
}

}  // namespace

Bytes PlayMask(const wsfuzz_kernels& kernels, const Settings& settings,
               ByteView bytes, std::span<const Reads> reads, uint64_t offset) {
  const ExactBuffer key(settings.keys_in_use()[0], settings.alignment);
  Bytes masked;
  masked.reserve(bytes.size());
  ForEachPiece(bytes, reads, settings.alignment,
               [&](ExactBuffer& piece, size_t start) {
                 kernels.mask(PathOf(settings), piece.data(), piece.size(),
                              key.data(), offset + start);
                 Append(masked, piece.view());
                 return true;
               });
  return masked;
}

Trace PlayUtf8(const wsfuzz_kernels& kernels, const Script& script,
               bool masked) {
  const Settings& settings = script.settings;
  std::optional<Key> key;
  if (masked) key = settings.keys_in_use()[0];
  Bytes wire;
  AppendMasked(wire, script.wire, key);

  uint64_t state = 0;
  Bytes text;
  text.reserve(wire.size());
  Record failure{Event::kFail, EndOfText(wire.size()), 1007, Id::kM08};
  bool refused = false;
  ForEachPiece(wire, script.reads, settings.alignment,
               [&](ExactBuffer& piece, size_t start) {
                 const size_t accepted = kernels.validate_utf8(
                     PathOf(settings), &state, piece.data(), piece.size(),
                     key ? key->data() : nullptr, start);
                 refused = accepted != piece.size();
                 if (refused) failure.at = {start + accepted + 1};
                 if (!refused) Append(text, piece.view());
                 return !refused;
               });
  Trace trace;
  if (refused || !kernels.utf8_is_complete(state)) {
    trace.Add(failure);
  } else {
    trace.Add({Event::kText, EndOfText(wire.size())}, text);
  }
  return trace;
}

std::vector<Encoding> EncodingsOf(const Scenario& scenario) {
  std::vector<Encoding> encodings;
  for (const Step& step : scenario.steps) {
    const auto& frame = std::get<WireFrame>(step);
    Encoding encoding{.header = frame.HeaderFor(scenario.settings.role)};
    encoding.header.rsv = 0;
    encoding.header.form = ShortestForm(encoding.header.length);
    if (!CanBeAskedFor(encoding.header)) continue;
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

Trace PlayEncoder(const wsfuzz_encoder& encoder, const Settings& settings,
                  std::span<const Encoding> encodings) {
  constexpr uint8_t kUntouched = 0xa5;
  Trace trace;
  Moment now;
  for (const Encoding& encoding : encodings) {
    ++now.call;
    const Bytes blank(encoding.room, kUntouched);
    const ExactBuffer out(blank, settings.alignment);
    const wsfuzz_header header = ToInterface(encoding.header);
    size_t written = 0;
    if (encoding.payload) {
      const ExactBuffer payload(*encoding.payload, settings.alignment);
      written = encoder.encode_frame(PathOf(settings), &header, payload.data(),
                                     out.data(), out.size());
    } else {
      written = encoder.encode_header(&header, out.data(), out.size());
    }
    if (written > 0) {
      trace.Add({Event::kSent, now}, ByteCursor(out.view()).Take(written));
      continue;
    }
    if (!Equal(out.view(), blank)) trace.Add({Event::kSent, now}, out.view());
    trace.Add({Event::kRefused, now});
  }
  return trace;
}

}  // namespace wsfuzz
