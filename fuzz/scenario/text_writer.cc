#include <string>

#include "fuzz/scenario/strings.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

std::string WriteRepeat(uint64_t count) {
  return count == 1 ? "" : Cat("*", count);
}

std::string WriteData(const Data& data) {
  std::string text;
  for (const Data::Run& run : data.runs()) {
    std::string spelled = Spell(run.bytes);
    // A repeat binds one word or string only.
    const bool is_one_string =
        spelled.find('"', 1) == spelled.size() - 1 && spelled.starts_with('"');
    if (run.count != 1 && !is_one_string) spelled = Hex(run.bytes);
    text += Cat(" ", spelled, WriteRepeat(run.count));
  }
  return text;
}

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

std::string WriteWireStep(const Step& step) {
  if (const auto* frame = std::get_if<WireFrame>(&step)) {
    return Cat(" ", WriteFrame(*frame));
  }
  return DataOf(step)->empty() ? R"( "")" : WriteData(*DataOf(step));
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
  return text;
}

}  // namespace

std::string WriteTextForm(const Scenario& scenario) {
  std::string text = WriteSettings(scenario.settings);
  const std::vector<Step>& steps = scenario.steps;
  for (size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    if (const auto* read = std::get_if<Read>(&step)) {
      text += WriteRead(*read);
    } else if (const auto* pass = std::get_if<Pass>(&step)) {
      text += Cat(Name(pass->side), " ", WriteRead(pass->read));
    } else if (const auto* send = std::get_if<Send>(&step)) {
      const bool is_pair = scenario.settings.target == Target::kPair;
      text += Cat(is_pair ? Cat(Name(send->side), " ") : "", WriteSend(*send));
    } else if (std::holds_alternative<EndOfTransport>(step)) {
      text += "eof";
    } else if (i + 1 < steps.size() && steps[i + 1] == Step(Read{})) {
      text += Cat("recv", WriteWireStep(step));
      ++i;
    } else {
      text += Cat("wire", WriteWireStep(step));
    }
    text += '\n';
  }
  return text;
}

}  // namespace wsfuzz
