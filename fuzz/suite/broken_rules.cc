// Each rule about a header, broken alone on each opcode that it applies to.

#include "fuzz/suite/case_list.h"

namespace wsfuzz::suite {
namespace {

// `frame` in a place where its opcode may stand, and then the rest of its
// message. A library that checks a rule late gets its chance.
Frames InItsPlace(const WireFrame& frame) {
  Frames frames = {frame};
  if (frame.opcode == Opcode::kContinuation) {
    frames.insert(frames.begin(), More(Opcode::kText, "first"));
  }
  if (!frame.fin && !IsControl(frame.opcode)) {
    frames.push_back(Final(Opcode::kContinuation, "last"));
  }
  return frames;
}

// Adds `frame` in each context that a parser may treat apart.
void AddEverywhere(CaseList& list, std::string_view fault, Id rule,
                   WireFrame frame) {
  const std::string name = Cat(Name(frame.opcode), " ", fault);
  list.Add(name, rule, InItsPlace(frame));
  if (IsControl(frame.opcode)) {
    list.Add(Cat(name, " inside a message"), rule,
             {More(Opcode::kText, "first"), frame,
              Final(Opcode::kContinuation, "last")});
  } else {
    frame.fin = false;
    list.Add(Cat(name, " not final"), rule, InItsPlace(frame));
  }
}

WireFrame WronglyMasked(WireFrame frame, Role receiver) {
  frame.unmasked = receiver == Role::kServer;
  if (!frame.unmasked) frame.key = kDefaultKeys[0];
  return frame;
}

Id MaskingRule(Role receiver) {
  return receiver == Role::kServer ? Id::kM02 : Id::kX02;
}

void AddFaultsOfAnyOpcode(CaseList& list, Opcode opcode) {
  for (const int bit : {1, 2, 3}) {
    WireFrame frame = Filled(opcode, 4);
    frame.rsv = static_cast<uint8_t>(8 >> bit);
    AddEverywhere(list, Cat("rsv", bit), Id::kF07, frame);
  }
  for (const uint64_t size : {0U, 4U}) {
    AddEverywhere(list, Cat("of ", size), MaskingRule(list.role),
                  WronglyMasked(Filled(opcode, size), list.role));
  }
  const auto add_long_form = [&](uint64_t size, LengthForm form) {
    WireFrame frame = Filled(opcode, size);
    frame.form = form;
    list.Add(Cat(Name(opcode), " of ", size, " in ",
                 form == LengthForm::k16Bit ? 16 : 64, " bits"),
             Id::kF09, InItsPlace(frame));
  };
  for (const uint64_t size : {0U, 125U}) {
    add_long_form(size, LengthForm::k16Bit);
    add_long_form(size, LengthForm::k64Bit);
  }
  if (IsControl(opcode)) return;
  add_long_form(126, LengthForm::k64Bit);
  add_long_form(65535, LengthForm::k64Bit);
  // A library that drops the top bit finds the frame complete.
  WireFrame huge = Filled(opcode, 4);
  huge.length = (uint64_t{1} << 63) + 4;
  list.Add(Name(opcode), Id::kF10, InItsPlace(huge)).settings.limit =
      UINT64_MAX;
}

void AddFaultsOfControl(CaseList& list, Opcode opcode) {
  for (const uint64_t size : {126U, 65536U}) {
    AddEverywhere(list, Cat("of ", size), Id::kC02, Filled(opcode, size));
  }
  for (const uint64_t size : {0U, 4U}) {
    WireFrame frame = Filled(opcode, size);
    frame.fin = false;
    AddEverywhere(list, Cat("of ", size), Id::kC03, frame);
  }
}

void AddReservedOpcodes(CaseList& list) {
  for (uint8_t number = 0; number < 16; ++number) {
    const auto opcode = static_cast<Opcode>(number);
    if (IsDefined(opcode)) continue;
    list.Add(Cat(Name(opcode), " empty"), Id::kF08, {Final(opcode)});
    AddEverywhere(list, "of 4", Id::kF08, Filled(opcode, 4));
  }
}

void AddFragmentsOutOfOrder(CaseList& list) {
  const WireFrame last = Final(Opcode::kContinuation, "last");
  const std::pair<std::string_view, Frames> preludes[] = {
      {"nothing", {}},
      {"a message", {Final(Opcode::kText, "whole")}},
      {"fragments", {More(Opcode::kBinary, "first"), last}},
      {"a ping", {Final(Opcode::kPing, "ping")}}};
  for (const bool fin : {true, false}) {
    for (const std::string_view payload : {"", "stray"}) {
      const std::string kind =
          Cat(fin ? "final" : "more", " of ", payload.size());
      const auto add = [&](std::string_view name, Id rule, Frames frames,
                           Opcode opcode) {
        frames.push_back(fin ? Final(opcode, payload) : More(opcode, payload));
        frames.push_back(last);
        list.Add(Cat(Name(opcode), " ", kind, " ", name), rule, frames);
      };
      for (const auto& [name, frames] : preludes) {
        add(Cat("after ", name), Id::kF03, frames, Opcode::kContinuation);
      }
      for (const Opcode outer : {Opcode::kText, Opcode::kBinary}) {
        for (const Opcode inner : {Opcode::kText, Opcode::kBinary}) {
          add(Cat("inside ", Name(outer)), Id::kF04, {More(outer, payload)},
              inner);
        }
      }
    }
  }
}

// M-05: what follows a fault must not be acted on, in the same read or later.
void AddFramesBehindFaults(CaseList& list) {
  WireFrame reserved_bit = Final(Opcode::kText, "bad");
  reserved_bit.rsv = 2;
  const std::pair<Id, WireFrame> faults[] = {
      {Id::kF07, reserved_bit},
      {Id::kF08, Final(Opcode{3})},
      {MaskingRule(list.role), WronglyMasked(Final(Opcode::kPing), list.role)},
      {Id::kF03, Final(Opcode::kContinuation)},
      {Id::kC03, More(Opcode::kPing)},
      {Id::kM07, CloseWith(1005)},
      {Id::kM08, Final(Opcode::kText, "\xff")}};
  for (const auto& [rule, fault] : faults) {
    const Frames frames = {Final(Opcode::kText, "before"), fault,
                           Final(Opcode::kText, "after"),
                           Final(Opcode::kPing, "after")};
    list.Add("amid valid frames", rule, frames);
    list.AddJoined("amid valid frames in one read", rule, frames);
  }
}

void AddSizesAroundLimit(CaseList& list, uint64_t limit) {
  for (const bool is_past : {false, true}) {
    const std::optional<Id> breaks = is_past ? Id::kX04 : kValid;
    const std::string_view place = is_past ? " past" : " at";
    const uint64_t size = is_past ? limit + 1 : limit;
    for (const Opcode type : {Opcode::kText, Opcode::kBinary}) {
      list.Add(Cat(Name(type), place, " the limit"), breaks,
               {Filled(type, size)})
          .settings.limit = limit;
    }
    WireFrame first = Filled(Opcode::kBinary, size / 2);
    first.fin = false;
    list.Add(Cat("fragments", place, " the limit"), breaks,
             {first, Filled(Opcode::kContinuation, size - size / 2)})
        .settings.limit = limit;
  }
}

}  // namespace

void AddBrokenRules(CaseList& list, uint64_t limit) {
  for (const Opcode opcode : kDefinedOpcodes) {
    AddFaultsOfAnyOpcode(list, opcode);
    if (IsControl(opcode)) AddFaultsOfControl(list, opcode);
  }
  AddReservedOpcodes(list);
  AddFragmentsOutOfOrder(list);
  AddFramesBehindFaults(list);
  AddSizesAroundLimit(list, limit);
}

}  // namespace wsfuzz::suite
