#include "fuzz/executors/adapter_check.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>

#include "fuzz/base/sanitizers.h"
#include "fuzz/base/strings.h"
#include "fuzz/protocol/catalogue.h"

namespace wsfuzz {
namespace {

// C may leave any number in an enumeration, which C++ may not load as one.
template <typename Enum>
unsigned ValueOf(const Enum& field) {
  static_assert(sizeof field == sizeof(unsigned));
  unsigned value = 0;
  std::memcpy(&value, &field, sizeof value);
  return value;
}

std::string_view MissingEntry(const wsfuzz_endpoint& endpoint) {
  const wsfuzz_receiver* decoder = endpoint.decoder;
  const wsfuzz_encoder* encoder = endpoint.encoder;
  const wsfuzz_kernels* kernels = endpoint.kernels;
  const std::pair<std::string_view, bool> entries[] = {
      {"name", endpoint.name != nullptr},
      {"connection.open", endpoint.connection.open != nullptr},
      {"connection.receive", endpoint.connection.receive != nullptr},
      {"connection.destroy", endpoint.connection.destroy != nullptr},
      {"send", endpoint.send || !TakesCalls(endpoint)},
      {"end_transport",
       endpoint.end_transport || !Declares(endpoint, WSFUZZ_TRAIT_EXACT)},
      {"handshake->open", !endpoint.handshake || endpoint.handshake->open},
      {"deflate->open", !endpoint.deflate || endpoint.deflate->open},
      {"handshake", !endpoint.deflate || endpoint.handshake},
      {"decoder->open", !decoder || decoder->open},
      {"decoder->receive", !decoder || decoder->receive},
      {"decoder->destroy", !decoder || decoder->destroy},
      {"encoder->encode_header", !encoder || encoder->encode_header},
      {"encoder->encode_frame", !encoder || encoder->encode_frame},
      {"kernels->mask", !kernels || kernels->mask},
      {"kernels->validate_utf8", !kernels || kernels->validate_utf8},
      {"kernels->utf8_is_complete", !kernels || kernels->utf8_is_complete}};
  for (const auto& [name, is_there] : entries) {
    if (!is_there) return name;
  }
  return "";
}

std::string_view Contradiction(const wsfuzz_endpoint& endpoint) {
  const auto both = [&](wsfuzz_trait a, wsfuzz_trait b) {
    return Declares(endpoint, a) && Declares(endpoint, b);
  };
  const bool has_range = endpoint.least_limit != 0 || endpoint.most_limit != 0;
  if (endpoint.traits >= 2U * WSFUZZ_TRAIT_LIMIT_EXCLUSIVE) {
    return "an unknown trait";
  }
  if (Declares(endpoint, WSFUZZ_TRAIT_EXACT) &&
      (has_range || endpoint.traits >= 2U * WSFUZZ_TRAIT_NO_HEAP)) {
    return "EXACT with a range of limits or a trait other than NO_HEAP";
  }
  if (both(WSFUZZ_TRAIT_NO_SERVER, WSFUZZ_TRAIT_NO_CLIENT)) {
    return "neither a server nor a client";
  }
  if (both(WSFUZZ_TRAIT_HIDES_PINGS, WSFUZZ_TRAIT_APP_ANSWERS_PINGS) ||
      both(WSFUZZ_TRAIT_HIDES_CLOSE, WSFUZZ_TRAIT_APP_ANSWERS_CLOSE)) {
    return "that the application answers a frame that is hidden from it";
  }
  if (has_range && Declares(endpoint, WSFUZZ_TRAIT_NO_LIMIT)) {
    return "NO_LIMIT with a range of limits";
  }
  if (endpoint.traits >= WSFUZZ_TRAIT_LIMIT_PER_FRAME &&
      Declares(endpoint, WSFUZZ_TRAIT_NO_LIMIT)) {
    return "NO_LIMIT with a way of counting against the limit";
  }
  if (endpoint.most_limit != 0 && endpoint.most_limit < endpoint.least_limit) {
    return "a most_limit below its least_limit";
  }
  return "";
}

}  // namespace

// Instrumentation shows in the runtime functions that it calls. Loading would
// not tell: the other engine's adapter may load, and then give no coverage.
std::string MistakeInBuild(std::string_view contents) {
  const auto names = [&](std::string_view symbol) {
    return contents.find(symbol) != std::string_view::npos;
  };
#ifdef WSFUZZ_ENGINE_AFL
  const bool is_for_afl =
      names("__sanitizer_cov_trace_pc_guard_init") || names("__afl_area_ptr");
  if (WSFUZZ_ENGINE_AFL ? names("__sanitizer_cov_8bit_counters_init")
                        : is_for_afl) {
    return WSFUZZ_ENGINE_AFL ? "was built for libFuzzer, but this is AFL++"
                             : "was built for AFL++, but this is libFuzzer";
  }
#endif
  if (names("libasan.so")) {
    return "was built with GCC's AddressSanitizer, but needs clang's";
  }
  if (names("__asan_init") && !WSFUZZ_HAS_ASAN) {
    return "was built with AddressSanitizer, but this program was not";
  }
  if (names("__msan_init") != __has_feature(memory_sanitizer)) {
    return "and this program must both have MemorySanitizer, or neither";
  }
  return "";
}

std::string CopyTable(const wsfuzz_endpoint* given, wsfuzz_endpoint& table) {
  constexpr size_t kFirstReleaseSize =
      offsetof(wsfuzz_endpoint, most_limit) + sizeof table.most_limit;
  if (!given) return "returns null from wsfuzz_get_endpoint";
  if (given->version != WSFUZZ_ENDPOINT_VERSION) {
    return Cat("is for version ", given->version,
               " of the endpoint interface, but this is version ",
               WSFUZZ_ENDPOINT_VERSION);
  }
  if (given->size < kFirstReleaseSize) {
    return Cat("gives its table's size as ", given->size, ", not ",
               sizeof table, ": build it with this wsfuzz/endpoint.h");
  }
  table = {};
  std::memcpy(&table, given, std::min<size_t>(given->size, sizeof table));
  if (const std::string_view entry = MissingEntry(table); !entry.empty()) {
    return Cat("lacks the entry `", entry, "`");
  }
  const std::string_view contradiction = Contradiction(table);
  return contradiction.empty() ? "" : Cat("declares ", contradiction);
}

std::string_view MistakeInEvent(const wsfuzz_event* event, size_t most_consumed,
                                bool is_of_decoder) {
  if (!event) return "a null event";
  const unsigned type = ValueOf(event->type);
  if (type > WSFUZZ_EVENT_OPEN) return "an event of an unknown type";
  if (event->consumed > most_consumed) {
    return "more bytes consumed than the read holds";
  }
  switch (type) {
    case WSFUZZ_EVENT_STATE:
      return ValueOf(event->state) > WSFUZZ_CLOSED ? "an unknown state" : "";
    case WSFUZZ_EVENT_FAIL:
      return event->rule && *event->rule && !FindId(event->rule)
                 ? "a rule that is no property's ID"
                 : "";
    case WSFUZZ_EVENT_HEADER:
      if (event->header.opcode > 15) return "an opcode above 15";
      [[fallthrough]];
    case WSFUZZ_EVENT_FRAME_END:
      return is_of_decoder ? "" : "a decoder's event from a connection";
    default:
      return "";
  }
}

}  // namespace wsfuzz
