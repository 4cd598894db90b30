// The free endpoint's compression, on zlib, which takes each freedom by chance.

#ifndef WSFUZZ_FUZZ_HARNESS_TESTS_FREE_DEFLATE_H_
#define WSFUZZ_FUZZ_HARNESS_TESTS_FREE_DEFLATE_H_

#include <zlib.h>

#include <optional>

#include "fuzz/base/bytes.h"
#include "fuzz/base/random.h"
#include "fuzz/protocol/deflate_parameters.h"

namespace wsfuzz {

class FreeDeflate {
 public:
  FreeDeflate(deflate::Window own, deflate::Window peers, uint64_t seed);
  FreeDeflate(const FreeDeflate&) = delete;
  FreeDeflate& operator=(const FreeDeflate&) = delete;
  ~FreeDeflate();

  // Appends to `message`, and stops soon after that passes `limit`. Returns
  // false if it refuses the stream.
  bool Inflate(ByteView fragment, bool fin, uint64_t limit, Bytes& message);
  // Returns what may be sent by now of the message's payload.
  Bytes Deflate(ByteView data, bool fin);

 private:
  bool InflateAll(ByteView bytes, uint64_t limit, Bytes& message);
  void StartDeflating(ByteView dictionary);
  void DeflateAll(ByteView data, int flush);

  const deflate::Window own_;
  const deflate::Window peers_;
  Random random_;
  z_stream in_{};
  z_stream out_{};
  bool is_after_final_block_ = false;
  Bytes unsent_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_TESTS_FREE_DEFLATE_H_
