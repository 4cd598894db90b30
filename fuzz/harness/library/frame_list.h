// The start of a script as a list of frames, which can be varied one by one.

#ifndef WSFUZZ_FUZZ_HARNESS_LIBRARY_FRAME_LIST_H_
#define WSFUZZ_FUZZ_HARNESS_LIBRARY_FRAME_LIST_H_

#include <vector>

#include "fuzz/scenario/script.h"
#include "fuzz/trace/profile.h"

namespace wsfuzz::library {

inline constexpr uint16_t kNormalClosure = 1000;

struct ListedFrame {
  Header header;
  Bytes payload;            // Unmasked.
  std::vector<Call> calls;  // Those made before its end.

  // Cuts or pads the payload. A needlessly long form of its length stays so.
  void Resize(size_t size);
  void SetCloseCode(uint16_t code);
};

struct FrameList {
  // The frames that begin within the first `size` bytes and have a whole
  // header.
  FrameList(const Script& script, size_t size);

  // Each frame gets a read of its own, unless `cuts` is set.
  Script ToScript() const;
  ListedFrame& last() { return frames.back(); }
  const ListedFrame& last() const { return frames.back(); }
  // The index of the frame that began the message in progress before the last
  // frame, or that of the last if there is none.
  size_t MessageStart() const;

  // These return whether they changed anything.
  bool DropCalls();
  // Sets another limit, which no message comes near, if the library can have
  // one.
  bool LiftLimit(const Profile& profile);
  // The Pings and Pongs inside messages, but for the last frame.
  bool DropControlsInMessages();
  // In payloads, but for a Close's code.
  bool MakeAscii();

  Settings settings;
  std::vector<ListedFrame> frames;
  // The script whose reads and calls to keep. No frame may then change its
  // size.
  const Script* cuts = nullptr;
};

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_HARNESS_LIBRARY_FRAME_LIST_H_
