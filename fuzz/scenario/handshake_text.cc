#include "fuzz/scenario/handshake_text.h"

#include "fuzz/base/strings.h"
#include "fuzz/scenario/deflate_text.h"

namespace wsfuzz {
namespace {

// Both begin in the order of HandshakeEdit::Kind.
constexpr std::string_view kHeadWords[] = {"start", "set",   "drop", "first",
                                           "add",   "limit", "read", "tail",
                                           "stop",  "joined"};
constexpr std::string_view kAppWords[] = {"path", "host", "origin", "protocol",
                                          "field"};
constexpr auto kHeadEdits = static_cast<size_t>(HandshakeEdit::Kind::kPath);

uint64_t TakeEdit(TextLine& line, size_t kind, Handshake& handshake) {
  HandshakeEdit edit{static_cast<HandshakeEdit::Kind>(kind)};
  do {
    line.AddRun(edit.data);
  } while (!line.at_end());
  return handshake.edits.emplace_back(std::move(edit)).data.size();
}

}  // namespace

uint64_t TakeHeadLine(TextLine& line, Handshake& handshake) {
  const size_t index = line.Choice(kHeadWords, "a part of a head");
  if (index < kHeadEdits) return TakeEdit(line, index, handshake);
  const std::string_view word = kHeadWords[index];
  if (word == "limit") handshake.limit = line.Number("a limit");
  if (word == "read") handshake.piece = line.Number("a size");
  if (word == "tail") handshake.tail = line.Number("a size");
  if (word == "stop") handshake.stop = line.Number("a size");
  if (word == "joined") handshake.is_joined = true;
  return 0;
}

uint64_t TakeAppLine(TextLine& line, Handshake& handshake) {
  const size_t index = line.Choice(kAppWords, "a string of the application");
  return TakeEdit(line, kHeadEdits + index, handshake);
}

std::string WriteHandshake(const Handshake& handshake) {
  std::string text;
  if (handshake.deflate) {
    text = WriteDeflateParameters(*handshake.deflate) + "\n";
  }
  for (const auto& [kind, data] : handshake.edits) {
    const auto index = static_cast<size_t>(kind);
    text += Cat(index < kHeadEdits ? Cat("head ", kHeadWords[index])
                                   : Cat("app ", kAppWords[index - kHeadEdits]),
                data.empty() ? R"( "")" : WriteData(data), "\n");
  }
  if (handshake.limit != kDefaultHeadLimit) {
    text += Cat("head limit ", handshake.limit, "\n");
  }
  if (handshake.piece != 0) text += Cat("head read ", handshake.piece, "\n");
  if (handshake.tail != 0) text += Cat("head tail ", handshake.tail, "\n");
  if (handshake.stop) text += Cat("head stop ", *handshake.stop, "\n");
  if (handshake.is_joined) text += "head joined\n";
  return text.empty() ? "handshake\n" : text;
}

}  // namespace wsfuzz
