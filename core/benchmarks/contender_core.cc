// The core with its assembler, taking events in batches or one to a call.

#include <boost/beast/websocket/detail/prng.hpp>

#include "contender.h"
#include "wsfuzz/core/connection.h"
#include "wsfuzz/core/deflate_connection.h"
#include "wsfuzz/core/handshake.h"
#include "wsfuzz/core/message_assembler.h"
#include "wsfuzz/core/zlib_codec.h"

namespace wsfuzz::bench {
namespace {

class Core : public Contender {
 public:
  Core(Harness& harness, core::Kernels kernels, Calls calls)
      : harness_(harness),
        calls_(calls),
        options_{kMessageLimit, kernels},
        connection_(core::Connection::Server(options_)) {}

  void ReceiveAll() override {
    for (auto read = harness_.Read(); !read.empty(); read = harness_.Read()) {
      if (calls_ == Calls::kBatch) {
        ReceiveInBatches(read, harness_);
      } else {
        ReceiveSingly(read, harness_);
      }
    }
  }

  void SendAll() override {
    const Workload& workload = harness_.workload();
    const auto opcode =
        workload.is_text ? core::Opcode::kText : core::Opcode::kBinary;
    const std::span message(
        reinterpret_cast<const uint8_t*>(workload.message.data()),
        workload.message.size());
    for (size_t i = 0; i < workload.count; ++i) {
      harness_.Wrote(
          connection_.Send(opcode, message, harness_.room()).written);
    }
  }

  void AcceptAll() override {
    for (size_t i = 0; i < harness_.workload().count; ++i) {
      core::ServerHandshake handshake(head_);
      if (handshake.Receive(harness_.Read(), reply_).type !=
          core::HandshakeEvent::Type::kRequest) {
        return;
      }
      harness_.Wrote(handshake.Accept({}, harness_.room()).written);
      if (handshake.Upgrade(options_)) harness_.Opened();
    }
  }

  void ConnectAll() override {
    // The core leaves randomness to its caller, so it pays for Beast's.
    const auto random = boost::beast::websocket::detail::make_prng(true);
    for (size_t i = 0; i < harness_.workload().count; ++i) {
      const uint32_t words[] = {random(), random(), random(), random()};
      core::Nonce nonce;
      std::memcpy(nonce.data(), words, nonce.size());
      core::ClientHandshake handshake(head_);
      harness_.Wrote(
          handshake.SendRequest({kHost, kPath}, nonce, harness_.room())
              .written);
      if (handshake.Receive(harness_.Read()).type !=
          core::HandshakeEvent::Type::kOpen) {
        return;
      }
      if (handshake.Upgrade({}, options_)) harness_.Opened();
    }
  }

 private:
  void ReceiveInBatches(std::span<uint8_t> input, Harness& harness) {
    while (!input.empty()) {
      const core::Batch batch =
          connection_.ReceiveBatch(input, reply_, events_, assembler_.room());
      input = input.subspan(batch.consumed);
      // An event with a reply comes alone.
      if (events_[0].written != 0) harness.Write(reply_, events_[0].written);
      for (const core::Event& event : std::span(events_, batch.count)) {
        Handle(event, harness);
      }
    }
  }

  void ReceiveSingly(std::span<uint8_t> input, Harness& harness) {
    while (!input.empty()) {
      const core::Event event = connection_.Receive(input, reply_);
      input = input.subspan(event.consumed);
      if (event.written != 0) harness.Write(reply_, event.written);
      Handle(event, harness);
    }
  }

  [[gnu::always_inline]] void Handle(const core::Event& event,
                                     Harness& harness) {
    if (event.type != core::EventType::kText &&
        event.type != core::EventType::kBinary) {
      return;
    }
    const core::Assembly assembly = assembler_.Add(event);
    if (assembly.status == core::Assembly::Status::kComplete) {
      harness.Deliver(assembly.message.data(), assembly.message.size());
    }
  }

  Harness& harness_;
  Calls calls_;
  core::Options options_;
  core::Connection connection_;
  uint8_t reply_[core::kMaxReplySize] = {};
  alignas(64) core::Event events_[128];
  alignas(64) uint8_t message_[kMessageLimit] = {};
  core::MessageAssembler assembler_{message_};
  uint8_t head_[8 << 10] = {};
};

// Each piece is inflated straight after the one before, so none is copied.
class InflatingCore : public Contender {
 public:
  InflatingCore(Harness& harness, core::Kernels kernels)
      : harness_(harness),
        connection_(core::Connection::Server({kMessageLimit, kernels}), {},
                    inflater_, deflater_) {}

  void ReceiveAll() override {
    size_t size = 0;
    for (auto read = harness_.Read(); !read.empty(); read = harness_.Read()) {
      while (!read.empty()) {
        const core::Event event = connection_.Receive(
            read, reply_, std::span(message_).subspan(size));
        read = read.subspan(event.consumed);
        size += event.payload.size();
        if (!event.ends_message) continue;
        harness_.Deliver(message_, size);
        size = 0;
      }
    }
  }

  void SendAll() override {}

 private:
  alignas(64) uint8_t message_[kMessageLimit] = {};
  uint8_t memory_[core::ZlibInflater::kMemorySize] = {};
  Harness& harness_;
  core::ZlibInflater inflater_{memory_};
  core::ZlibDeflater deflater_{{}};
  core::DeflateConnection connection_;
  uint8_t reply_[core::kMaxReplySize] = {};
};

}  // namespace

std::unique_ptr<Contender> MakeCore(Harness& harness, core::Kernels kernels,
                                    Calls calls) {
  if (harness.workload().is_compressed()) {
    return std::make_unique<InflatingCore>(harness, kernels);
  }
  return std::make_unique<Core>(harness, kernels, calls);
}

}  // namespace wsfuzz::bench
