#include "fuzz/executors/session.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "fuzz/base/setup.h"
#include "fuzz/base/strings.h"
#include "fuzz/base/visit.h"
#include "fuzz/executors/adapter_check.h"
#include "fuzz/executors/heap_probe.h"
#include "fuzz/executors/meter.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void __asan_loadN(const void* data, size_t size);

namespace wsfuzz {
namespace {

// The harness's enumerations are cast to and from the interface's.
static_assert(static_cast<int>(Role::kClient) == WSFUZZ_CLIENT);
static_assert(static_cast<int>(State::kClosed) == WSFUZZ_CLOSED);
static_assert(static_cast<int>(KernelPath::kAvx512) == WSFUZZ_KERNELS_AVX512);
static_assert(static_cast<int>(Event::kFail) == WSFUZZ_EVENT_FAIL);

wsfuzz_config MakeConfig(const Settings& settings, size_t most_received) {
  // More room than the longest frame needs tells nothing, and costs memory.
  constexpr uint64_t kAmpleRoom = 1 << 20;
  const uint64_t room = settings.room.value_or(kAmpleRoom);
  return {.role = static_cast<wsfuzz_role>(settings.role),
          .limit = settings.limit,
          .most_received = most_received,
          .keys = settings.keys_in_use().data()->data(),
          .key_count = settings.keys_in_use().size(),
          .room = room < kAmpleRoom ? static_cast<size_t>(room) : SIZE_MAX,
          .kernels = static_cast<wsfuzz_kernel_path>(settings.kernels)};
}

Bytes WriteHeader(const wsfuzz_header& decoded) {
  Header header{.fin = decoded.fin,
                .opcode = static_cast<Opcode>(decoded.opcode),
                .form = ShortestForm(decoded.length),
                .length = decoded.length};
  if (decoded.masked) header.key = std::to_array(decoded.key);
  Bytes bytes;
  AppendHeader(bytes, header);
  return bytes;
}

}  // namespace

template <typename Function>
void Session::Enter(Moment start, Moment end, Function function) {
  start_ = start;
  end_ = end;
  const uint64_t before = AllocationCount() - own_allocations_;
  {
    const Meter::Scope scope(Meter::Scope::kUnderTest);
    function();
  }
  if (AllocationCount() - own_allocations_ != before && !trace_.allocated) {
    trace_.allocated = start;
  }
  if (unframed_.size() > recorded_) {
    trace_.Add({Event::kSent, end}, ByteView(unframed_).subspan(recorded_));
    recorded_ = unframed_.size();
  }
}

template <typename Function>
void Session::CalledBack(wsfuzz_host* host, Function function) {
  auto& session = *static_cast<Session*>(host);
  const Meter::Scope scope(Meter::Scope::kHarness);
  // This nests, when the function makes a call from a callback.
  const uint64_t endpoints = AllocationCount() - session.own_allocations_;
  function(session);
  session.own_allocations_ = AllocationCount() - endpoints;
}

Session::Session(const InProcessExecutor& executor, const Settings& settings,
                 size_t most_received)
    : endpoint_(executor.table()),
      is_exact_(executor.profile().is_exact),
      is_decoder_(RowOf(settings.target).examiner == Examiner::kDecoder),
      receiver_(is_decoder_ ? *endpoint_.decoder : endpoint_.connection),
      handshake_(settings.handshake
                     ? std::make_unique<OpeningRecorder>(settings)
                     : nullptr),
      config_(MakeConfig(
          settings,
          most_received + (handshake_ ? handshake_->MostReceived() : 0))),
      alignment_(settings.alignment),
      stops_at_end_(!is_decoder_ &&
                    !executor.profile().Has(Capability::kChecksState)),
      checks_arguments_(executor.profile().Has(Capability::kChecksArguments)) {
  lent_.reserve(4);
  report = [](wsfuzz_host* host, const wsfuzz_event* event) {
    CalledBack(host, [&](Session& session) {
      session.Check(event);
      session.Note(*event);
    });
  };
  allocate = [](wsfuzz_host* host, size_t size) {
    void* memory = nullptr;
    CalledBack(host, [&](Session& session) {
      memory = session.lent_.emplace_back(size, 0).data();
    });
    return memory;
  };
  release = [](wsfuzz_host* host, void* memory) {
    CalledBack(host, [&](Session& session) {
      std::erase_if(session.lent_, [&](const ExactBuffer& buffer) {
        return buffer.data() == memory;
      });
    });
  };
  if (handshake_) trace_.opening = handshake_->opening();
  Enter({}, {}, [&] {
    if (!handshake_) {
      self_ = receiver_.open(&config_, this);
    } else if (const auto* options = handshake_->deflate_options()) {
      self_ =
          endpoint_.deflate->open(&config_, handshake_->given(), options, this);
    } else {
      self_ = endpoint_.handshake->open(&config_, handshake_->given(), this);
    }
  });
  if (!self_) ExitOverSetup(Cat(endpoint_.name, "'s `open` returned null"));
}

Session::~Session() {
  const Meter::Scope scope(Meter::Scope::kUnderTest);
  receiver_.destroy(self_);
}

bool Session::ShakeHands(ByteView joined) {
  const BoundHead head = handshake_->BindHead(joined);
  const ByteView received = AsBytes(trace_.opening->received);
  size_t start = 0;
  for (const size_t end : head.read_ends) {
    const size_t frames = end == head.bytes.size() ? received.size() - end : 0;
    const ExactBuffer buffer(received.subspan(start, end - start + frames),
                             alignment_);
    handshake_->BeginRead(std::exchange(start, end), end);
    Enter({std::min<size_t>(frames, 1)}, {frames}, [&] {
      if (!stopped_) receiver_.receive(self_, buffer.data(), buffer.size());
    });
  }
  offset_ = received.size() - head.bytes.size();
  handshake_->EndHead();
  return head.is_complete;
}

void Session::Receive(ByteView wire, Reads reads) {
  for (size_t i = 0; i < reads.count; ++i) {
    const ExactBuffer buffer(wire.subspan(offset_, reads.size), alignment_);
    Enter({offset_ + std::min<size_t>(reads.size, 1)}, {offset_ + reads.size},
          [&] {
            if (!stopped_) {
              receiver_.receive(self_, buffer.data(), buffer.size());
            }
          });
    offset_ += reads.size;
  }
}

void Session::Make(const Call& call) {
  const Moment now{received(), ++calls_};
  Visit(
      call.action, [&](const SendCall& send) { MakeSend(send, now, call); },
      [&](const EndOfTransport& /*end*/) {
        if (!stopped_) Enter(now, now, [&] { endpoint_.end_transport(self_); });
      },
      [&](const Surrounding auto& /*no_input*/) {
        if (const auto* block = std::get_if<Block>(&call.action)) {
          SetRoom(block->room, now);
        }
      });
}

void Session::SetRoom(std::optional<uint64_t> room, Moment now) {
  room_ = room;
  if (!is_blocked()) return;
  trace_.blockages.back().until = now;
  Enter(now, now, [&] { endpoint_.resume_writing(self_); });
}

ByteView Session::Admit(const wsfuzz_event& write) {
  // An adapter from before `resume_writing` has no field `taken`.
  if (!room_ || !endpoint_.resume_writing || !write.taken) {
    return {write.data, write.size};
  }
  const auto size = static_cast<size_t>(std::min<uint64_t>(write.size, *room_));
  *room_ -= size;
  *write.taken = size;
  if (size < write.size && !is_blocked()) trace_.blockages.push_back({end_});
  return {write.data, size};
}

std::string_view Session::WhySpared(const SendCall& call) const {
  if (stopped_ || (stops_at_end_ && has_sent_close_)) {
    return "the library has ended the connection";
  }
  return !IsControl(call.opcode) && has_refused_fragment_ && !checks_arguments_
             ? "the library has refused a fragment"
             : "";
}

void Session::MakeSend(const SendCall& call, Moment now, const Call& made) {
  const ExactBuffer data(call.data, alignment_);
  const wsfuzz_call request{.opcode = static_cast<uint8_t>(call.opcode),
                            .fin = call.fin,
                            .has_code = call.code.has_value(),
                            .code = call.code.value_or(0),
                            .data = data.data(),
                            .size = data.size()};
  bool accepted = false;
  const bool is_data = !IsControl(call.opcode);
  if (stopped_ || (stops_at_end_ && has_sent_close_) || is_shaking_hands()) {
    trace_.steps_after_end.push_back(made.step);
  } else if (WhySpared(call).empty()) {
    const auto send =
        made.is_from_callback ? endpoint_.send_from_callback : endpoint_.send;
    Enter(now, now, [&] { accepted = send(self_, &request); });
    has_refused_fragment_ |=
        !accepted && is_data && !(call.fin && StartsMessage(call.opcode));
  }
  if (!trace_.changed_data && !Equal(data.view(), call.data)) {
    trace_.changed_data = now;
  }
  if (!accepted) trace_.Add({Event::kRefused, now});
}

void Session::Check(const wsfuzz_event* event) const {
  // An exact endpoint's count is the library's own, and for monitors to judge.
  const std::string_view mistake = MistakeInEvent(
      event, is_exact_ ? SIZE_MAX : head_in_read() + end_.offset - offset_,
      is_decoder_);
  if (!mistake.empty()) {
    ExitOverSetup(Cat(endpoint_.name, "'s adapter reported ", mistake, ", at ",
                      Describe(end_)));
  }
  // These may be the library's own doing, so they must leave a reproducer.
  if (event->size > PTRDIFF_MAX || (!event->data && event->size != 0)) {
    std::fputs(
        "wsfuzz: impossible event: the library reported a negative size, or no "
        "data for its size\n",
        stderr);
    std::abort();
  }
#ifdef WSFUZZ_LINKS_ASAN
  // ASan does not see our own reads of the data.
  if (event->size != 0) __asan_loadN(event->data, event->size);
#endif
}

void Session::Note(const wsfuzz_event& event) {
  if (stops_at_end_) {
    stopped_ |=
        event.type == WSFUZZ_EVENT_CLOSE || event.type == WSFUZZ_EVENT_FAIL ||
        (event.type == WSFUZZ_EVENT_STATE && event.state == WSFUZZ_CLOSED);
  }
  Moment at = end_;
  const size_t consumed =
      event.consumed - std::min(event.consumed, head_in_read());
  if (event.consumed != 0 && consumed < end_.offset - offset_) {
    at.offset = offset_ + consumed;
  }
  const ByteView data(event.data, event.size);
  switch (event.type) {
    case WSFUZZ_EVENT_TEXT:
    case WSFUZZ_EVENT_BINARY:
      Add(event, {static_cast<Event>(event.type), at}, data);
      if (on_message_) on_message_();
      return;
    case WSFUZZ_EVENT_PING:
    case WSFUZZ_EVENT_PONG:
      return Add(event, {static_cast<Event>(event.type), at}, data);
    case WSFUZZ_EVENT_CLOSE:
      return Add(event, {Event::kClose, at, event.code}, data);
    case WSFUZZ_EVENT_FAIL:
      return Add(event, {Event::kFail, at, event.code,
                         FindId(event.rule ? event.rule : "")});
    case WSFUZZ_EVENT_SENT:
      if (!handshake_) return NoteSent(at, Admit(event));
      if (const ByteView rest = handshake_->TakeWrite(event.consumed, data);
          !rest.empty()) {
        NoteSent(at, rest);
      }
      return;
    case WSFUZZ_EVENT_OPEN:
      // An adapter may report it for a connection that was open already.
      if (is_shaking_hands()) Add(event, {Event::kOpen}, data);
      return;
    case WSFUZZ_EVENT_STATE:
      return Add(event, {.event = Event::kState,
                         .at = at,
                         .state = static_cast<State>(event.state)});
    case WSFUZZ_EVENT_PAYLOAD:
      return trace_.AddStreamed(at, data);
    case WSFUZZ_EVENT_HEADER:
      return trace_.Add({Event::kHeader, at}, WriteHeader(event.header));
    case WSFUZZ_EVENT_FRAME_END:
      return trace_.Add({Event::kFrameEnd, at});
    case WSFUZZ_EVENT_STALLED:
      if (!trace_.stalled) trace_.stalled = start_;
  }
}

void Session::Add(const wsfuzz_event& event, const Record& record,
                  ByteView data) {
  if (is_shaking_hands()) return handshake_->Note(event.consumed, record, data);
  trace_.Add(record, data);
}

void Session::NoteSent(Moment at, ByteView piece) {
  if (is_exact_) return trace_.Add({Event::kSent, at}, piece);
  Append(unframed_, piece);
  size_t framed = 0;
  for (ByteCursor rest(unframed_);;) {
    const auto [header, payload, is_whole] = TakeFrame(rest);
    if (!is_whole) break;
    const size_t size = header.size() + payload.size();
    trace_.Add({Event::kSent, at}, ByteView(unframed_)
                                       .subspan(framed, size)
                                       .subspan(std::exchange(recorded_, 0)));
    has_sent_close_ |= header.opcode == Opcode::kClose;
    framed += size;
  }
  unframed_.erase(unframed_.begin(),
                  unframed_.begin() + static_cast<ptrdiff_t>(framed));
}

Trace InProcessExecutor::Play(const Script& script,
                              std::span<const Reads> reads) const {
  Session session(*this, script.settings, script.wire.size());
  auto call = script.calls.begin();
  const auto make_due_calls = [&] {
    for (; call != script.calls.end() && call->offset <= session.offset();
         ++call) {
      session.Make(*call);
    }
  };
  size_t joined = 0;
  if (script.settings.handshake) {
    joined = JoinedSize(script, reads);
    if (!session.ShakeHands(ByteView(script.wire).first(joined))) {
      for (const Call& each : script.calls) session.Make(each);
      return session.TakeTrace();
    }
  }
  for (Reads run : reads) {
    if (std::exchange(joined, 0) > 0) --run.count;
    while (run.count > 0) {
      make_due_calls();
      Reads before_call = run;
      if (call != script.calls.end() && run.size > 0) {
        before_call.count = std::clamp<size_t>(
            (call->offset - session.offset()) / run.size, 1, run.count);
      }
      session.Receive(script.wire, before_call);
      run.count -= before_call.count;
    }
  }
  make_due_calls();
  return session.TakeTrace();
}

}  // namespace wsfuzz
