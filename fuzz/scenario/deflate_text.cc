#include "fuzz/scenario/deflate_text.h"

#include "fuzz/base/strings.h"
#include "fuzz/scenario/lift.h"

namespace wsfuzz {
namespace {

// In the order of BlockType, and of the bits of Style.
constexpr std::string_view kBlockWords[] = {"stored", "fixed", "dynamic"};
constexpr std::string_view kStyleWords[] = {"deep", "full", "wide", "plain",
                                            "ones"};

uint64_t NumberFrom(TextLine& line, std::string_view what, uint64_t least,
                    uint64_t most) {
  const uint64_t number = line.Number(what, most);
  if (number < least) line.Fail(Cat(what, " is at least ", least));
  return std::max(number, least);
}

bool TakeBlockStart(TextLine& line, deflate::Blocks& blocks) {
  deflate::Block block{.is_final = line.Accept("final")};
  size_t type = 0;
  while (!line.Accept(kBlockWords[type])) {
    if (++type < std::size(kBlockWords)) continue;
    if (block.is_final) line.FailExpecting("stored, fixed or dynamic");
    return false;
  }
  block.type = static_cast<deflate::BlockType>(type);
  blocks.push_back(block);
  return true;
}

bool TakeStyle(TextLine& line, deflate::Block& block) {
  for (size_t i = 0; i < std::size(kStyleWords); ++i) {
    if (!line.Accept(kStyleWords[i])) continue;
    const auto style = static_cast<uint8_t>(1 << i);
    const deflate::BlockType type = style == deflate::kOnes
                                        ? deflate::BlockType::kStored
                                        : deflate::BlockType::kDynamic;
    if (block.type != type) {
      line.Fail(Cat("`", kStyleWords[i], "` is for a ",
                    kBlockWords[static_cast<size_t>(type)], " block"));
    }
    block.style |= style;
    return true;
  }
  return false;
}

void TakeToken(TextLine& line, deflate::Block& block, uint64_t& most) {
  const auto spend = [&](uint64_t count) {
    if (count > most) line.Fail("this line has too many literals and matches");
    most -= std::min(count, most);
    return !line.mistake();
  };
  if (!line.Accept("match")) {
    Data data;
    line.AddRun(data);
    if (spend(data.size())) block.AddLiterals(data.Expand());
    return;
  }
  if (block.type == deflate::BlockType::kStored) {
    line.Fail("a stored block has no match");
  }
  const uint64_t length =
      NumberFrom(line, "a match's length", deflate::kShortestMatch,
                 deflate::kLongestMatch);
  const uint64_t distance =
      NumberFrom(line, "a distance", 1, deflate::kLargestWindow);
  if (const uint64_t count = line.Repeat(); spend(count)) {
    block.AddMatch(static_cast<size_t>(length), static_cast<size_t>(distance),
                   static_cast<size_t>(count));
  }
}

std::string WriteBlocksUpTo(const deflate::Blocks& blocks, size_t most) {
  std::string text = "deflate";
  for (const deflate::Block& block : blocks) {
    if (text.size() > most) return text + " ...";
    text += Cat(block.is_final ? " final " : " ",
                kBlockWords[static_cast<size_t>(block.type)]);
    for (size_t i = 0; i < std::size(kStyleWords); ++i) {
      if ((block.style >> i & 1) != 0) text += Cat(" ", kStyleWords[i]);
    }
    for (const auto& [literals, length, distance, count] : block.tokens) {
      if (text.size() > most) return text + " ...";
      text += length != 0
                  ? Cat(" match ", length, " ", distance, WriteRepeat(count))
              : most == SIZE_MAX ? WriteData(Fold(literals))
                                 : Cat(" ", Excerpt(literals));
    }
  }
  return text;
}

}  // namespace

deflate::Parameters TakeDeflateParameters(TextLine& line) {
  deflate::Parameters taken;
  while (!line.at_end()) {
    const size_t index = line.Choice(
        deflate::kParameterNames, "a parameter, with a blank before its value");
    deflate::Window& window = index % 2 == 0 ? taken.server : taken.client;
    if (index < 2) {
      window.no_context_takeover = true;
    } else {
      window.bits = static_cast<uint8_t>(NumberFrom(
          line, "a number of bits", deflate::kFewestBits, deflate::kMostBits));
    }
  }
  return taken;
}

deflate::Blocks TakeBlocks(TextLine& line, uint64_t& most) {
  deflate::Blocks blocks;
  while (!line.at_end()) {
    if (TakeBlockStart(line, blocks)) continue;
    if (blocks.empty()) blocks.emplace_back();
    if (!TakeStyle(line, blocks.back())) TakeToken(line, blocks.back(), most);
  }
  return blocks;
}

std::string WriteDeflateParameters(const deflate::Parameters& parameters) {
  std::string text =
      deflate::WriteAnswer(parameters).substr(deflate::kName.size());
  std::erase(text, ';');
  std::replace(text.begin(), text.end(), '=', ' ');
  return Cat("deflate", text);
}

std::string WriteBlocks(const deflate::Blocks& blocks) {
  return WriteBlocksUpTo(blocks, SIZE_MAX);
}

std::string ExcerptOfBlocks(const deflate::Blocks& blocks) {
  return WriteBlocksUpTo(blocks, kShownOfLine);
}

}  // namespace wsfuzz
