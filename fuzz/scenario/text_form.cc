#include "fuzz/scenario/text_form.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "fuzz/base/strings.h"
#include "fuzz/base/visit.h"
#include "fuzz/scenario/compressed.h"
#include "fuzz/scenario/deflate_text.h"
#include "fuzz/scenario/handshake_text.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/text_line.h"

namespace wsfuzz {
namespace {

// In the order of kDefinedOpcodes.
constexpr std::array<std::string_view, 6> kOpcodeNames = {
    "cont", "text", "binary", "close", "ping", "pong"};

// Together, these two are in the order of kKeywords.
enum class SettingWord {
  kTarget,
  kRole,
  kLimit,
  kKeys,
  kRoom,
  kAlign,
  kKernels,
  kHandshake,
  kDeflate,
  kHead,
  kApp
};
enum class StepWord {
  kRecv,
  kWire,
  kRead,
  kSend,
  kEof,
  kConnection,
  kReopen,
  kBlock,
  kUnblock,
  kOn,
  kServer,
  kClient
};
constexpr size_t kSettingWords = static_cast<size_t>(SettingWord::kApp) + 1;
constexpr std::string_view kKeywords[] = {
    "target",  "role",      "limit",   "keys",   "room",       "align",
    "kernels", "handshake", "deflate", "head",   "app",        "recv",
    "wire",    "read",      "send",    "eof",    "connection", "reopen",
    "block",   "unblock",   "on",      "server", "client"};

uint16_t TakeCloseCode(TextLine& line) {
  return static_cast<uint16_t>(line.Number("a close code", UINT16_MAX));
}

bool TakeFrameOption(TextLine& line, WireFrame& frame) {
  if (line.Accept("more")) {
    frame.fin = false;
  } else if (line.Accept("rsv1")) {
    frame.rsv |= kRsv1;
  } else if (line.Accept("rsv2")) {
    frame.rsv |= 2;
  } else if (line.Accept("rsv3")) {
    frame.rsv |= 1;
  } else if (line.Accept("key")) {
    frame.key = line.MaskKey();
  } else if (line.Accept("unmasked")) {
    frame.unmasked = true;
  } else if (line.Accept("length")) {
    frame.length = line.Number("a length");
  } else if (line.Accept("form")) {
    constexpr std::array<std::string_view, 3> kForms = {"7", "16", "64"};
    frame.form = static_cast<LengthForm>(line.Choice(kForms, "a length form"));
  } else {
    return false;
  }
  return true;
}

// The bytes that `deflate` makes, until frames have taken them.
struct Compressed {
  Bytes bytes;
  size_t taken = 0;
  uint64_t most_tokens = kTextFormBound;

