// Stored corpora depend on every value here.

#include "fuzz/scenario/engine_form.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace wsfuzz {
namespace {

// UTF-8 never holds this byte. Doubled, it stands for itself.
constexpr uint8_t kMarker = 0xf5;

// A tag is its byte modulo this. The values not listed are reserved, and their
// tokens are skipped.
constexpr int kTags = 32;

enum class Tag : uint8_t {
  // Below this, a tag is the index of one of Step's alternatives.
  // From here on, they change the latest step, where its kind allows.
  kRun = 6,
  kTimes = 7,
  kKey = 8,
  kLength = 9,
  kForm = 10,
  // Settings. The last of each counts, but keys add up.
  kTarget = 11,
  kRole = 12,
  kLimit = 13,
  kKeys = 14,
  kRoom = 15,
  kAlignment = 16,
  kKernels = 17,
  kExtension = 31,
};

// Stored inputs hold every tag and every byte by chance. So a step or a target
// from beyond these counts is spelled as kExtension, the magic word, what it
// is, its index, and then its body. Without the word the token is skipped.
constexpr size_t kPlainSteps = static_cast<size_t>(Tag::kRun);
constexpr size_t kPlainTargets = 7;
constexpr std::string_view kMagicWord = "wsfuzz";
enum class Extension : uint8_t {
  kStep = 0,
  kTarget = 1,
  kSeal = 2,
  kHandshake = 3
};

// The index of a handshake's token. Below these, it is the kind of an edit.
enum class HandshakeToken : uint8_t {
  kPresent = 64,
  kRun = 65,  // A count and bytes, for the latest edit.
  kLimit = 66,
  kPiece = 67,
  kTail = 68,
  kStop = 69,
  kJoined = 70,
  kDeflate = 71  // A byte for the server's window, and one for the client's.
};

// The first byte of a send: the opcode's index among the defined ones in its
// low bits, and these.
constexpr uint8_t kSendOpcodeBits = 0x0f;
constexpr uint8_t kSendByClient = 0x40;
constexpr uint8_t kSendMore = 0x80;

// A number is one byte, or one of these and that many bytes, big-endian. So
// most mutations give a small one.
constexpr uint8_t kTwoByteNumber = 0xfd;
constexpr uint8_t kFourByteNumber = 0xfe;
constexpr uint8_t kEightByteNumber = 0xff;

class TokenWriter {
 public:
  TokenWriter() { out_.reserve(512); }

  TokenWriter& Begin(Tag tag) {
    out_.push_back(kMarker);
    out_.push_back(static_cast<uint8_t>(tag));
    return *this;
  }

  template <typename ByteSized>
  void Put(ByteSized value) {
    const auto byte = static_cast<uint8_t>(value);
    out_.push_back(byte);
    if (byte == kMarker) out_.push_back(byte);
  }

  void PutBytes(ByteView bytes) {
    while (!bytes.empty()) {
      const size_t plain = std::min(
          AsText(bytes).find(static_cast<char>(kMarker)), bytes.size() - 1);
      Append(out_, bytes.first(plain));
      Put(bytes[plain]);
      bytes = bytes.subspan(plain + 1);
    }
  }

  void PutBigEndian(uint64_t value, int width) {
    for (int i = width - 1; i >= 0; --i) Put(value >> (8 * i));
  }

  void PutNumber(uint64_t number) {
    if (number < kTwoByteNumber) {
      Put(number);
    } else if (number <= UINT16_MAX) {
      Put(kTwoByteNumber);
      PutBigEndian(number, 2);
    } else if (number <= UINT32_MAX) {
      Put(kFourByteNumber);
      PutBigEndian(number, 4);
    } else {
      Put(kEightByteNumber);
      PutBigEndian(number, 8);
    }
  }

  void PutData(const Data& data) {
    for (const Data::Run& run : data.runs()) {
      if (&run != &data.runs().front()) Begin(Tag::kRun);
      PutBytes(run.bytes);
      if (run.count != 1) Begin(Tag::kTimes).PutNumber(run.count);
    }
  }

