#include "fuzz/protocol/inflater.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace wsfuzz::deflate {
namespace {

bool StopAt(Trouble trouble, std::string_view reason, Inflation& message) {
  message.trouble = trouble;
  message.reason = reason;
  return false;
}

}  // namespace

Inflation Inflater::Take(ByteView payload, bool is_finished, uint64_t limit) {
  const size_t start = output_.size();
  const size_t final_end = final_end_;
  Parse parse = ParseBlocks(payload);
  Stop stop = parse.stop;
  Inflation message{start};
  Follow(std::move(parse), limit, message);
  if (message.trouble != Trouble::kNone || !is_finished) return message;
  if (stop == Stop::kAtStoredLengths) return message;
  if (stop == Stop::kAfterFinalBlock) {
    StopAt(Trouble::kCutAtFinalBlock, "it stops right after a final block",
           message);
    return message;
  }

  // The tail is then read as whatever its bits happen to mean.
  Bytes with_tail = ToBytes(payload);
  AppendBigEndian(with_tail, kLongestStored, 4);
  parse = ParseBlocks(with_tail);
  stop = parse.stop;
  output_.resize(start);
  final_end_ = final_end;
  Inflation longer{start};
  Follow(std::move(parse), limit, longer);
  if (longer.trouble == Trouble::kTooLong) return longer;
  longer.blocks = std::move(message.blocks);
  const bool is_inside =
      stop == Stop::kInsideBlock || stop == Stop::kAtStoredLengths;
  if (longer.trouble == Trouble::kCorrupt ||
      (longer.trouble == Trouble::kNone && is_inside)) {
    StopAt(Trouble::kUnfinished,
           "with 00 00 ff ff added, it does not end with a whole block",
           longer);
  } else {
    StopAt(Trouble::kOddEnding,
           "00 00 ff ff does not make its last block an empty stored one",
           longer);
  }
  return longer;
}

void Inflater::Follow(Parse parse, uint64_t limit, Inflation& message) {
  message.blocks = std::move(parse.blocks);
  for (const Block& block : message.blocks) {
    for (const Token& token : block.tokens) {
      const bool goes_on = Follow(token, limit, message);
      message.size = output_.size() - message.start;
      if (!goes_on) return;
    }
    if (!block.is_final) continue;
    message.has_final_block = true;
    final_end_ = output_.size();
  }
  if (parse.stop == Stop::kCorrupt || parse.stop == Stop::kDisputed) {
    StopAt(
        parse.stop == Stop::kCorrupt ? Trouble::kCorrupt : Trouble::kDisputed,
        parse.reason, message);
  }
}

bool Inflater::Follow(const Token& token, uint64_t limit, Inflation& message) {
  const size_t end = output_.size();
  const size_t distance = token.distance;
  if (distance > end) {
    return StopAt(Trouble::kCorrupt, "a distance reaches before the first byte",
                  message);
  }
  message.farthest = std::max(message.farthest, distance);
  message.reaches_behind_final_block |= distance > end - final_end_;
  message.reaches_earlier_message |= distance > message.size;
  if (distance > message.size && window_.no_context_takeover) {
    return StopAt(Trouble::kIntoEarlierMessage,
                  "a distance reaches into an earlier message", message);
  }
  if (distance > window_.size()) {
    return StopAt(Trouble::kPastWindow, "a distance passes the agreed window",
                  message);
  }
  const uint64_t room = limit - message.size;
  const auto size = static_cast<size_t>(std::min(token.size(), room));
  if (token.is_match()) {
    output_.resize(end + size);
    // What is copied has the distance for its period, so the source can grow.
    for (size_t done = 0; done < size; done += distance + done) {
      std::memcpy(&output_[end + done], &output_[end - distance],
                  std::min(distance + done, size - done));
    }
  } else {
    Append(output_, ByteView(token.literals).first(size));
  }
  return token.size() <= room ||
         StopAt(Trouble::kTooLong, "it inflates past the limit", message);
}

}  // namespace wsfuzz::deflate
