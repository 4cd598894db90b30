// The limit for compressed messages: one call of inflate() for each, with no
// frame to copy, parse or unmask.

#include <zlib.h>

#include <stdexcept>

#include "contender.h"

namespace wsfuzz::bench {
namespace {

class Zlib : public Contender {
 public:
  explicit Zlib(Harness& harness) : harness_(harness) {
    if (inflateInit2(&stream_, -MAX_WBITS) != Z_OK) {
      throw std::runtime_error("zlib cannot start");
    }
  }
  ~Zlib() override { inflateEnd(&stream_); }

  void ReceiveAll() override {
    for (const std::string& payload : harness_.workload().deflated) {
      stream_.next_in =
          reinterpret_cast<uint8_t*>(const_cast<char*>(payload.data()));
      stream_.avail_in = static_cast<uInt>(payload.size());
      stream_.next_out = message_;
      stream_.avail_out = kMessageLimit;
      if (inflate(&stream_, Z_SYNC_FLUSH) != Z_OK) return;
      harness_.Deliver(message_, kMessageLimit - stream_.avail_out);
    }
  }

  void SendAll() override {}

 private:
  Harness& harness_;
  z_stream stream_ = {};
  alignas(64) uint8_t message_[kMessageLimit] = {};
};

}  // namespace

std::unique_ptr<Contender> MakeZlib(Harness& harness) {
  return std::make_unique<Zlib>(harness);
}

}  // namespace wsfuzz::bench
