// Drives an adapter's kernels and encoder. Their results are traces too, so
// that they are shown and compared as a connection's are.

#include <algorithm>
#include <utility>

#include "fuzz/executors/exact_buffer.h"
#include "fuzz/executors/heap_probe.h"
#include "fuzz/executors/in_process.h"
#include "fuzz/executors/meter.h"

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
  {
    const Meter::Scope scope(Meter::Scope::kUnderTest);
    call();
  }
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

}  // namespace

Trace InProcessExecutor::PlayMask(const Settings& settings, ByteView bytes,
                                  std::span<const Reads> reads,
                                  uint64_t offset) const {
  const ExactBuffer key(settings.keys_in_use()[0], settings.alignment);
  Trace trace;
  Bytes masked;
  masked.reserve(bytes.size());
  const auto mask = [&](ExactBuffer& piece, size_t start) {
    Watch(trace, {start}, [&] {
      table_.kernels->mask(PathOf(settings), piece.data(), piece.size(),
                           key.data(), offset + start);
    });
    Append(masked, piece.view());
    return true;
  };
  ForEachPiece(bytes, reads, settings.alignment, mask);
  trace.Add({Event::kBinary, {bytes.size()}}, masked);
  return trace;
}

Trace InProcessExecutor::PlayUtf8(const Script& script, bool masked) const {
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
      accepted = table_.kernels->validate_utf8(
          PathOf(settings), &state, piece.data(), piece.size(),
          key ? key->data() : nullptr, start);
    });
    if (accepted != piece.size()) refusal = {start + accepted + 1};
    if (!refusal) Append(text, piece.view());
    return !refusal;
  };
  ForEachPiece(wire, script.reads, settings.alignment, validate);
  const Moment end = EndOfText(wire.size());
  if (refusal || !table_.kernels->utf8_is_complete(state)) {
    trace.Add({Event::kFail, refusal.value_or(end), 1007, Id::kM08});
  } else {
    trace.Add({Event::kText, end}, text);
  }
  return trace;
}

Trace InProcessExecutor::PlayEncoder(
    const Settings& settings, std::span<const Encoding> encodings) const {
  const wsfuzz_encoder& encoder = *table_.encoder;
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
