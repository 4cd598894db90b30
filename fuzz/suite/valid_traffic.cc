// What must get through: each size at an edge, each shape of message, each cut.

#include "fuzz/suite/case_list.h"

namespace wsfuzz::suite {
namespace {

void AddSizesAtEdges(CaseList& list) {
  for (const Opcode type : {Opcode::kText, Opcode::kBinary}) {
    for (const uint64_t size : {0U, 1U, 125U, 126U, 127U, 65535U, 65536U}) {
      list.Add(Cat(Name(type), " of ", size), kValid, {Filled(type, size)});
    }
    WireFrame first = Filled(type, 65537);
    first.fin = false;
    list.Add(Cat(Name(type), " in long fragments"), kValid,
             {first, Filled(Opcode::kContinuation, 126)});
  }
  for (const Opcode control : {Opcode::kPing, Opcode::kPong}) {
    for (const uint64_t size : {0U, 1U, 124U, 125U}) {
      list.Add(Cat(Name(control), " of ", size), kValid,
               {Filled(control, size), Final(Opcode::kText, "after")});
    }
  }
  // Each length meets another remainder of a word or a vector.
  Frames rising;
  for (uint64_t size = 2; size <= 70; ++size) {
    rising.push_back(Filled(Opcode::kBinary, size));
  }
  list.Add("messages of each small size", kValid, rising);
}

void AddShapesOfMessages(CaseList& list) {
  for (const Opcode type : {Opcode::kText, Opcode::kBinary}) {
    const Opcode other =
        type == Opcode::kText ? Opcode::kBinary : Opcode::kText;
    for (int filled = 0; filled < 8; ++filled) {
      const std::string_view a = (filled & 4) != 0 ? "a" : "";
      const std::string_view b = (filled & 2) != 0 ? "bc" : "";
      const std::string_view c = (filled & 1) != 0 ? "def" : "";
      list.Add(Cat(Name(type), " in fragments of ", a.size(), " ", b.size(),
                   " ", c.size()),
               kValid,
               {More(type, a), More(Opcode::kContinuation, b),
                Final(Opcode::kContinuation, c), Final(other, "next")});
    }
    for (const Opcode control : {Opcode::kPing, Opcode::kPong}) {
      for (const std::string_view payload : {"", "\xff\xfe"}) {
        const Frames frames = {More(type, "\xe2\x82"), Final(control, payload),
                               Final(Opcode::kContinuation, "\xac")};
        const std::string name =
            Cat(Name(control), " of ", payload.size(), " inside ", Name(type));
        list.Add(name, kValid, frames);
        list.AddJoined(Cat(name, " in one read"), kValid, frames);
      }
    }
  }
  Frames pings;
  for (int i = 0; i < 10; ++i) pings.push_back(Final(Opcode::kPing, Cat(i)));
  list.Add("ten pings", kValid, pings);
  list.AddJoined("ten pings in one read", kValid, pings);
}

void AddUnusualKeys(CaseList& list) {
  for (const Key key : {Key{}, Key{0xff, 0xff, 0xff, 0xff}, Key{0, 0, 0, 1}}) {
    Frames frames = {Filled(Opcode::kText, 9), Filled(Opcode::kPing, 9)};
    for (WireFrame& frame : frames) frame.key = key;
    list.Add(Cat("key ", Hex(key)), kValid, frames);
  }
}

// Two reads, for each place of the cut within the first `most` bytes.
void AddEachCut(CaseList& list, std::string_view name, const Frames& frames,
                uint64_t most = UINT64_MAX) {
  uint64_t size = 0;
  for (const WireFrame& frame : frames) size += WireSize(frame, list.role);
  for (uint64_t cut = 1; cut < size && cut <= most; ++cut) {
    list.AddJoined(Cat(name, " cut after ", cut), kValid, frames)
        .steps.emplace_back(Read{cut});
  }
}

}  // namespace

void AddValidTraffic(CaseList& list) {
  AddSizesAtEdges(list);
  AddShapesOfMessages(list);
  if (list.role == Role::kServer) AddUnusualKeys(list);
  Frames conversation = {More(Opcode::kText, "abc\xf0\x9f"),
                         Final(Opcode::kPing, "hello"),
                         Final(Opcode::kContinuation, "\x98\x80")};
  if (list.role == Role::kServer) conversation[1].key = kDefaultKeys[1];
  AddEachCut(list, "conversation", conversation);
  AddEachCut(list, "close", {CloseWith(1000, "\xe2\x82\xac")});
  AddEachCut(list, "16-bit length", {Filled(Opcode::kBinary, 258)}, 9);
  AddEachCut(list, "64-bit length", {Filled(Opcode::kBinary, 66051)},
             kLongestHeader + 1);
}

}  // namespace wsfuzz::suite
