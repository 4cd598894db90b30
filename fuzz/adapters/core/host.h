// The harness's reports and memory, for the parts of the core's adapter.

#ifndef WSFUZZ_FUZZ_ADAPTERS_CORE_HOST_H_
#define WSFUZZ_FUZZ_ADAPTERS_CORE_HOST_H_

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>

#include "wsfuzz/endpoint.h"

namespace wsfuzz::core {

inline void Report(wsfuzz_host* host, const wsfuzz_event& event) {
  host->report(host, &event);
}

// With ASan, guarding the event would take longer than the core took for it.
__attribute__((no_sanitize("address"))) inline void ReportBytes(
    wsfuzz_host* host, wsfuzz_event_type type, size_t consumed,
    std::span<const uint8_t> bytes, uint16_t code = 0) {
  Report(host, {.type = type,
                .consumed = consumed,
                .data = bytes.data(),
                .size = bytes.size(),
                .code = code});
}

// Exactly `size` bytes of the host's memory.
class Buffer {
 public:
  Buffer(wsfuzz_host* host, size_t size)
      : host_(host),
        bytes_(static_cast<uint8_t*>(host->allocate(host, size)), size) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { host_->release(host_, bytes_.data()); }

  std::span<uint8_t> bytes() const { return bytes_; }

 private:
  wsfuzz_host* host_;
  std::span<uint8_t> bytes_;
};

// `new` and `delete` in the host's memory.
template <typename Adapter, typename... Arguments>
Adapter* NewAdapter(wsfuzz_host* host, const Arguments&... arguments) {
  return new (host->allocate(host, sizeof(Adapter)))
      Adapter(host, arguments...);
}

template <typename Adapter>
void DeleteAdapter(Adapter* adapter) {
  wsfuzz_host* host = adapter->host();
  adapter->~Adapter();
  host->release(host, adapter);
}

}  // namespace wsfuzz::core

#endif  // WSFUZZ_FUZZ_ADAPTERS_CORE_HOST_H_
