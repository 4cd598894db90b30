// A plain library into which a test plants the faults of real ones.

#ifndef WSFUZZ_FUZZ_HARNESS_TESTS_FAULTY_LIBRARY_H_
#define WSFUZZ_FUZZ_HARNESS_TESTS_FAULTY_LIBRARY_H_

#include <functional>

#include "fuzz/protocol/frame_codec.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz {

struct ValidFrame {
  Header header;
  ByteView payload;
  bool is_inside_message = false;
  bool was_cut = false;  // It came in several reads.
  size_t index = 0;
};

struct Faults {
  // It takes each frame to a server as masked, and none to a client.
  bool ignores_mask_bit = false;
  bool ignores_rsv1 = false;
  bool ignores_length_form = false;
  bool ignores_close_code = false;
  // It tells of a bad Close as of one with no code, and answers so.
  bool refuses_closes_quietly = false;
  bool reads_on_after_failing = false;  // To the end of that read.
  uint16_t protocol_error = 1002;
  bool limits_control_frames = false;
  bool delays_ping_calls = false;        // Until the next call.
  size_t longest_close_body = SIZE_MAX;  // A call's is cut to that.
  bool garbles_cut_frames = false;
  // It fails with `refusal_code` on the valid frames that this picks.
  std::function<bool(const ValidFrame&)> refuses;
  uint16_t refusal_code = 1002;
  // The key of a client's nth frame. By default each is new.
  std::function<Key(size_t)> key;
  uint32_t traits = 0;
};

// Only the latest result may be used.
wsfuzz_endpoint FaultyLibrary(Faults faults);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_TESTS_FAULTY_LIBRARY_H_
