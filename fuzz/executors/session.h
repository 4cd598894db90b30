// Drives an endpoint through its C interface and records its trace.

#ifndef WSFUZZ_FUZZ_EXECUTORS_SESSION_H_
#define WSFUZZ_FUZZ_EXECUTORS_SESSION_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "fuzz/executors/exact_buffer.h"
#include "fuzz/executors/in_process.h"
#include "fuzz/executors/opening_recorder.h"

namespace wsfuzz {

// One open connection, or for the decoder's target one decoder. The arguments
// must outlive it.
class Session : private wsfuzz_host {
 public:
  Session(const InProcessExecutor& executor, const Settings& settings,
          size_t most_received);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // Plays the peer's head, with these first bytes of the wire in its last read.
  // Returns whether the head is complete, without which no frame can follow.
  bool ShakeHands(ByteView joined);
  // Makes these reads of the bytes of `wire` that follow offset().
  void Receive(ByteView wire, Reads reads);
  void Make(const Call& call);

  // Has `callback` run inside each report of a message. It may Make() a call
  // that `is_from_callback`.
  void CallBackOnMessages(std::function<void()> callback) {
    on_message_ = std::move(callback);
  }
  // Why Make() would keep this call from the library. Empty if it would not.
  std::string_view WhySpared(const SendCall& call) const;
  bool is_blocked() const {
    return !trace_.blockages.empty() && !trace_.blockages.back().until;
  }

  // How many bytes have been received, with those of a read under way.
  size_t received() const { return end_.offset; }
  size_t offset() const { return offset_; }
  const Trace& trace() const { return trace_; }
  Trace TakeTrace() { return std::move(trace_); }

 private:
  // Runs endpoint code with the heap watched.
  template <typename Function>
  void Enter(Moment start, Moment end, Function function);
  // Runs our own code when the endpoint calls back, with the heap unwatched.
  template <typename Function>
  static void CalledBack(wsfuzz_host* host, Function function);

  void MakeSend(const SendCall& call, Moment now, const Call& made);
  void SetRoom(std::optional<uint64_t> room, Moment now);
  // The part of a write that the transport takes.
  ByteView Admit(const wsfuzz_event& write);
  void Check(const wsfuzz_event* event) const;
  void Note(const wsfuzz_event& event);
  void Add(const wsfuzz_event& event, const Record& record, ByteView data = {});
  size_t head_in_read() const {
    return handshake_ ? handshake_->head_in_read() : 0;
  }
  bool is_shaking_hands() const { return handshake_ && !handshake_->is_open(); }
  // A library writes in any pieces, but a trace reads best frame by frame.
  void NoteSent(Moment at, ByteView piece);

  const wsfuzz_endpoint& endpoint_;
  const bool is_exact_;
  const bool is_decoder_;
  const wsfuzz_receiver& receiver_;
  const std::unique_ptr<OpeningRecorder> handshake_;  // Null if there is none.
  const wsfuzz_config config_;
  const size_t alignment_;
  // A library that checks no state is left alone once it reports an end, and
  // gets no call once it sends a Close.
  const bool stops_at_end_;
  bool stopped_ = false;
  bool has_sent_close_ = false;
  // One that checks no arguments gets no data once it has refused a fragment,
  // since the calls that were to follow are then invalid.
  const bool checks_arguments_;
  bool has_refused_fragment_ = false;
  void* self_ = nullptr;
  std::vector<ExactBuffer> lent_;
  Trace trace_;
  // The start of an unfinished frame, and how much of it the trace has.
  Bytes unframed_;
  size_t recorded_ = 0;
  std::optional<uint64_t> room_;  // What the transport still takes.
  std::function<void()> on_message_;
  size_t offset_ = 0;
  size_t calls_ = 0;
  // The first and the last moment of the read or call under way.
  Moment start_;
  Moment end_;
  uint64_t own_allocations_ = 0;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_SESSION_H_
