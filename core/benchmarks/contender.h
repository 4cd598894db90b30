// What is measured: one open server connection of some library, or its
// opening handshake.

#ifndef WSFUZZ_CORE_BENCHMARKS_CONTENDER_H_
#define WSFUZZ_CORE_BENCHMARKS_CONTENDER_H_

#include <memory>

#include "harness.h"
#include "wsfuzz/core/kernels.h"

namespace wsfuzz::bench {

class Contender {
 public:
  virtual ~Contender() = default;

  // Reads the whole wire, and delivers each message whole and validated.
  virtual void ReceiveAll() = 0;
  // Sends each message of the workload as one frame.
  virtual void SendAll() = 0;
  // One handshake after another, as a server and as a client, if it has them.
  virtual void AcceptAll() {}
  virtual void ConnectAll() {}
};

// Whether the core receives with ReceiveBatch() or with Receive().
enum class Calls : bool { kBatch, kSingle };

// `harness` must outlive the contender.
std::unique_ptr<Contender> MakeCore(Harness& harness, core::Kernels kernels,
                                    Calls calls);
std::unique_ptr<Contender> MakeBeast(Harness& harness);
std::unique_ptr<Contender> MakeWslay(Harness& harness);
std::unique_ptr<Contender> MakeWebsocketpp(Harness& harness);
// No library, but the limit for one that unmasks. It only receives, and
// delivers nothing.
std::unique_ptr<Contender> MakeXor(Harness& harness);
// Likewise the limit for one that inflates with zlib. It is handed each
// message's payload, and validates nothing.
std::unique_ptr<Contender> MakeZlib(Harness& harness);

}  // namespace wsfuzz::bench

#endif  // WSFUZZ_CORE_BENCHMARKS_CONTENDER_H_
