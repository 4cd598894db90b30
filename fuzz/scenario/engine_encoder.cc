#include <algorithm>
#include <utility>

#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/engine_tokens.h"

namespace wsfuzz {
namespace {

using engine_form::kMarker;
using engine_form::Tag;

class Encoder {
 public:
  Encoder() { out_.reserve(512); }

  void operator()(const Settings& settings) {
    const Settings defaults;
    Begin(Tag::kTarget).Put(settings.target);
    if (settings.role != defaults.role) Begin(Tag::kRole).Put(settings.role);
    if (settings.limit != defaults.limit) {
      Begin(Tag::kLimit).PutNumber(settings.limit);
    }
    if (!settings.keys.empty()) Begin(Tag::kKeys);
    for (const Key& key : settings.keys) PutBytes(key);
    if (settings.room) Begin(Tag::kRoom).PutNumber(*settings.room);
    if (settings.alignment != defaults.alignment) {
      Begin(Tag::kAlignment).Put(settings.alignment);
    }
    if (settings.kernels != defaults.kernels) {
      Begin(Tag::kKernels).Put(settings.kernels);
    }
  }

  void operator()(const WireBytes& bytes) {
    Begin(Tag::kBytes).PutData(bytes.data);
  }

  void operator()(const WireFrame& frame) {
    Begin(Tag::kFrame)
        .Put((frame.fin ? 0x80 : 0) | frame.rsv << 4 |
             static_cast<int>(frame.opcode));
    PutData(frame.data);
    if (frame.key || frame.unmasked) Begin(Tag::kKey);
    if (frame.key) PutBytes(*frame.key);
    if (frame.length) Begin(Tag::kLength).PutNumber(*frame.length);
    if (frame.form != LengthForm::k7Bit) Begin(Tag::kForm).Put(frame.form);
  }

  void operator()(const Read& read) { Begin(Tag::kRead).PutRead(read); }

  void operator()(const Send& send) {
    const auto index =
        std::find(kDefinedOpcodes.begin(), kDefinedOpcodes.end(), send.opcode) -
        kDefinedOpcodes.begin();
    Begin(Tag::kSend)
        .Put(index | (send.fin ? 0 : engine_form::kSendMore) |
             (send.side == Role::kClient ? engine_form::kSendByClient : 0));
    if (send.code) PutBigEndian(*send.code, 2);
    PutData(send.data);
  }

  void operator()(const EndOfTransport& /*end*/) {
    Begin(Tag::kEndOfTransport);
  }

  void operator()(const Pass& pass) {
    Begin(Tag::kPass).Put(pass.side);
    PutRead(pass.read);
  }

  Bytes Finish() { return std::move(out_); }

 private:
  Encoder& Begin(Tag tag) {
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
    if (number < engine_form::kTwoByteNumber) {
      Put(number);
    } else if (number <= UINT16_MAX) {
      Put(engine_form::kTwoByteNumber);
      PutBigEndian(number, 2);
    } else if (number <= UINT32_MAX) {
      Put(engine_form::kFourByteNumber);
      PutBigEndian(number, 4);
    } else {
      Put(engine_form::kEightByteNumber);
      PutBigEndian(number, 8);
    }
  }

  void PutRead(const Read& read) {
    if (read.size) PutNumber(*read.size);
    if (read.count != 1) Begin(Tag::kTimes).PutNumber(read.count);
  }

  void PutData(const Data& data) {
    for (const Data::Run& run : data.runs()) {
      if (&run != &data.runs().front()) Begin(Tag::kRun);
      PutBytes(run.bytes);
      if (run.count != 1) Begin(Tag::kTimes).PutNumber(run.count);
    }
  }

  Bytes out_;
};

}  // namespace

Bytes EncodeEngineForm(const Scenario& scenario) {
  Encoder encoder;
  encoder(scenario.settings);
  for (const Step& step : scenario.steps) std::visit(encoder, step);
  return encoder.Finish();
}

}  // namespace wsfuzz
