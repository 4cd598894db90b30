// The monitors. Each is named after its property's ID and stands in the file of
// its letter. It sees a reference parse and traces, never an endpoint.

#ifndef WSFUZZ_FUZZ_MONITORS_MONITORS_H_
#define WSFUZZ_FUZZ_MONITORS_MONITORS_H_

#include <span>
#include <string_view>
#include <vector>

#include "fuzz/monitors/reference_parse.h"
#include "fuzz/monitors/verdict.h"
#include "fuzz/trace/trace.h"

namespace wsfuzz {

// The same input played another way.
struct Variant {
  std::string_view how;  // Such as "in one read".
  Trace trace;
};

// One connection's or decoder's run.
struct Run {
  const Script& script;
  const ReferenceParse& parse;
  const Trace& trace;
  std::span<const Variant> recuts;
  // With the Pings and Pongs between fragments left out, if there were any.
  const Trace* without_controls = nullptr;
  bool promises_no_heap = false;
};

struct MaskRun {
  const Script& script;
  const Trace& trace;  // One binary message: the masked bytes.
  ByteView masked_again;
};

struct EncoderRun {
  // A header, and what the decoder made of it.
  struct Decoding {
    size_t call = 0;  // Whose length it holds, perhaps in a longer form.
    Header header;
    Trace trace;
  };

  std::span<const Encoding> encodings;
  const Trace& trace;
  std::span<const Decoding> decodings;
};

struct Utf8Run {
  const Script& script;
  const Trace& trace;
  const Trace& unmasking;  // The same text through the pass that unmasks too.
};

// Each runs the monitors that apply to its kind of run.
void JudgeReceiver(const Run& run, Verdict& verdict);
void JudgePair(const Pair& pair, Verdict& verdict);
void JudgeMask(const MaskRun& run, Verdict& verdict);
void JudgeEncoder(const EncoderRun& run, Verdict& verdict);
void JudgeUtf8(const Utf8Run& run, Verdict& verdict);
// For any of the last three, of an endpoint that promises not to use the heap.
void JudgeKernelHeap(const Trace& trace, Verdict& verdict);

namespace monitor {

// The monitor of each receiving rule. The judge's ID says which.
void Rule(const Run& run, Judge& judge);

void S01(const Run& run, Judge& judge);
void S02(const Run& run, Judge& judge);
void S03(const Run& run, Judge& judge);
void S04(const Run& run, Judge& judge);
void S05(const Run& run, Judge& judge);
void S06(const Pair& pair, Judge& judge);

void F01(const Run& run, Judge& judge);
void F02(const Run& run, Judge& judge);
void F05(const Run& run, Judge& judge);
void F06(const Run& run, Judge& judge);
void F11(const Pair& pair, Judge& judge);

void C01(const Run& run, Judge& judge);
void C04(const Run& run, Judge& judge);
void C05(const Run& run, Judge& judge);
void C06(const Run& run, Judge& judge);
void C07(const Run& run, Judge& judge);

void M01(const Run& run, Judge& judge);
void M03(const Run& run, Judge& judge);
void M04(const Run& run, Judge& judge);
void M04OfDecoder(const Run& run, Judge& judge);
void M05(const Run& run, Judge& judge);
void M06(const Run& run, Judge& judge);

void B01(const MaskRun& run, Judge& judge);
void B02(const EncoderRun& run, Judge& judge);
void B02OfDecoder(const Run& run, Judge& judge);
void B03(const Utf8Run& run, Judge& judge);

void X01(const Run& run, Judge& judge);
void X05(const Run& run, Judge& judge);
void X06(const Run& run, Judge& judge);
void X07(const Run& run, Judge& judge);
void X08(const Run& run, Judge& judge);
void X08OfKernel(const Trace& trace, Judge& judge);

}  // namespace monitor
}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_MONITORS_H_
