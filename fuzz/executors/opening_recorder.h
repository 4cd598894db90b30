// The part of a session's events and bytes that belongs to the handshake.

#ifndef WSFUZZ_FUZZ_EXECUTORS_OPENING_RECORDER_H_
#define WSFUZZ_FUZZ_EXECUTORS_OPENING_RECORDER_H_

#include <memory>
#include <vector>

#include "fuzz/trace/opening.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz {

class OpeningRecorder {
 public:
  explicit OpeningRecorder(const Settings& settings);
  OpeningRecorder(const OpeningRecorder&) = delete;
  OpeningRecorder& operator=(const OpeningRecorder&) = delete;

  const wsfuzz_opening* given() const { return &given_; }
  // Null unless the application turns compression on.
  const wsfuzz_deflate_options* deflate_options() const {
    return settings_.handshake->deflate ? &deflate_options_ : nullptr;
  }
  // For sizing the core's buffers. No head that it is sent is longer.
  size_t MostReceived() const;
  std::shared_ptr<const Opening> opening() const { return opening_; }
  bool is_open() const { return is_open_; }

  // Makes the peer's head. A client must have written its request by now.
  BoundHead BindHead(ByteView joined);
  // The read under way holds the head's bytes from `start` to `end`.
  void BeginRead(size_t start, size_t end);
  void EndHead();
  size_t head_in_read() const { return read_end_ - read_start_; }

  // Takes what belongs to the handshake of a write, and returns the rest.
  ByteView TakeWrite(size_t consumed, ByteView bytes);
  // For an event before the opening, or the opening itself.
  void Note(size_t consumed, Record record, ByteView data);

 private:
  const Settings& settings_;
  std::shared_ptr<Opening> opening_;
  std::vector<wsfuzz_string> subprotocols_;
  std::vector<wsfuzz_field> fields_;
  wsfuzz_opening given_{};
  wsfuzz_deflate_options deflate_options_{};
  bool is_complete_ = false;
  bool is_open_ = false;
  bool has_written_head_ = false;
  size_t read_start_ = 0;
  size_t read_end_ = 0;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_OPENING_RECORDER_H_
