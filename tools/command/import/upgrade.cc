#include <algorithm>

#include "tools/command/import/file_kind.h"
#include "tools/command/import/kept_head.h"
#include "tools/command/import/readers.h"

namespace wsfuzz {
namespace {

std::optional<size_t> FirstFrameWithRsv(ByteView wire) {
  for (size_t start = 0; start < wire.size();) {
    const Header header = ParseHeader(wire.subspan(start));
    if (header.rsv != 0) return start;
    if (header.length > wire.size()) break;
    start += header.size() + static_cast<size_t>(header.length);
  }
  return std::nullopt;
}

// The wishes that lead to the same agreement, if permessage-deflate is the only
// extension that this head names.
std::optional<deflate::Parameters> WishesOf(const CapturedHandshake& captured) {
  const http::Head head(captured.head);
  const std::vector<std::string_view> elements = deflate::ElementsOf(head);
  if (elements.empty() ||
      elements.size() < head.List(http::kExtensions).size()) {
    return std::nullopt;
  }
  if (captured.is_request) return deflate::Parameters{};
  return elements.size() == 1 ? deflate::ReadAnswer(elements[0]) : std::nullopt;
}

}  // namespace

Direction FromUpgrade(std::string name, CapturedStream stream,
                      const CapturedHandshake& handshake,
                      const CapturedHandshake& other) {
  const Role receiver = handshake.is_request ? Role::kServer : Role::kClient;
  const bool has_other = other.outcome == CapturedHandshake::kUpgrade;
  Handshake kept =
      KeepHead(handshake.head, receiver, has_other ? other.head : "");
  kept.is_joined = !std::binary_search(stream.read_ends.begin(),
                                       stream.read_ends.end(), handshake.end);
  // Without the server's answer, any extension on offer may be in use.
  const CapturedHandshake& last =
      handshake.is_request && has_other ? other : handshake;
  const std::string_view extensions = last.extensions;
  kept.deflate = WishesOf(last);
  stream.DropFirst(handshake.end);
  if (const auto start = FirstFrameWithRsv(AsBytes(stream.bytes));
      start && !extensions.empty() && !kept.deflate) {
    constexpr size_t kLongestName = 40;
    stream.CutAt(
        *start,
        Cat("its frames use the extension ",
            extensions.substr(
                0, std::min(extensions.find_first_of(";,"), kLongestName)),
            ", which wsfuzz does not play (switch it off, or bring a HAR)"));
  }
  return {std::move(name), receiver, std::move(stream), std::move(kept)};
}

absl::StatusOr<Traffic> ReadHttpStream(std::string_view contents) {
  const CapturedHandshake handshake = FindHandshake(contents);
  const std::string_view frames = contents.substr(handshake.end);
  if (handshake.outcome == CapturedHandshake::kCutShort) {
    return Error("this HTTP stream ends within a message, before any frame");
  }
  if (StartsAsHttp(frames)) {
    return Error(
        "this HTTP stream mixes both directions: save one at a time, or "
        "import the capture");
  }
  if (handshake.outcome != CapturedHandshake::kUpgrade) {
    return Error("this HTTP stream has no upgrade to WebSocket",
                 handshake.is_request ? "" : ": the answer is ",
                 handshake.status);
  }
  if (IsPlainText(frames)) {
    return Error(
        "text follows the upgrade, in place of frames: save the stream as raw "
        "bytes");
  }
  Traffic traffic;
  traffic.Add(
      FromUpgrade("", {std::string(contents), {handshake.end, contents.size()}},
                  handshake, {}));
  return traffic;
}

}  // namespace wsfuzz
