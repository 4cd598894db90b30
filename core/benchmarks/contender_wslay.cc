// wslay's event layer, which is the one that validates and assembles messages.

#include <wslay/wslay.h>

#include <new>

#include "contender.h"

namespace wsfuzz::bench {
namespace {

ssize_t OnRead(wslay_event_context_ptr context, uint8_t* buffer, size_t room,
               int /*flags*/, void* harness) {
  const size_t size = static_cast<Harness*>(harness)->ReadInto(buffer, room);
  if (size != 0) return static_cast<ssize_t>(size);
  wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
  return -1;
}

ssize_t OnWrite(wslay_event_context_ptr /*context*/, const uint8_t* data,
                size_t size, int /*flags*/, void* harness) {
  static_cast<Harness*>(harness)->Write(data, size);
  return static_cast<ssize_t>(size);
}

void OnMessage(wslay_event_context_ptr /*context*/,
               const wslay_event_on_msg_recv_arg* message, void* harness) {
  static_cast<Harness*>(harness)->Deliver(message->msg, message->msg_length);
}

class Wslay : public Contender {
 public:
  explicit Wslay(Harness& harness)
      : harness_(harness), workload_(harness.workload()) {
    const wslay_event_callbacks callbacks = {.recv_callback = OnRead,
                                             .send_callback = OnWrite,
                                             .on_msg_recv_callback = OnMessage};
    if (wslay_event_context_server_init(&context_, &callbacks, &harness) != 0) {
      throw std::bad_alloc();
    }
    wslay_event_config_set_max_recv_msg_length(context_, kMessageLimit);
  }
  Wslay(const Wslay&) = delete;
  Wslay& operator=(const Wslay&) = delete;
  ~Wslay() override { wslay_event_context_free(context_); }

  void ReceiveAll() override {
    while (harness_.has_input() && wslay_event_want_read(context_) != 0) {
      if (wslay_event_recv(context_) != 0) return;
    }
  }

  void SendAll() override {
    const wslay_event_msg message = {
        static_cast<uint8_t>(workload_.is_text ? WSLAY_TEXT_FRAME
                                               : WSLAY_BINARY_FRAME),
        reinterpret_cast<const uint8_t*>(workload_.message.data()),
        workload_.message.size()};
    for (size_t i = 0; i < workload_.count; ++i) {
      wslay_event_queue_msg(context_, &message);
      wslay_event_send(context_);
    }
  }

 private:
  Harness& harness_;
  const Workload& workload_;
  wslay_event_context_ptr context_ = nullptr;
};

}  // namespace

std::unique_ptr<Contender> MakeWslay(Harness& harness) {
  return std::make_unique<Wslay>(harness);
}

}  // namespace wsfuzz::bench
