// Mutations of compressed messages, and of what is negotiated for them.

#include <algorithm>
#include <utility>

#include "fuzz/base/strings.h"
#include "fuzz/mutator/generate.h"
#include "fuzz/mutator/head_values.h"
#include "fuzz/mutator/mutations.h"
#include "fuzz/mutator/streams.h"
#include "fuzz/mutator/values.h"
#include "fuzz/scenario/compressed.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/lift.h"

namespace wsfuzz {
namespace {

deflate::Parameters AnyParameters(Random& random) {
  const auto any_window = [&]() -> deflate::Window {
    return {
        random.OneIn(4),
        random.Pick<uint8_t>({0, 0, 0, 8, 9, 10, 15,
                              static_cast<uint8_t>(random.Between(8, 15))})};
  };
  return {any_window(), any_window()};
}

std::string AnyParameter(Random& random) {
  const size_t index = random.Below(deflate::kParameterNames.size());
  std::string text(deflate::kParameterNames[index]);
  if (random.OneIn(10)) text = random.OneIn(2) ? NearMiss(text, random) : "x";
  if (index < 2 ? !random.OneIn(6) : random.OneIn(5)) return text;
  std::string value =
      random.OneIn(3)
          ? random.Pick({"7", "16", "0", "08", "09", "010", "015", "10a", "-8",
                         "+9", "1.0", "80", "150", "264", "4294967306", "a",
                         "true"})
          : Cat(random.Between(deflate::kFewestBits, deflate::kMostBits));
  if (random.OneIn(5)) {
    value = Cat("\"", random.OneIn(4) ? "\\" : "", value, "\"");
  }
  const std::string_view blank = random.OneIn(8) ? " " : "";
  return Cat(text, blank, "=", blank, value);
}

std::string AnyElement(Random& random) {
  if (random.OneIn(12)) return "x-a";
  std::string text(deflate::kName);
  if (random.OneIn(24)) text = NearMiss(text, random);
  std::string parameter;
  for (size_t i = random.Pick({0U, 1U, 1U, 1U, 2U, 2U, 3U}); i > 0; --i) {
    if (parameter.empty() || !random.OneIn(6)) parameter = AnyParameter(random);
    text += Cat(random.OneIn(4) ? ";" : "; ", parameter);
  }
  return text;
}

// What the application wishes, but for one or two details.
std::string ElementNear(deflate::Parameters wishes, Random& random) {
  deflate::Window& window = random.OneIn(2) ? wishes.server : wishes.client;
  if (random.OneIn(4)) {
    window.no_context_takeover = !window.no_context_takeover;
  } else if (!random.OneIn(4)) {
    window.bits = random.Pick<uint8_t>(
        {0, 8, 15, 15, static_cast<uint8_t>(random.Between(9, 14))});
  }
  const std::string text = random.OneIn(2) ? deflate::WriteOffer(wishes)
                                           : deflate::WriteAnswer(wishes);
  return random.OneIn(4) ? Cat(text, "; ", AnyParameter(random)) : text;
}

class CompressionMutator {
 public:
  explicit CompressionMutator(MutationContext& context)
      : context_(context),
        random_(context.random),
        settings_(context.scenario.settings),
        handshake_(*settings_.handshake) {}

  void Mutate() {
    using Self = CompressionMutator;
    if (context_.steps().empty() && random_.OneIn(3)) return Negotiate();
    if (context_.steps().empty() && !random_.OneIn(3)) return AddMessage();
    (this->*random_.Pick(
                {&Self::AddMessage, &Self::AddMessage, &Self::AddMessage,
                 &Self::AddRepetition, &Self::AddRepetition, &Self::AddEmpty,
                 &Self::ChangeBlocks, &Self::ChangeBlocks, &Self::ChangeBlocks,
                 &Self::DamagePayload, &Self::MisplaceBit,
                 &Self::ChooseSizeLimit, &Self::FitLimit, &Self::ChooseWishes,
                 &Self::Negotiate, &Self::Negotiate, &Self::ChangeFrames,
                 &Self::ChangeFrames, &Self::ChangeFrames}))();
  }

