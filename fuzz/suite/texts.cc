// Each class of ill-formed UTF-8, and each edge of the well-formed, in each
// place where text can stand.

#include "fuzz/protocol/unicode.h"
#include "fuzz/suite/case_list.h"

namespace wsfuzz::suite {
namespace {

std::string Encoded(uint32_t code_point, int width) {
  Bytes bytes;
  AppendUtf8(bytes, code_point, width);
  return Cat(AsText(bytes));
}

std::vector<std::pair<std::string, std::string>> IllFormedClasses() {
  std::vector<std::pair<std::string, std::string>> classes = {
      {"lowest stray continuation", "\x80"},
      {"highest stray continuation", "\xbf"},
      {"surplus continuation", "\xc3\xa9\x80"},
      {"lowest overlong of 2", Encoded(0, 2)},
      {"highest overlong of 2", Encoded(0x7f, 2)},
      {"lowest overlong of 3", Encoded(0, 3)},
      {"highest overlong of 3", Encoded(0x7ff, 3)},
      {"lowest overlong of 4", Encoded(0, 4)},
      {"highest overlong of 4", Encoded(0xffff, 4)},
      {"lowest surrogate", Encoded(0xd800, 3)},
      {"highest surrogate", Encoded(0xdfff, 3)},
      {"surrogate pair", Encoded(0xd83d, 3) + Encoded(0xde00, 3)},
      {"just beyond Unicode", Encoded(0x110000, 4)},
      {"lead f5", Encoded(0x140000, 4)},
      {"lead f7", Encoded(0x1fffff, 4)},
      {"five bytes", "\xf8\x88\x80\x80\x80"},
      {"six bytes", "\xfc\x84\x80\x80\x80\x80"},
      {"byte fe", "\xfe"},
      {"byte ff", "\xff"},
      {"lead after lead", "\xe2\xc3\xa9"}};
  for (const uint32_t code_point : {0xe9U, 0x20acU, 0x1f600U}) {
    const std::string whole =
        Encoded(code_point, ShortestUtf8Width(code_point));
    for (size_t size = 1; size < whole.size(); ++size) {
      classes.emplace_back(Cat("only ", size, " of ", whole.size()),
                           whole.substr(0, size));
    }
  }
  return classes;
}

// Each byte is a fragment, and an empty one ends the message.
Frames BytewiseText(std::string_view text) {
  Frames frames;
  for (size_t i = 0; i < text.size(); ++i) {
    frames.push_back(More(i == 0 ? Opcode::kText : Opcode::kContinuation,
                          text.substr(i, 1)));
  }
  frames.push_back(Final(Opcode::kContinuation));
  return frames;
}

void AddIllFormedTexts(CaseList& list) {
  // Enough ASCII for a validator's fast path.
  const std::string padding(70, 'a');
  Frames as_bytes;
  for (const auto& [name, bytes] : IllFormedClasses()) {
    list.Add(Cat(name, " at the end"), Id::kM08,
             {Final(Opcode::kText, "a" + bytes)});
    list.Add(Cat(name, " amid ASCII"), Id::kM08,
             {Final(Opcode::kText, Cat(padding, bytes, padding))});
    list.Add(Cat(name, " in fragments"), Id::kM08, BytewiseText(bytes));
    list.Add(Cat(name, " in a reason"), Id::kM08, {CloseWith(1000, bytes)});
    as_bytes.push_back(Final(Opcode::kBinary, bytes));
    as_bytes.push_back(Final(Opcode::kPing, bytes));
  }
  list.Add("ill-formed text in binary and pings", kValid, as_bytes);
  list.Add("ASCII fragment inside a character", Id::kM08,
           {More(Opcode::kText, "\xc3"), More(Opcode::kContinuation, padding),
            Final(Opcode::kContinuation, "\xa9")});
  list.Add("character across two messages", Id::kM08,
           {Final(Opcode::kText, "\xc3"), Final(Opcode::kText, "\xa9")});
}

// A fast validator takes words or vectors, and what is left over apart.
void AddFlawsAtBlockEdges(CaseList& list) {
  const auto add = [&](std::string_view name, size_t before,
                       std::string_view flaw, size_t after) {
    list.Add(Cat(name, " at byte ", before + 1, " before ", after), Id::kM08,
             {Final(Opcode::kText, Cat(std::string(before, 'a'), flaw,
                                       std::string(after, 'a')))});
  };
  for (const size_t edge : {8U, 16U, 32U, 64U, 128U}) {
    add("lead", edge - 1, "\xc3", 1);
    add("lead", edge - 1, "\xc3", edge + 1);
    add("interrupted character", edge - 1,
        Cat("\xc3", std::string(edge, 'a'), "\xa9"), 1);
    add("stray byte", edge, "\xff", 1);
  }
  // Each eighth of a text, in a vector's first word and in its second.
  for (size_t before = 0; before < 256; before += 32) {
    add("stray byte", before + 2, "\xff", 253 - before);
    add("stray byte", before + 10, "\xff", 245 - before);
  }
}

void AddWellFormedTexts(CaseList& list) {
  // With the byte order mark and the noncharacters, which are text like any.
  for (const uint32_t code_point :
       {0x0U, 0x7fU, 0x80U, 0x7ffU, 0x800U, 0xd7ffU, 0xe000U, 0xfeffU, 0xfffdU,
        0xfffeU, 0xffffU, 0x10000U, 0x10ffffU}) {
    const std::string text = Encoded(code_point, ShortestUtf8Width(code_point));
    Frames frames = BytewiseText(text);
    frames.insert(frames.begin(), Final(Opcode::kText, text));
    frames.push_back(CloseWith(1000, text));
    list.Add(Cat("character ", Hex(AsBytes(text))), kValid, frames);
  }
}

}  // namespace

void AddTexts(CaseList& list) {
  AddWellFormedTexts(list);
  AddIllFormedTexts(list);
  AddFlawsAtBlockEdges(list);
}

}  // namespace wsfuzz::suite
