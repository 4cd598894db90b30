#include "fuzz/harness/library/frame_list.h"

#include <algorithm>

namespace wsfuzz::library {
namespace {

std::vector<Reads> FirstReads(const Script& script, size_t size) {
  std::vector<Reads> reads;
  for (const Reads& run : script.reads) {
    if (size == 0) break;
    size -= AddReads({run.size, run.count}, size, reads);
  }
  return reads;
}

}  // namespace

void ListedFrame::Resize(size_t size) {
  const bool is_shortest = header.form == ShortestForm(header.length);
  payload.resize(size, 'a');
  header.length = size;
  header.form = is_shortest ? ShortestForm(size) : LengthForm::k64Bit;
}

void ListedFrame::SetCloseCode(uint16_t code) {
  if (payload.size() < 2) Resize(2);
  payload[0] = static_cast<uint8_t>(code >> 8);
  payload[1] = static_cast<uint8_t>(code);
}

FrameList::FrameList(const Script& script, size_t size)
    : settings(script.settings) {
  settings.target = ConnectionTarget(settings.role);
  auto call = script.calls.begin();
  ByteCursor rest(script.wire);
  for (size_t offset = 0; offset < std::min(size, script.wire.size());) {
    const auto [header, masked, is_whole] = TakeFrame(rest);
    offset += header.size() + masked.size();
    if (offset > script.wire.size()) break;
    ListedFrame& frame = frames.emplace_back(ListedFrame{header});
    AppendMasked(frame.payload, masked, header.key);
    for (; call != script.calls.end() && call->offset < std::min(offset, size);
         ++call) {
      frame.calls.push_back(*call);
    }
  }
}

Script FrameList::ToScript() const {
  Script script{settings};
  for (const auto& [header, payload, calls] : frames) {
    const size_t start = script.wire.size();
    for (Call call : calls) {
      if (!cuts) call.offset = start;
      script.calls.push_back(std::move(call));
    }
    AppendHeader(script.wire, header);
    AppendMasked(script.wire, payload, header.key);
    if (!cuts) script.reads.push_back({script.wire.size() - start});
  }
  if (cuts) script.reads = FirstReads(*cuts, script.wire.size());
  return script;
}

size_t FrameList::MessageStart() const {
  for (size_t i = frames.size() - 1; i-- > 0;) {
    const Header& header = frames[i].header;
    if (IsControl(header.opcode)) continue;
    if (header.fin) break;
    if (StartsMessage(header.opcode)) return i;
  }
  return frames.size() - 1;
}

bool FrameList::DropCalls() {
  bool had_any = false;
  for (ListedFrame& frame : frames) {
    had_any |= !std::exchange(frame.calls, {}).empty();
  }
  return had_any;
}

bool FrameList::LiftLimit(const Profile& profile) {
  uint64_t size = 0;
  for (const ListedFrame& frame : frames) size += frame.payload.size();
  const uint64_t limit =
      profile.NearestLimit(std::max(kDefaultLimit, 2 * size));
  return limit > size && std::exchange(settings.limit, limit) != limit;
}

bool FrameList::DropControlsInMessages() {
  std::vector<ListedFrame> all = std::exchange(frames, {});
  bool is_inside = false;
  for (ListedFrame& frame : all) {
    const bool is_control = IsControl(frame.header.opcode);
    if (!is_control) is_inside = !frame.header.fin;
    if (!is_control || !is_inside || &frame == &all.back()) {
      frames.push_back(std::move(frame));
    }
  }
  return frames.size() < all.size();
}

bool FrameList::MakeAscii() {
  bool has_changed = false;
  for (auto& [header, payload, calls] : frames) {
    for (size_t i = header.opcode == Opcode::kClose ? 2 : 0; i < payload.size();
         ++i) {
      if (payload[i] < 0x80) continue;
      payload[i] = 'a';
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace wsfuzz::library
