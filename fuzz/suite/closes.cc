// Each kind of Close, and each kind of frame behind one.

#include "fuzz/suite/case_list.h"

namespace wsfuzz::suite {
namespace {

void AddCloseCodes(CaseList& list, std::optional<Id> breaks,
                   std::initializer_list<uint16_t> codes) {
  for (const uint16_t code : codes) {
    list.Add(Cat("close ", code), breaks, {CloseWith(code)});
    list.Add(Cat("close ", code, " with a reason"), breaks,
             {CloseWith(code, "why")});
  }
}

}  // namespace

void AddCloses(CaseList& list) {
  AddCloseCodes(list, kValid,
                {1000, 1001, 1002, 1003, 1007, 1008, 1009, 1010, 1011, 3000,
                 3999, 4000, 4999});
  AddCloseCodes(list, Id::kM07,
                {0, 999, 1004, 1005, 1006, 1015, 1016, 1999, 2000, 2999});
  for (const uint64_t size : {0U, 1U, 2U, 125U}) {
    const std::optional<Id> breaks = size == 1 ? Id::kX03 : kValid;
    const WireFrame close = Filled(Opcode::kClose, size);
    list.Add(Cat("close of ", size), breaks, {close});
    list.Add(Cat("close of ", size, " inside a message"), breaks,
             {More(Opcode::kText, "first"), close});
  }
  // A parser that reads two bytes anyway finds a valid code in its buffer.
  list.Add("close of 1 after a ping", Id::kX03,
           {Final(Opcode::kPing, "\x03\xe8"), Filled(Opcode::kClose, 1)});
  for (const Opcode opcode : kDefinedOpcodes) {
    Frames frames = {CloseWith(1000), Filled(opcode, 4)};
    if (opcode == Opcode::kContinuation) {
      frames.insert(frames.begin(), More(Opcode::kText, "first"));
    }
    const std::string name = Cat(Name(opcode), " behind a close");
    list.Add(name, kValid, frames);
    list.AddJoined(Cat(name, " in one read"), kValid, frames);
  }
  list.AddJoined("text and ping before a close in one read", kValid,
                 {Final(Opcode::kText, "text"), Final(Opcode::kPing, "ping"),
                  CloseWith(1000)});
}

}  // namespace wsfuzz::suite