 private:
  deflate::Window& WindowOf(Role sender) {
    return sender == Role::kServer ? handshake_.deflate->server
                                   : handshake_.deflate->client;
  }

  // Before the step at `gap`, if what is wished is also agreed.
  History HistoryAt(size_t gap) {
    const deflate::Window& window = WindowOf(Peer(settings_.role));
    History history{0, window.size()};
    if (window.no_context_takeover && !random_.OneIn(8)) return history;
    ForEachInflated(std::span(context_.steps()).first(gap), kEngineFormBound,
                    [&](const CompressedSteps&, const deflate::Inflation& how,
                        ByteView) { history.size += how.size; });
    return history;
  }

  void Receive(WireFrame frame) {
    context_.steps().emplace_back(std::move(frame));
    if (!random_.OneIn(4)) context_.steps().emplace_back(Read{});
  }

  void Receive(Opcode type, const deflate::Blocks& blocks) {
    const Bytes payload = deflate::Encode(blocks);
    ByteCursor rest(payload);
    WireFrame frame{.opcode = type, .rsv = kRsv1};
    while (random_.OneIn(3)) {
      frame.fin = false;
      frame.data = Fold(rest.Take(AnyPlace(payload.size(), random_)));
      Receive(std::exchange(frame, {Opcode::kContinuation}));
      if (random_.OneIn(3)) Receive(GeneratePingOrPong(random_));
    }
    frame.data = Fold(rest.Rest());
    Receive(std::move(frame));
  }

  void AddMessage() {
    if (random_.OneIn(5)) {
      for (WireFrame& frame : GenerateMessage(random_)) {
        Receive(std::move(frame));
      }
    }
    const bool is_text = random_.OneIn(2);
    Receive(is_text ? Opcode::kText : Opcode::kBinary,
            AnyBlocks(HistoryAt(context_.steps().size()), is_text, random_));
  }

  // By a call, or else by its echo.
  void HaveSent(const Data& data) {
    if (random_.OneIn(2)) {
      context_.steps().emplace_back(
          Send{settings_.role, Opcode::kBinary, true, {}, data});
    } else {
      Receive({.opcode = Opcode::kBinary, .data = data});
    }
  }

  // Bytes that tempt a sender to refer back: too far, or to the last message.
  void AddRepetition() {
    Bytes phrase(24);
    for (uint8_t& byte : phrase) byte = random_.Byte();
    deflate::Window& window = WindowOf(settings_.role);
    if (random_.OneIn(2)) {
      window.bits =
          static_cast<uint8_t>(random_.Between(8, random_.OneIn(4) ? 14 : 10));
    } else if (random_.OneIn(2)) {
      window.no_context_takeover = true;
    }
    Data data(phrase);
    if (window.bits != 0) {
      const size_t gap =
          window.size() - phrase.size() + random_.Pick<size_t>({0, 1, 40, 300});
      data.Add(AsBytes("a"), gap);
      data.Add(phrase);
    }
    const Random same_way = random_;
    for (int i = 0; i < 2; ++i) {
      random_ = same_way;
      HaveSent(data);
    }
  }

  void AddEmpty() {
    if (random_.OneIn(2)) {
      Receive(Opcode::kText, {});
      return AddMessage();
    }
    const bool is_fragmented = random_.OneIn(3);
    for (const std::string_view text : {"a", "", random_.Pick({"b", ""})}) {
      if (!is_fragmented) {
        HaveSent(Data(AsBytes(text)));
        continue;
      }
      const bool is_inside =
          context_.OpenMessage(context_.steps().size(), {settings_.role})
              .has_value();
      context_.steps().emplace_back(
          Send{settings_.role,
               is_inside ? Opcode::kContinuation : Opcode::kText,
               is_inside && random_.OneIn(2),
               {},
               Data(AsBytes(text))});
    }
  }

  std::optional<CompressedSteps> AnyCompressed() {
    std::vector<CompressedSteps> messages = FindCompressed(context_.steps());
    if (messages.empty()) return std::nullopt;
    return std::move(random_.Pick(messages));
  }

