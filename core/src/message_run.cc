#include "message_run.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "header_rules.h"
#include "kernel_dispatch.h"
#include "mask_ends.h"
#include "utf8_piece.h"
#include "wire.h"

namespace wsfuzz::core {
namespace {

// What is left of the input, and of the room for events.
struct Cursor {
  std::span<uint8_t> input;
  Event* event;
  Event* events_end;
};

// Unmasks a whole message, unless it is a text that is not valid (M-08).
template <Role kRole, Opcode kOpcode, typename Vector>
[[gnu::always_inline]] inline bool AcceptMessage(Kernels kernels, uint8_t* data,
                                                 size_t size, MaskKey key) {
  constexpr bool kIsText = kOpcode == Opcode::kText;
  constexpr bool kIsMasked = kRole == Role::kServer;
  constexpr auto kContent = kIsText ? Content::kAsciiOnly : Content::kAnyBytes;
  if (kIsMasked && UnmaskSmall<Vector, kContent>(data, size, key)) [[likely]] {
    return true;
  }
  if (kIsText) {
    const TextPiece text = {data, kIsMasked ? data : nullptr, size, key};
    return AcceptRun(kernels, text, 0, size);
  }
  if (kIsMasked) MaskBytes(kernels, data, data, size, key);
  return true;
}

// Takes messages of one type. With the role and the first byte as constants,
// the compiler settles most of the header's rules.
template <Role kRole, Opcode kOpcode, typename Vector>
[[gnu::always_inline]] inline void TakeMessages(Kernels kernels,
                                                uint64_t max_length,
                                                Cursor& at) {
  constexpr uint8_t kFirstByte = kFinBit | static_cast<uint8_t>(kOpcode);
  static constexpr Event kWhole = {
      .type = kOpcode == Opcode::kText ? EventType::kText : EventType::kBinary,
      .ends_message = true};  // F-01
  while (at.event != at.events_end && at.input.size() >= kMaxHeaderSize &&
         at.input[0] == kFirstByte) {
    FrameHeader header;
    const HeaderVerdict verdict =
        ParseHeader(kFirstByte, at.input.first(kMaxHeaderSize), kRole,
                    {.max_length = max_length}, header);
    const std::span<uint8_t> rest = at.input.subspan(verdict.size);
    if (verdict.rule != Rule::kNone || header.length > rest.size())
        [[unlikely]] {
      return;
    }
    const auto size = static_cast<size_t>(header.length);
    if (!AcceptMessage<kRole, kOpcode, Vector>(kernels, rest.data(), size,
                                               header.key)) [[unlikely]] {
      return;
    }
    Event& event = *at.event++;
    event = {.consumed = verdict.size + size, .payload = rest.first(size)};
    // Copied as bytes, the narrow fields take one store instead of three.
    std::memcpy(static_cast<void*>(&event), &kWhole, offsetof(Event, consumed));
    at.input = rest.subspan(size);
  }
}

template <Role kRole, typename Vector>
[[gnu::always_inline]] inline Batch ReadRun(Kernels kernels,
                                            uint64_t max_length,
                                            std::span<uint8_t> input,
                                            std::span<Event> events) {
  Cursor at = {input, events.data(), events.data() + events.size()};
  for (;;) {
    TakeMessages<kRole, Opcode::kText, Vector>(kernels, max_length, at);
    const Event* const after_texts = at.event;
    TakeMessages<kRole, Opcode::kBinary, Vector>(kernels, max_length, at);
    if (at.event == after_texts) break;
  }
  return {.count = static_cast<size_t>(at.event - events.data()),
          .consumed = input.size() - at.input.size()};
}

#ifdef WSFUZZ_CORE_X86
[[gnu::target("avx2")]] Batch ReadServerRunAvx2(Kernels kernels,
                                                uint64_t max_length,
                                                std::span<uint8_t> input,
                                                std::span<Event> events) {
  return ReadRun<Role::kServer, Vector32>(kernels, max_length, input, events);
}
#endif

}  // namespace

Batch ReadMessageRun(Role role, Kernels kernels, uint64_t max_length,
                     std::span<uint8_t> input, std::span<Event> events) {
  if (role == Role::kClient) {
    return ReadRun<Role::kClient, Vector16>(kernels, max_length, input, events);
  }
#ifdef WSFUZZ_CORE_X86
  if (kernels.path() != KernelPath::kPortable) {
    return ReadServerRunAvx2(kernels, max_length, input, events);
  }
#endif
  return ReadRun<Role::kServer, Vector16>(kernels, max_length, input, events);
}

}  // namespace wsfuzz::core
