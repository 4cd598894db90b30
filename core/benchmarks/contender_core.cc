// The core with its assembler, used as in examples/echo.cc.

#include "contender.h"
#include "wsfuzz/core/connection.h"
#include "wsfuzz/core/message_assembler.h"

namespace wsfuzz::bench {
namespace {

class Core : public Contender {
 public:
  Core(Harness& harness, core::Kernels kernels)
      : harness_(harness),
        connection_(core::Connection::Server({kMessageLimit, kernels})) {}

  void ReceiveAll() override {
    for (auto read = harness_.Read(); !read.empty(); read = harness_.Read()) {
      Receive(read, harness_);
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

 private:
  void Receive(std::span<uint8_t> input, Harness& harness) {
    while (!input.empty()) {
      const core::Event event = connection_.Receive(input, reply_);
      input = input.subspan(event.consumed);
      if (event.written != 0) harness.Write(reply_, event.written);
      if (event.type != core::EventType::kText &&
          event.type != core::EventType::kBinary) {
        continue;
      }
      const core::Assembly assembly = assembler_.Add(event);
      if (assembly.status == core::Assembly::Status::kComplete) {
        harness.Deliver(assembly.message.data(), assembly.message.size());
      }
    }
  }

  Harness& harness_;
  core::Connection connection_;
  uint8_t reply_[core::kMaxReplySize] = {};
  alignas(64) uint8_t message_[kMessageLimit] = {};
  core::MessageAssembler assembler_{message_};
};

}  // namespace

std::unique_ptr<Contender> MakeCore(Harness& harness, core::Kernels kernels) {
  return std::make_unique<Core>(harness, kernels);
}

}  // namespace wsfuzz::bench