  void BeginExtension(Extension extension, size_t index) {
    Begin(Tag::kExtension).PutBytes(AsBytes(kMagicWord));
    Put(extension);
    Put(index);
  }

  Bytes Finish() { return std::move(out_); }

 private:
  Bytes out_;
};

uint64_t TakeNumber(ByteCursor& body) {
  switch (const uint8_t first = body.Byte()) {
    case kTwoByteNumber:
      return body.BigEndian(2);
    case kFourByteNumber:
      return body.BigEndian(4);
    case kEightByteNumber:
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

// Each step's body is written by a Put() and read by a Take(). Its data, and
// the tokens that change it, are the Decoder's to read.

void Put(TokenWriter& out, const WireBytes& bytes) { out.PutData(bytes.data); }
void Take(ByteCursor& /*body*/, WireBytes& /*bytes*/) {}

void Put(TokenWriter& out, const WireFrame& frame) {
  out.Put((frame.fin ? 0x80 : 0) | frame.rsv << 4 |
          static_cast<int>(frame.opcode));
  out.PutData(frame.data);
  if (frame.key || frame.unmasked) out.Begin(Tag::kKey);
  if (frame.key) out.PutBytes(*frame.key);
  if (frame.length) out.Begin(Tag::kLength).PutNumber(*frame.length);
  if (frame.form != LengthForm::k7Bit) out.Begin(Tag::kForm).Put(frame.form);
}
void Take(ByteCursor& body, WireFrame& frame) {
  const Header header = ParseHeader(body.Take(1));
  frame = {.opcode = header.opcode, .fin = header.fin, .rsv = header.rsv};
}

void Put(TokenWriter& out, const Read& read) {
  if (read.size) out.PutNumber(*read.size);
  if (read.count != 1) out.Begin(Tag::kTimes).PutNumber(read.count);
}
void Take(ByteCursor& body, Read& read) {
  if (!body.empty()) read.size = TakeNumber(body);
}

void Put(TokenWriter& out, const Send& send) {
  const auto index =
      std::find(kDefinedOpcodes.begin(), kDefinedOpcodes.end(), send.opcode) -
      kDefinedOpcodes.begin();
  out.Put(index | (send.fin ? 0 : kSendMore) |
          (send.side == Role::kClient ? kSendByClient : 0));
  if (send.code) out.PutBigEndian(*send.code, 2);
  out.PutData(send.data);
}
void Take(ByteCursor& body, Send& send) {
  const uint8_t bits = body.Byte();
  if ((bits & kSendByClient) != 0) send.side = Role::kClient;
  send.opcode =
      kDefinedOpcodes[(bits & kSendOpcodeBits) % kDefinedOpcodes.size()];
  send.fin = IsControl(send.opcode) || (bits & kSendMore) == 0;
  if (send.opcode == Opcode::kClose && !body.empty()) {
    send.code = static_cast<uint16_t>(body.BigEndian(2));
  }
}

void Put(TokenWriter& /*out*/, const EndOfTransport& /*end*/) {}
void Take(ByteCursor& /*body*/, EndOfTransport& /*end*/) {}

void Put(TokenWriter& out, const Pass& pass) {
  out.Put(pass.side);
  Put(out, pass.read);
}
void Take(ByteCursor& body, Pass& pass) {
  pass.side = TakeChoice<Role>(body, kRoleNames.size());
  Take(body, pass.read);
}

void Put(TokenWriter& out, const Switch& to) { out.Put(to.connection); }
void Take(ByteCursor& body, Switch& to) {
  to.connection = TakeChoice<uint8_t>(body, kMostConnections);
}

void Put(TokenWriter& /*out*/, const Reopen& /*reopen*/) {}
void Take(ByteCursor& /*body*/, Reopen& /*reopen*/) {}

void Put(TokenWriter& out, const Block& block) {
  if (block.room) out.PutNumber(*block.room);
}
void Take(ByteCursor& body, Block& block) {
  if (!body.empty()) block.room = TakeNumber(body);
}

void Put(TokenWriter& out, const OnMessage& on) { out.Put(on.skipped); }
void Take(ByteCursor& body, OnMessage& on) { on.skipped = body.Byte(); }

// The top bit is no_context_takeover. Low bits below 8 stand for no size.
void Put(TokenWriter& out, const deflate::Window& window) {
  out.Put((window.no_context_takeover ? 0x80 : 0) | window.bits);
}
deflate::Window TakeWindow(ByteCursor& body) {
  const uint8_t byte = body.Byte();
  const uint8_t bits = byte & deflate::kMostBits;
  return {byte >= 0x80, bits < deflate::kFewestBits ? uint8_t{0} : bits};
}

void Put(TokenWriter& out, const Handshake& handshake) {
  const auto begin = [&](auto index) -> TokenWriter& {
    out.BeginExtension(Extension::kHandshake, static_cast<size_t>(index));
    return out;
  };
  begin(HandshakeToken::kPresent);
  for (const auto& [kind, data] : handshake.edits) {
    begin(kind);
    for (const Data::Run& run : data.runs()) {
      if (&run != &data.runs().front() || run.count != 1) {
        begin(HandshakeToken::kRun).PutNumber(run.count);
      }
      out.PutBytes(run.bytes);
    }
  }
  if (handshake.limit != kDefaultHeadLimit) {
    begin(HandshakeToken::kLimit).PutNumber(handshake.limit);
  }
  if (handshake.piece != 0) {
    begin(HandshakeToken::kPiece).PutNumber(handshake.piece);
  }
  if (handshake.tail != 0) {
    begin(HandshakeToken::kTail).PutNumber(handshake.tail);
  }
  if (handshake.stop) begin(HandshakeToken::kStop).PutNumber(*handshake.stop);
  if (handshake.is_joined) begin(HandshakeToken::kJoined);
  if (handshake.deflate) {
    Put(begin(HandshakeToken::kDeflate), handshake.deflate->server);
    Put(out, handshake.deflate->client);
  }
}
void Take(size_t index, ByteCursor& body, std::optional<Handshake>& taken) {
  const auto handshake = [&]() -> Handshake& {
    return taken ? *taken : taken.emplace();
  };
  if (index < static_cast<size_t>(HandshakeEdit::Kind::kEnd)) {
    return handshake().edits.push_back(
        {static_cast<HandshakeEdit::Kind>(index), Data(body.Rest())});
  }
  switch (static_cast<HandshakeToken>(index)) {
    case HandshakeToken::kPresent:
      handshake();
      break;
    case HandshakeToken::kRun:
      if (!handshake().edits.empty()) {
        const uint64_t count = TakeNumber(body);
        handshake().edits.back().data.Add(body.Rest(), count);
      }
      break;
    case HandshakeToken::kLimit:
      handshake().limit = TakeNumber(body);
      break;
    case HandshakeToken::kPiece:
      handshake().piece = TakeNumber(body);
      break;
    case HandshakeToken::kTail:
      handshake().tail = TakeNumber(body);
      break;
    case HandshakeToken::kStop:
      handshake().stop = TakeNumber(body);
      break;
    case HandshakeToken::kJoined:
      handshake().is_joined = true;
      break;
    case HandshakeToken::kDeflate:
      handshake().deflate = {TakeWindow(body), TakeWindow(body)};
  }
}

void Put(TokenWriter& out, const Settings& settings) {
  const Settings defaults;
  if (const auto index = static_cast<size_t>(settings.target);
      index < kPlainTargets) {
    out.Begin(Tag::kTarget).Put(index);
  } else {
    out.BeginExtension(Extension::kTarget, index);
  }
  if (settings.role != defaults.role) out.Begin(Tag::kRole).Put(settings.role);
  if (settings.limit != defaults.limit) {
    out.Begin(Tag::kLimit).PutNumber(settings.limit);
  }
  if (!settings.keys.empty()) out.Begin(Tag::kKeys);
  for (const Key& key : settings.keys) out.PutBytes(key);
  if (settings.room) out.Begin(Tag::kRoom).PutNumber(*settings.room);
  if (settings.alignment != defaults.alignment) {
    out.Begin(Tag::kAlignment).Put(settings.alignment);
  }
  if (settings.kernels != defaults.kernels) {
    out.Begin(Tag::kKernels).Put(settings.kernels);
  }
  if (settings.handshake) Put(out, *settings.handshake);
}

class Decoder {
 public:
  // Most inputs then need no vector to grow.
  Decoder() {
    scenario_.steps.reserve(16);
    run_.reserve(128);
  }

  void Token(Tag tag, ByteCursor body) {
    if (tag < Tag::kRun) {
      AddStep(static_cast<size_t>(tag), body);
    } else if (tag == Tag::kExtension) {
      Extend(body);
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
  template <size_t kIndex = 0>
  void AddStep(size_t index, ByteCursor& body) {
    if constexpr (kIndex < std::variant_size_v<Step>) {
      if (index != kIndex) return AddStep<kIndex + 1>(index, body);
      EndRun();
      Take(body, scenario_.steps.emplace_back().emplace<kIndex>());
      BeginRun(body);
    }
  }

  // What only a later release knows is skipped.
  void Extend(ByteCursor& body) {
    if (AsText(body.Take(kMagicWord.size())) != kMagicWord) return;
    const auto extension = static_cast<Extension>(body.Byte());
    const size_t index = body.Byte();
    if (extension == Extension::kStep) AddStep(index, body);
    if (extension == Extension::kHandshake) {
      Take(index, body, scenario_.settings.handshake);
    }
    if (extension == Extension::kTarget && index < std::size(kTargets)) {
      scenario_.settings.target = static_cast<Target>(index);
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
        settings.target = TakeChoice<Target>(body, kPlainTargets);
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

// The first token of a large input: a checksum of the rest. An engine that
// changes any byte breaks it, so large inputs are as rare as our mutator makes
// them. It has a fixed size, as no byte of the checksum can be the marker.
constexpr size_t kSealSize = 2 + kMagicWord.size() + 1 + 4;

Bytes SealOf(ByteView rest) {
  TokenWriter out;
  out.Begin(Tag::kExtension).PutBytes(AsBytes(kMagicWord));
  out.Put(Extension::kSeal);
  out.PutBigEndian(StableHash(rest) >> 32 & 0x7f7f7f7f, 4);
  return out.Finish();
}

bool IsSealed(ByteView input) {
  return input.size() > kSealSize &&
         input[1] == static_cast<uint8_t>(Tag::kExtension) &&
         Equal(input.first(kSealSize), SealOf(input.subspan(kSealSize)));
}

}  // namespace

Scenario DecodeEngineForm(ByteView input, std::optional<Target> target,
                          uint64_t bound) {
  Decoder decoder;
  std::string_view rest = AsText(input);
  Bytes body;
  body.reserve(input.size());
  TakeBody(rest, body);
  if (!body.empty()) decoder.Token(Tag{}, ByteCursor(body));
  while (!rest.empty()) {
    const auto tag = static_cast<Tag>(AsBytes(rest)[0] % kTags);
    rest.remove_prefix(1);
    TakeBody(rest, body);
    decoder.Token(tag, ByteCursor(body));
  }
  Scenario scenario = decoder.Finish();
  Aim(scenario, target.value_or(scenario.settings.target));
  Truncate(scenario, std::max(bound, IsSealed(input) ? kLargeInputBound : 0));
  return scenario;
}

Bytes EncodeEngineForm(const Scenario& scenario) {
  TokenWriter out;
  Put(out, scenario.settings);
  for (const Step& step : scenario.steps) {
    if (step.index() < kPlainSteps) {
      out.Begin(static_cast<Tag>(step.index()));
    } else {
      out.BeginExtension(Extension::kStep, step.index());
    }
    std::visit([&](const auto& typed) { Put(out, typed); }, step);
  }
  Bytes tokens = out.Finish();
  if (ExpandedSize(scenario) <= kEngineFormBound) return tokens;
  Bytes sealed = SealOf(tokens);
  Append(sealed, tokens);
  return sealed;
}

}  // namespace wsfuzz
