#include <algorithm>
#include <utility>
#include <vector>

#include "fuzz/scenario/strings.h"
#include "fuzz/scenario/text_form.h"
#include "fuzz/scenario/text_line.h"

namespace wsfuzz {
namespace {

// In the order of kDefinedOpcodes.
constexpr std::array<std::string_view, 6> kOpcodeNames = {
    "cont", "text", "binary", "close", "ping", "pong"};

enum class Keyword {
  kTarget,
  kRole,
  kLimit,
  kKeys,
  kRoom,
  kAlign,
  kKernels,
  kRecv,
  kWire,
  kRead,
  kSend,
  kEof,
  kServer,
  kClient,
};
constexpr std::array<std::string_view, 14> kKeywords = {
    "target", "role", "limit", "keys", "room", "align",  "kernels",
    "recv",   "wire", "read",  "send", "eof",  "server", "client"};

uint16_t TakeCloseCode(TextLine& line) {
  return static_cast<uint16_t>(line.Number("a close code", UINT16_MAX));
}

bool TakeFrameOption(TextLine& line, WireFrame& frame) {
  if (line.Accept("more")) {
    frame.fin = false;
  } else if (line.Accept("rsv1")) {
    frame.rsv |= 4;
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

WireFrame TakeFrame(TextLine& line, Opcode opcode, bool starts_with_code) {
  WireFrame frame{.opcode = opcode};
  while (!line.at_end()) {
    if (TakeFrameOption(line, frame)) continue;
    if (std::exchange(starts_with_code, false)) {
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

Step TakeWireStep(TextLine& line) {
  for (size_t i = 0; i < kOpcodeNames.size(); ++i) {
    const Opcode opcode = kDefinedOpcodes[i];
    if (line.Accept(kOpcodeNames[i])) {
      return TakeFrame(line, opcode, opcode == Opcode::kClose);
    }
  }
  if (line.Accept("opcode")) {
    const auto opcode = static_cast<Opcode>(line.Number("an opcode", 15));
    return TakeFrame(line, opcode, /*starts_with_code=*/false);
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

class Reader {
 public:
  void TakeLine(TextLine& line) {
    const auto keyword =
        static_cast<Keyword>(line.Choice(kKeywords, "a setting or a step"));
    if (keyword <= Keyword::kKernels) {
      TakeSetting(line, keyword);
    } else {
      TakeStep(line, keyword);
    }
    if (!line.at_end()) line.FailExpecting("the end of the line");
  }

  Scenario Finish() {
    Aim(scenario_, scenario_.settings.target);
    return std::move(scenario_);
  }

 private:
  bool Given(Keyword setting) const {
    return std::find(given_.begin(), given_.end(), setting) != given_.end();
  }

  void TakeSetting(TextLine& line, Keyword keyword) {
    const std::string_view name = kKeywords[static_cast<size_t>(keyword)];
    if (!scenario_.steps.empty()) {
      line.Fail(Cat("`", name, "` must come before the first step"));
    }
    if (Given(keyword)) line.Fail(Cat("`", name, "` is given twice"));
    given_.push_back(keyword);

    Settings& settings = scenario_.settings;
    switch (keyword) {
      case Keyword::kTarget:
        settings.target =
            static_cast<Target>(line.Choice(kTargetNames, "a target"));
        return ReconcileRoleAndTarget(line);
      case Keyword::kRole:
        settings.role = static_cast<Role>(line.Choice(kRoleNames, "a role"));
        return ReconcileRoleAndTarget(line);
      case Keyword::kLimit:
        settings.limit = line.Number("a limit");
        return;
      case Keyword::kKeys:
        do {
          settings.keys.push_back(line.MaskKey());
        } while (!line.at_end());
        return;
      case Keyword::kRoom:
        settings.room = line.Number("a size");
        return;
      case Keyword::kAlign:
        settings.alignment =
            static_cast<uint8_t>(line.Number("an offset", kAlignments - 1));
        return;
      default:
        settings.kernels =
            static_cast<KernelPath>(line.Choice(kKernelPathNames, "a path"));
    }
  }

  void ReconcileRoleAndTarget(TextLine& line) {
    Settings& settings = scenario_.settings;
    if (!Given(Keyword::kTarget)) {
      settings.target = ConnectionTarget(settings.role);
    } else if (Given(Keyword::kRole) &&
               settings.target == ConnectionTarget(Peer(settings.role))) {
      line.Fail("the role and the target disagree");
    }
  }

  void TakeStep(TextLine& line, Keyword keyword) {
    const bool is_pair = scenario_.settings.target == Target::kPair;
    const bool names_side = keyword >= Keyword::kServer;
    if (names_side != is_pair) {
      return line.Fail(is_pair
                           ? "a pair's steps begin with `client` or `server`"
                           : "only the steps of `target pair` name a side");
    }
    switch (keyword) {
      case Keyword::kRecv:
        Add(line, TakeWireStep(line));
        return Add(line, Read{});
      case Keyword::kWire:
        return Add(line, TakeWireStep(line));
      case Keyword::kRead:
        return Add(line, TakeRead(line));
      case Keyword::kSend:
        return Add(line, TakeSend(line, scenario_.settings.role));
      case Keyword::kEof:
        return Add(line, EndOfTransport{});
      default:
        return TakePairStep(
            line, keyword == Keyword::kServer ? Role::kServer : Role::kClient);
    }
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
    expanded_size_ = SaturatingAdd(expanded_size_, ExpandedSize(step));
    if (expanded_size_ > kTextFormBound) {
      line.Fail(Cat("this line takes the scenario past ", kTextFormBound >> 20,
                    " MiB of expanded data"));
    }
    scenario_.steps.push_back(std::move(step));
  }

  Scenario scenario_;
  std::vector<Keyword> given_;
  uint64_t expanded_size_ = 0;
};

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line(
      text.begin(), std::find_if(text.begin(), text.end(), [](char c) {
        return c == '\n' || c == '\r';
      }));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

}  // namespace

std::variant<Scenario, TextMistake> ReadTextForm(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    return TextMistake{1, "the file is UTF-16: save it as UTF-8"};
  }
  constexpr std::string_view kByteOrderMark = "\ufeff";
  if (text.starts_with(kByteOrderMark)) {
    text.remove_prefix(kByteOrderMark.size());
  }
  Reader reader;
  for (size_t number = 1; !text.empty(); ++number) {
    TextLine line(TakeLine(text));
    if (line.at_end()) continue;
    reader.TakeLine(line);
    if (line.mistake()) return TextMistake{number, *line.mistake()};
  }
  return reader.Finish();
}

}  // namespace wsfuzz