  bool has_rest() const { return taken < bytes.size(); }
};

void TakeCompressed(TextLine& line, bool has_size, Compressed& compressed,
                    WireFrame& frame) {
  uint64_t size = UINT64_MAX;
  if (has_size && !line.Accept("rest")) size = line.Number("`rest` or a size");
  if (!has_size || line.Accept("deflate")) {
    if (compressed.has_rest()) {
      line.Fail("no frame has taken the rest of the last `deflate`");
    }
    compressed.bytes =
        deflate::Encode(TakeBlocks(line, compressed.most_tokens));
    compressed.taken = 0;
    frame.rsv |= kRsv1;
  } else if (compressed.bytes.empty()) {
    line.Fail("`take` needs a `deflate`, on its line or an earlier one");
  }
  const ByteView piece =
      ByteCursor(ByteView(compressed.bytes).subspan(compressed.taken))
          .Take(size);
  compressed.taken += piece.size();
  frame.data.Add(Fold(piece));
}

WireFrame TakeFrame(TextLine& line, Opcode opcode, bool starts_with_code,
                    Compressed& compressed) {
  WireFrame frame{.opcode = opcode};
  while (!line.at_end()) {
    if (TakeFrameOption(line, frame)) continue;
    if (const bool has_size = line.Accept("take");
        has_size || line.Accept("deflate")) {
      TakeCompressed(line, has_size, compressed, frame);
    } else if (std::exchange(starts_with_code, false)) {
      Bytes code;
      AppendBigEndian(code, TakeCloseCode(line), 2);
      frame.data.Add(code);
    } else {
      line.AddRun(frame.data);
    }
  }
  if (frame.key && frame.unmasked) line.Fail("an unmasked frame has no key");
  return frame;
}

Step TakeWireStep(TextLine& line, Compressed& compressed) {
  for (size_t i = 0; i < kOpcodeNames.size(); ++i) {
    const Opcode opcode = kDefinedOpcodes[i];
    if (line.Accept(kOpcodeNames[i])) {
      return TakeFrame(line, opcode, opcode == Opcode::kClose, compressed);
    }
  }
  if (line.Accept("opcode")) {
    const auto opcode = static_cast<Opcode>(line.Number("an opcode", 15));
    return TakeFrame(line, opcode, /*starts_with_code=*/false, compressed);
  }
  if (line.at_end()) line.FailExpecting(R"(a frame or data ("" is empty))");
  WireBytes bytes;
  while (!line.at_end()) line.AddRun(bytes.data);
  return bytes;
}

Read TakeRead(TextLine& line) {
  if (line.at_end()) return {};
  const Read read{.size = line.Number("a size"), .count = line.Repeat()};
  if (read.count == 0) line.Fail("a read is made at least once");
  return read;
}

Send TakeSend(TextLine& line, Role side) {
  Send send{.side = side};
  send.opcode = kDefinedOpcodes[line.Choice(kOpcodeNames, "a kind of frame")];
  send.fin = !line.Accept("more");
  if (!send.fin && IsControl(send.opcode)) {
    line.Fail("only text, binary and cont are sent with `more`");
  }
  if (send.opcode == Opcode::kClose && !line.at_end()) {
    send.code = TakeCloseCode(line);
  }
  while (!line.at_end()) line.AddRun(send.data);
  return send;
}

// Takes a number from 1 to `most`, and gives one less.
uint8_t TakeOrdinal(TextLine& line, std::string_view what, uint64_t most) {
  const uint64_t number = line.Number(what, most);
  if (number == 0) line.Fail(Cat(what, " starts at 1"));
  return number == 0 ? 0 : static_cast<uint8_t>(number - 1);
}

class Reader {
 public:
  void TakeLine(TextLine& line) {
    const size_t keyword = line.Choice(kKeywords, "a setting or a step");
    if (keyword < kSettingWords) {
      TakeSetting(line, static_cast<SettingWord>(keyword));
    } else {
      TakeStep(line, static_cast<StepWord>(keyword - kSettingWords));
    }
    if (!line.at_end()) line.FailExpecting("the end of the line");
  }

  bool has_compressed_rest() const { return compressed_.has_rest(); }

  Scenario Finish() {
    Aim(scenario_, scenario_.settings.target);
    return std::move(scenario_);
  }

 private:
  bool Given(SettingWord setting) const {
    return std::find(given_.begin(), given_.end(), setting) != given_.end();
  }

  void TakeSetting(TextLine& line, SettingWord keyword) {
    const std::string_view name = kKeywords[static_cast<size_t>(keyword)];
    if (!scenario_.steps.empty()) {
      line.Fail(Cat("`", name, "` must come before the first step"));
    }
    if (keyword >= SettingWord::kHandshake) return TakeHandshake(line, keyword);
    if (Given(keyword)) line.Fail(Cat("`", name, "` is given twice"));
    given_.push_back(keyword);

    Settings& settings = scenario_.settings;
    switch (keyword) {
      case SettingWord::kTarget:
        settings.target =
            static_cast<Target>(line.Choice(kTargetNames, "a target"));
        return ReconcileRoleAndTarget(line);
      case SettingWord::kRole:
        settings.role = static_cast<Role>(line.Choice(kRoleNames, "a role"));
        return ReconcileRoleAndTarget(line);
      case SettingWord::kLimit:
        settings.limit = line.Number("a limit");
        return;
      case SettingWord::kKeys:
        do {
          settings.keys.push_back(line.MaskKey());
        } while (!line.at_end());
        return;
      case SettingWord::kRoom:
        settings.room = line.Number("a size");
        return;
      case SettingWord::kAlign:
        settings.alignment =
            static_cast<uint8_t>(line.Number("an offset", kAlignments - 1));
        return;
      default:
        settings.kernels =
            static_cast<KernelPath>(line.Choice(kKernelPathNames, "a path"));
    }
  }

