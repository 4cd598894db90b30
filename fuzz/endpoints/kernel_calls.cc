#include "fuzz/endpoints/kernel_calls.h"

#include <algorithm>
#include <utility>

#include "fuzz/endpoints/exact_buffer.h"
#include "fuzz/endpoints/heap_probe.h"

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

// Notes in `trace` if `call` uses the heap.
template <typename Function>
void Watch(Trace& trace, Moment at, Function call) {
  const uint64_t before = AllocationCount();
  call();
  if (AllocationCount() != before && !trace.allocated) trace.allocated = at;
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

Trace PlayMask(const wsfuzz_kernels& kernels, const Settings& settings,
               ByteView bytes, std::span<const Reads> reads, uint64_t offset) {
  const ExactBuffer key(settings.keys_in_use()[0], settings.alignment);
  Trace trace;
  Bytes masked;
  masked.reserve(bytes.size());
  const auto mask = [&](ExactBuffer& piece, size_t start) {
    Watch(trace, {start}, [&] {
      kernels.mask(PathOf(settings), piece.data(), piece.size(), key.data(),
                   offset + start);
    });
    Append(masked, piece.view());
    return true;
  };
  ForEachPiece(bytes, reads, settings.alignment, mask);
  trace.Add({Event::kBinary, {bytes.size()}}, masked);
  return trace;
}

Trace PlayUtf8(const wsfuzz_kernels& kernels, const Script& script,
               bool masked) {
  const Settings& settings = script.settings;
  std::optional<Key> key;
  if (masked) key = settings.keys_in_use()[0];
  Bytes wire;
  AppendMasked(wire, script.wire, key);

  Trace trace;
  uint64_t state = 0;
  Bytes text;
  text.reserve(wire.size());
  std::optional<Moment> refusal;
  const auto validate = [&](ExactBuffer& piece, size_t start) {
    size_t accepted = 0;
    Watch(trace, {start}, [&] {
      accepted = kernels.validate_utf8(PathOf(settings), &state, piece.data(),
                                       piece.size(),
                                       key ? key->data() : nullptr, start);
    });
    if (accepted != piece.size()) refusal = {start + accepted + 1};
    if (!refusal) Append(text, piece.view());
    return !refusal;
  };
  ForEachPiece(wire, script.reads, settings.alignment, validate);
  const Moment end = EndOfText(wire.size());
  if (refusal || !kernels.utf8_is_complete(state)) {
    trace.Add({Event::kFail, refusal.value_or(end), 1007, Id::kM08});
  } else {
    trace.Add({Event::kText, end}, text);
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
    const ExactBuffer payload(encoding.payload ? *encoding.payload : ByteView(),
                              settings.alignment);
    size_t written = 0;
    Watch(trace, now, [&] {
      written =
          encoding.payload
              ? encoder.encode_frame(PathOf(settings), &header, payload.data(),
                                     out.data(), out.size())
              : encoder.encode_header(&header, out.data(), out.size());
    });
    if (written > 0) {
      // A count beyond the room shows as a byte too many.
      Bytes sent = ToBytes(out.view());
      sent.resize(std::min(written, sent.size() + 1));
      trace.Add({Event::kSent, now}, sent);
      continue;
    }
    if (!Equal(out.view(), blank)) trace.Add({Event::kSent, now}, out.view());
    trace.Add({Event::kRefused, now});
  }
  return trace;
}

}  // namespace wsfuzz
