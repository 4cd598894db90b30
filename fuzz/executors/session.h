// Drives an endpoint through its C interface and records its trace.

#ifndef WSFUZZ_FUZZ_EXECUTORS_SESSION_H_
#define WSFUZZ_FUZZ_EXECUTORS_SESSION_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "fuzz/executors/exact_buffer.h"
#include "fuzz/executors/in_process.h"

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

  // Makes these reads of the bytes of `wire` that follow offset().
  void Receive(ByteView wire, Reads reads);
  void Make(const Call& call);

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

  void MakeSend(const SendCall& call, Moment now, size_t step);
  void Check(const wsfuzz_event* event) const;
  void Note(const wsfuzz_event& event);
  // A library writes in any pieces, but a trace reads best frame by frame.
  void NoteSent(Moment at, ByteView piece);

  const wsfuzz_endpoint& endpoint_;
  const bool is_exact_;
  const bool is_decoder_;
  const wsfuzz_receiver& receiver_;
  const wsfuzz_config config_;
  const size_t alignment_;
  // A library that checks no state is left alone once it reports an end, and
  // gets no call once it sends a Close.
  const bool stops_at_end_;
  bool stopped_ = false;
  bool has_sent_close_ = false;
  void* self_ = nullptr;
  std::vector<ExactBuffer> lent_;
  Trace trace_;
  Bytes unframed_;
  size_t offset_ = 0;
  size_t calls_ = 0;
  // The first and the last moment of the read or call under way.
  Moment start_;
  Moment end_;
  uint64_t own_allocations_ = 0;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_SESSION_H_