  void ChangeBlocks() {
    const std::optional<CompressedSteps> message = AnyCompressed();
    if (!message) return AddMessage();
    deflate::Blocks blocks =
        deflate::Decode(message->payload)
            .value_or(deflate::ParseBlocks(message->payload).blocks);
    MutateBlocks(blocks, HistoryAt(message->frames[0]), random_);
    SetPayload(*message, deflate::Encode(blocks), context_.steps());
  }

  void DamagePayload() {
    std::optional<CompressedSteps> message = AnyCompressed();
    if (!message) return AddMessage();
    Damage(message->payload, random_);
    SetPayload(*message, message->payload, context_.steps());
  }

  void MisplaceBit() {
    const auto index = context_.AnyStep([](const Step& step) {
      const auto* frame = std::get_if<WireFrame>(&step);
      return frame && !StartsMessage(frame->opcode);
    });
    if (index && !random_.OneIn(4)) {
      std::get<WireFrame>(context_.steps()[*index]).rsv = kRsv1;
    } else if (const auto message = AnyCompressed();
               message && random_.OneIn(2)) {
      std::get<WireFrame>(context_.steps()[message->frames[0]]).rsv |=
          random_.Pick<uint8_t>({1, 2});
    } else {
      Receive({.opcode = Opcode::kPing, .rsv = kRsv1});
    }
  }

  // A message at the limit, which is far above its compressed size.
  void ChooseSizeLimit() {
    const bool is_bomb = random_.OneIn(24);
    const size_t count = is_bomb ? 16'000 : random_.Between(1, 8);
    deflate::Block block;
    block.AddLiterals(AsBytes("a"));
    block.AddMatch(deflate::kLongestMatch, 1, count);
    if (is_bomb) block.type = deflate::BlockType::kDynamic;
    Receive(random_.Pick({Opcode::kText, Opcode::kBinary}), {block});
    settings_.limit =
        is_bomb ? 8192 : Near(deflate::InflatedSize({block}), random_);
    if (!is_bomb && random_.OneIn(3)) Receive(Opcode::kText, {block});
  }

  // The limit is at the size of a message, however that is cut and compressed.
  void FitLimit() {
    if (!AnyCompressed()) AddMessage();
    ForEachInflated(
        context_.steps(), kEngineFormBound,
        [&](const CompressedSteps&, const deflate::Inflation& how, ByteView) {
          settings_.limit = Near(how.size, random_);
        });
  }

  void ChooseWishes() { handshake_.deflate = AnyParameters(random_); }

  void Negotiate() {
    handshake_.edits.clear();
    const bool is_near = random_.OneIn(2);
    if (is_near && !random_.OneIn(4)) ChooseWishes();
    const auto element = [&] {
      return is_near ? ElementNear(*handshake_.deflate, random_)
                     : AnyElement(random_);
    };
    std::string line = Cat(http::kExtensions, ": ", element());
    while (random_.OneIn(settings_.role == Role::kServer ? 3 : 5)) {
      line +=
          Cat(random_.OneIn(4) ? Cat("\r\n", http::kExtensions, ": ") : ", ",
              element());
    }
    handshake_.edits.push_back(
        random_.OneIn(8)
            ? HandshakeEdit{HandshakeEdit::Kind::kDrop,
                            Data(AsBytes(http::kExtensions))}
            : HandshakeEdit{HandshakeEdit::Kind::kAdd, Data(AsBytes(line))});
  }

  void ChangeFrames() {
    if (random_.OneIn(8)) {
      handshake_.is_joined = !handshake_.is_joined;
    } else {
      ApplyAnyMutation(context_);
    }
  }

  MutationContext& context_;
  Random& random_;
  Settings& settings_;
  Handshake& handshake_;
};

}  // namespace

bool MutateCompression(MutationContext& context) {
  if (!context.row().settings.Has(Setting::kHandshake)) return false;
  std::optional<Handshake>& handshake = context.scenario.settings.handshake;
  if (!handshake || !handshake->deflate) {
    handshake.emplace().deflate = context.random.OneIn(2)
                                      ? deflate::Parameters{}
                                      : AnyParameters(context.random);
  }
  CompressionMutator(context).Mutate();
  return true;
}

}  // namespace wsfuzz