  void TakeHandshake(TextLine& line, SettingWord keyword) {
    std::optional<Handshake>& handshake = scenario_.settings.handshake;
    if (!handshake) handshake.emplace();
    if (keyword == SettingWord::kDeflate) {
      if (handshake->deflate) line.Fail("`deflate` is given twice");
      handshake->deflate = TakeDeflateParameters(line);
    }
    if (keyword == SettingWord::kHead) {
      Grow(line, TakeHeadLine(line, *handshake));
    }
    if (keyword == SettingWord::kApp) Grow(line, TakeAppLine(line, *handshake));
    CheckHandshake(line);
  }

  void CheckHandshake(TextLine& line) const {
    const Settings& settings = scenario_.settings;
    if (settings.handshake &&
        !RowOf(settings.target).settings.Has(Setting::kHandshake)) {
      line.Fail(Cat("target ", Name(settings.target), " plays no handshake"));
    }
  }

  void ReconcileRoleAndTarget(TextLine& line) {
    Settings& settings = scenario_.settings;
    if (!Given(SettingWord::kTarget)) {
      settings.target = ConnectionTarget(settings.role);
    } else if (Given(SettingWord::kRole) &&
               settings.target == ConnectionTarget(Peer(settings.role))) {
      line.Fail("the role and the target disagree");
    }
    CheckHandshake(line);
  }

  void TakeStep(TextLine& line, StepWord keyword) {
    const bool is_pair = Plays(scenario_.settings.target, Pass{});
    const bool names_side = keyword >= StepWord::kServer;
    if (names_side != is_pair) {
      return line.Fail(is_pair
                           ? "a pair's steps begin with `client` or `server`"
                           : "only the steps of `target pair` name a side");
    }
    switch (keyword) {
      case StepWord::kRecv:
        Add(line, TakeWireStep(line, compressed_));
        return Add(line, Read{});
      case StepWord::kWire:
        return Add(line, TakeWireStep(line, compressed_));
      case StepWord::kRead:
        return Add(line, TakeRead(line));
      case StepWord::kSend:
        return Add(line, TakeSend(line, scenario_.settings.role));
      case StepWord::kEof:
        return Add(line, EndOfTransport{});
      case StepWord::kConnection:
        return Add(line, Switch{TakeOrdinal(line, "a connection's number",
                                            kMostConnections)});
      case StepWord::kReopen:
        return Add(line, Reopen{});
      case StepWord::kBlock:
        return Add(line, Block{line.at_end() ? 0 : line.Number("a size")});
      case StepWord::kUnblock:
        return Add(line, Block{});
      case StepWord::kOn:
        return TakeCallback(line);
      case StepWord::kServer:
        return TakePairStep(line, Role::kServer);
      case StepWord::kClient:
        return TakePairStep(line, Role::kClient);
    }
  }

  void TakeCallback(TextLine& line) {
    if (!line.Accept("message")) return line.FailExpecting("message");
    OnMessage on;
    bool sends = line.Accept("send");
    if (!sends && !line.at_end()) {
      on.skipped = TakeOrdinal(line, "a message's number", UINT8_MAX + 1);
      sends = line.Accept("send");
    }
    Add(line, on);
    if (sends) Add(line, TakeSend(line, scenario_.settings.role));
  }

  void TakePairStep(TextLine& line, Role side) {
    if (line.Accept("send")) return Add(line, TakeSend(line, side));
    if (line.Accept("read")) return Add(line, Pass{side, TakeRead(line)});
    line.FailExpecting("send or read");
  }

  void Add(TextLine& line, Step step) {
    const Target target = scenario_.settings.target;
    if (!Plays(target, step)) {
      line.Fail(Cat("target ", Name(target), " does not play such a step"));
    }
    if (scenario_.settings.handshake && IsSurrounding(step)) {
      line.Fail("a scenario with a handshake has one plain connection");
    }
    Grow(line, ExpandedSize(step));
    scenario_.steps.push_back(std::move(step));
  }

