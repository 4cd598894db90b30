#include <algorithm>
#include <utility>

#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/engine_tokens.h"

namespace wsfuzz {
namespace {

using engine_form::kMarker;
using engine_form::Tag;

uint64_t TakeNumber(ByteCursor& body) {
  switch (const uint8_t first = body.Byte()) {
    case engine_form::kTwoByteNumber:
      return body.BigEndian(2);
    case engine_form::kFourByteNumber:
      return body.BigEndian(4);
    case engine_form::kEightByteNumber:
      return body.BigEndian(8);
    default:
      return first;
  }
}

template <typename Enum>
Enum TakeChoice(ByteCursor& body, size_t choices) {
  return static_cast<Enum>(body.Byte() % choices);
}

Key TakeKey(ByteCursor& body) {
  return {body.Byte(), body.Byte(), body.Byte(), body.Byte()};
}

Read TakeRead(ByteCursor& body) {
  return body.empty() ? Read{} : Read{.size = TakeNumber(body)};
}

WireFrame TakeFrame(ByteCursor& body) {
  const Header header = ParseHeader(body.Take(1));
  return {.opcode = header.opcode, .fin = header.fin, .rsv = header.rsv};
}

Send TakeSend(ByteCursor& body) {
  const uint8_t bits = body.Byte();
  Send send;
  if ((bits & engine_form::kSendByClient) != 0) send.side = Role::kClient;
  send.opcode = kDefinedOpcodes[(bits & engine_form::kSendOpcodeBits) %
                                kDefinedOpcodes.size()];
  send.fin = IsControl(send.opcode) || (bits & engine_form::kSendMore) == 0;
  if (send.opcode == Opcode::kClose && !body.empty()) {
    send.code = static_cast<uint16_t>(body.BigEndian(2));
  }
  return send;
}

class Decoder {
 public:
  // Most inputs then need no vector to grow.
  Decoder() {
    scenario_.steps.reserve(16);
    run_.reserve(128);
  }

  void Token(Tag tag, ByteCursor body) {
    if (tag <= Tag::kPass) {
      EndRun();
      scenario_.steps.push_back(TakeStep(tag, body));
      BeginRun(body);
    } else if (tag > Tag::kForm) {
      Set(tag, body);
    } else if (!scenario_.steps.empty()) {
      Modify(scenario_.steps.back(), tag, body);
    }
  }

  Scenario Finish() {
    EndRun();
    return std::move(scenario_);
  }

 private:
  static Step TakeStep(Tag tag, ByteCursor& body) {
    switch (tag) {
      case Tag::kFrame:
        return TakeFrame(body);
      case Tag::kRead:
        return TakeRead(body);
      case Tag::kSend:
        return TakeSend(body);
      case Tag::kEndOfTransport:
        return EndOfTransport{};
      case Tag::kPass:
        return Pass{TakeChoice<Role>(body, kRoleNames.size()), TakeRead(body)};
      default:
        return WireBytes{};
    }
  }

  void Modify(Step& step, Tag tag, ByteCursor& body) {
    if (tag == Tag::kRun) {
      EndRun();
      BeginRun(body);
    } else if (tag == Tag::kTimes) {
      run_count_ = TakeNumber(body);
      auto* pass = std::get_if<Pass>(&step);
      Read* read = pass ? &pass->read : std::get_if<Read>(&step);
      if (read && read->size) read->count = std::max<uint64_t>(run_count_, 1);
    } else if (auto* frame = std::get_if<WireFrame>(&step)) {
      if (tag == Tag::kKey) {
        frame->unmasked = body.empty();
        frame->key = body.empty() ? std::optional<Key>() : TakeKey(body);
      } else if (tag == Tag::kLength) {
        frame->length = TakeNumber(body);
      } else {
        frame->form = TakeChoice<LengthForm>(body, 3);
      }
    }
  }

  void Set(Tag tag, ByteCursor& body) {
    Settings& settings = scenario_.settings;
    switch (tag) {
      case Tag::kTarget:
        settings.target = TakeChoice<Target>(body, kTargetNames.size());
        break;
      case Tag::kRole:
        settings.role = TakeChoice<Role>(body, kRoleNames.size());
        break;
      case Tag::kLimit:
        settings.limit = TakeNumber(body);
        break;
      case Tag::kKeys:
        while (!body.empty()) settings.keys.push_back(TakeKey(body));
        break;
      case Tag::kRoom:
        settings.room = TakeNumber(body);
        break;
      case Tag::kAlignment:
        settings.alignment = TakeChoice<uint8_t>(body, kAlignments);
        break;
      case Tag::kKernels:
        settings.kernels =
            TakeChoice<KernelPath>(body, kKernelPathNames.size());
        break;
      default:
        break;
    }
  }

  // A run joins its step only once its count can no longer change.
  void BeginRun(ByteCursor& body) {
    run_.clear();
    Append(run_, body.Rest());
    run_count_ = 1;
  }

  void EndRun() {
    if (scenario_.steps.empty()) return;
    Step& step = scenario_.steps.back();
    const auto* send = std::get_if<Send>(&step);
    if (send && send->opcode == Opcode::kClose && !send->code) return;
    if (Data* data = DataOf(step)) data->Add(run_, run_count_);
  }

  Scenario scenario_;
  Bytes run_;
  uint64_t run_count_ = 1;
};

// Takes a body and the marker that ends it, leaving `input` at the next tag.
void TakeBody(std::string_view& input, Bytes& body) {
  constexpr auto kMarkerChar = static_cast<char>(kMarker);
  body.clear();
  while (!input.empty()) {
    const size_t end = std::min(input.find(kMarkerChar), input.size());
    Append(body, AsBytes(input.substr(0, end)));
    input.remove_prefix(std::min(end + 1, input.size()));
    if (!input.starts_with(kMarkerChar)) return;
    body.push_back(kMarker);
    input.remove_prefix(1);
  }
}

}  // namespace

Scenario DecodeEngineForm(ByteView input, std::optional<Target> target,
                          uint64_t bound) {
  Decoder decoder;
  std::string_view rest = AsText(input);
  Bytes body;
  body.reserve(input.size());
  TakeBody(rest, body);
  if (!body.empty()) decoder.Token(Tag::kBytes, ByteCursor(body));
  while (!rest.empty()) {
    const auto tag = static_cast<Tag>(AsBytes(rest)[0] % engine_form::kTags);
    rest.remove_prefix(1);
    TakeBody(rest, body);
    decoder.Token(tag, ByteCursor(body));
  }
  Scenario scenario = decoder.Finish();
  Aim(scenario, target.value_or(scenario.settings.target));
  Truncate(scenario, bound);
  return scenario;
}

}  // namespace wsfuzz