  void Grow(TextLine& line, uint64_t size) {
    expanded_size_ = SaturatingAdd(expanded_size_, size);
    if (expanded_size_ > kTextFormBound) {
      line.Fail(Cat("this line takes the scenario past ", kTextFormBound >> 20,
                    " MiB of expanded data"));
    }
  }

  Scenario scenario_;
  std::vector<SettingWord> given_;
  uint64_t expanded_size_ = 0;
  Compressed compressed_;
};

std::string WriteFrame(const WireFrame& frame) {
  std::string kind = Name(frame.opcode);
  std::string data;
  if (frame.opcode != Opcode::kClose || frame.data.empty()) {
    data = WriteData(frame.data);
  } else if (const Data::Run& first = frame.data.runs().front();
             first.count == 1 && first.bytes.size() >= 2) {
    data = Cat(" ", ByteCursor(first.bytes).BigEndian(2),
               WriteData(frame.data.Slice(2)));
  } else {
    kind = "opcode 8";
    data = WriteData(frame.data);
  }
  std::string text = Cat(kind, frame.fin ? "" : " more");
  for (int bit = 1; bit <= 3; ++bit) {
    if ((frame.rsv & 8 >> bit) != 0) text += Cat(" rsv", bit);
  }
  text += data;
  if (frame.key) text += Cat(" key ", Hex(*frame.key));
  if (frame.unmasked) text += " unmasked";
  if (frame.length) text += Cat(" length ", *frame.length);
  if (frame.form == LengthForm::k16Bit) text += " form 16";
  if (frame.form == LengthForm::k64Bit) text += " form 64";
  return text;
}

std::string WriteRead(const Read& read) {
  return read.size ? Cat("read ", *read.size, WriteRepeat(read.count)) : "read";
}

std::string WriteSend(const Send& send) {
  return Cat("send ", Name(send.opcode), send.fin ? "" : " more",
             send.code ? Cat(" ", *send.code) : "", WriteData(send.data));
}

std::string WriteSettings(const Settings& settings) {
  const Settings defaults;
  std::string text;
  const bool is_connection = settings.target == ConnectionTarget(settings.role);
  if (!is_connection) text += Cat("target ", Name(settings.target), "\n");
  if (is_connection || settings.role != defaults.role) {
    text += Cat("role ", Name(settings.role), "\n");
  }
  if (settings.limit != defaults.limit) {
    text += Cat("limit ", settings.limit, "\n");
  }
  if (!settings.keys.empty()) {
    text += "keys";
    for (const Key& key : settings.keys) text += Cat(" ", Hex(key));
    text += "\n";
  }
  if (settings.room) text += Cat("room ", *settings.room, "\n");
  if (settings.alignment != defaults.alignment) {
    text += Cat("align ", settings.alignment, "\n");
  }
  if (settings.kernels != defaults.kernels) {
    text += Cat("kernels ", Name(settings.kernels), "\n");
  }
  if (settings.handshake) text += WriteHandshake(*settings.handshake);
  return text;
}

// What is written in place of a frame's data, and in a comment after it.
struct Respelling {
  std::string data;
  std::string comment;
};

// A compressed message is written as its blocks if that gives the same steps
// back. Otherwise a comment tells as much as can be read of it.
std::vector<Respelling> RespellCompressed(const std::vector<Step>& steps) {
  std::vector<Respelling> respellings(steps.size());
  constexpr uint64_t kMostShown = 1 << 20;
  ForEachInflated(steps, kMostShown,
                  [&](const CompressedSteps& message,
                      const deflate::Inflation& how, ByteView inflated) {
                    if (how.farthest == 0) return;
                    respellings[message.frames[0]].comment =
                        Cat("inflates to ", Excerpt(inflated));
                  });
  uint64_t bits = 0;
  for (const CompressedSteps& message : FindCompressed(steps)) {
    Respelling& first = respellings[message.frames[0]];
    // Each literal or match has a bit at least, and only so many are read.
    bits += 8 * uint64_t{message.payload.size()};
    if (bits > kTextFormBound) break;
    const auto blocks = deflate::Decode(message.payload);
    if (!blocks) {
      const deflate::Parse parse = deflate::ParseBlocks(message.payload);
      first.comment = Cat(
          ExcerptOfBlocks(parse.blocks),
          parse.reason.empty() ? "" : ", and then ", parse.reason,
          parse.stop > deflate::Stop::kAtStoredLengths && parse.reason.empty()
              ? ", with no closing block"
              : "",
          first.comment.empty() ? "" : ", which ", first.comment);
      continue;
    }
    for (const size_t index : message.frames) {
      respellings[index].data =
          index != message.frames.back()
              ? Cat(" take ", DataOf(steps[index])->size())
          : message.frames.size() > 1 ? " take rest"
                                      : "";
    }
    first.data += Cat(" ", WriteBlocks(*blocks));
  }
  return respellings;
}

std::string WriteRespelled(WireFrame frame, std::string_view data) {
  frame.data = {};
  if (StartsMessage(frame.opcode)) frame.rsv ^= kRsv1;
  return Cat("wire ", WriteFrame(frame), data);
}

}  // namespace

std::variant<Scenario, TextMistake> ReadTextForm(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    return TextMistake{1, "the file is UTF-16: save it as UTF-8"};
  }
  text = WithoutByteOrderMark(text);
  Reader reader;
  size_t last_used = 0;
  for (size_t number = 1; !text.empty(); ++number) {
    TextLine line(TakeLine(text));
    if (line.at_end()) continue;
    reader.TakeLine(line);
    if (line.mistake()) return TextMistake{number, *line.mistake()};
    last_used = number;
  }
  if (reader.has_compressed_rest()) {
    return TextMistake{last_used,
                       "no frame takes the rest of the last `deflate`"};
  }
  return reader.Finish();
}

std::string WriteStep(const Step& step, Target target) {
  return Visit(
      step,
      [](const WireBytes& bytes) {
        return Cat("wire",
                   bytes.data.empty() ? R"( "")" : WriteData(bytes.data));
      },
      [](const WireFrame& frame) { return Cat("wire ", WriteFrame(frame)); },
      [](const Read& read) { return WriteRead(read); },
      [&](const Send& send) {
        return Cat(Plays(target, Pass{}) ? Cat(Name(send.side), " ") : "",
                   WriteSend(send));
      },
      [](const EndOfTransport& /*end*/) { return Cat("eof"); },
      [](const Switch& to) { return Cat("connection ", to.connection + 1); },
      [](const Reopen& /*reopen*/) { return Cat("reopen"); },
      [](const Block& block) {
        return block.room ? Cat("block ", *block.room) : Cat("unblock");
      },
      [](const OnMessage& on) {
        return Cat("on message",
                   on.skipped == 0 ? "" : Cat(" ", on.skipped + 1));
      },
      [](const Pass& pass) {
        return Cat(Name(pass.side), " ", WriteRead(pass.read));
      });
}

std::string WriteTextForm(const Scenario& scenario) {
  std::string text = WriteSettings(scenario.settings);
  const std::vector<Step>& steps = scenario.steps;
  const std::vector<Respelling> respellings =
      scenario.settings.handshake ? RespellCompressed(steps)
                                  : std::vector<Respelling>(steps.size());
  for (size_t i = 0; i < steps.size(); ++i) {
    const auto& [data, comment] = respellings[i];
    std::string line =
        data.empty() ? WriteStep(steps[i], scenario.settings.target)
                     : WriteRespelled(std::get<WireFrame>(steps[i]), data);
    if (!comment.empty()) line += Cat("  # ", comment);
    // `recv` is `wire` and then `read`.
    if (line.starts_with("wire") && i + 1 < steps.size() &&
        steps[i + 1] == Step(Read{})) {
      line.replace(0, 4, "recv");
      ++i;
    } else if (std::holds_alternative<OnMessage>(steps[i]) &&
               i + 1 < steps.size() &&
               std::holds_alternative<Send>(steps[i + 1])) {
      line += Cat(" ", WriteStep(steps[++i], scenario.settings.target));
    }
    text += line + '\n';
  }
  return text;
}

}  // namespace wsfuzz
