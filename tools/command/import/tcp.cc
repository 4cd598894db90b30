#include "tools/command/import/tcp.h"

#include <algorithm>

#include "fuzz/base/strings.h"

namespace wsfuzz {
namespace {

std::string FlowKey(const SocketAddress& from, const SocketAddress& to) {
  std::string key(1, from.is_ipv6 ? '6' : '4');
  for (const SocketAddress* address : {&from, &to}) {
    key += AsText(address->ip);
    key += static_cast<char>(address->port >> 8);
    key += static_cast<char>(address->port);
  }
  return key;
}

}  // namespace

void TcpFlow::Add(const Segment& segment) {
  // A reset's numbers and payload are no part of the stream.
  is_reset_ |= segment.rst;
  if (segment.rst) return;
  const int64_t position = PositionOf(segment.sequence) + (segment.syn ? 1 : 0);
  const size_t size = segment.payload.size() + segment.snapped;
  const int64_t end = position + static_cast<int64_t>(size);
  if (segment.syn) syn_ = position;
  if (segment.fin) fin_ = end;
  furthest_ = std::max(furthest_.value_or(end), end);
  if (size == 0) return;
  chunks_.push_back(
      {position, store_.size(), segment.payload.size(), segment.snapped});
  store_ += AsText(segment.payload);
}

void TcpFlow::Acknowledge(uint32_t sequence) {
  const int64_t position = PositionOf(sequence);
  furthest_ = std::max(furthest_.value_or(position), position);
}

bool TcpFlow::IsReopenedBy(const Segment& segment) const {
  if (!segment.syn) return false;
  const int64_t start = PositionOf(segment.sequence) + 1;
  if (syn_) return *syn_ != start;
  return !chunks_.empty() && chunks_.front().position != start;
}

CapturedStream TcpFlow::Reassemble() const {
  std::vector<Chunk> chunks = chunks_;
  std::stable_sort(
      chunks.begin(), chunks.end(),
      [](const Chunk& a, const Chunk& b) { return a.position < b.position; });
  CapturedStream stream;
  if (!syn_ && chunks.empty()) return stream;
  const int64_t start = syn_ ? *syn_ : chunks.front().position;
  // One from before the start is of an earlier connection.
  const std::optional<int64_t> fin = fin_ >= start ? fin_ : std::nullopt;
  std::optional<size_t> disputed;
  size_t sent = 0;  // As far as the chunks so far reach, captured or not.
  bool has_more = false;
  for (const Chunk& chunk : chunks) {
    // A keep-alive probe, or a straggler from an earlier connection.
    if (chunk.position < start || (fin && chunk.position >= *fin)) continue;
    const auto offset = static_cast<size_t>(chunk.position - start);
    has_more = offset > stream.bytes.size();
    if (has_more) break;
    const std::string_view bytes = BytesOf(chunk);
    const std::string_view known =
        std::string_view{stream.bytes}.substr(offset, bytes.size());
    const size_t agreed = CommonPrefix(AsBytes(known), AsBytes(bytes));
    // A keep-alive probe may repeat the last position with any byte.
    if (agreed < known.size() && bytes.size() > 1) {
      disputed = std::min(disputed.value_or(SIZE_MAX), offset + agreed);
    }
    stream.bytes += bytes.substr(known.size());
    if (!bytes.empty()) stream.read_ends.push_back(offset + bytes.size());
    sent = std::max(sent, offset + bytes.size() + chunk.snapped);
  }
  std::vector<size_t>& ends = stream.read_ends;
  std::sort(ends.begin(), ends.end());
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());

  const int64_t end = start + static_cast<int64_t>(stream.bytes.size());
  // A FIN that the capture missed takes up one position.
  has_more |= fin ? *fin > end : *furthest_ > end + 1;
  if (disputed) {
    stream.CutAt(*disputed, "a retransmission holds other bytes");
  } else if (sent > stream.bytes.size()) {
    stream.incomplete =
        "the snap length cut a packet short (capture with `-s 0`)";
  } else if (has_more) {
    stream.incomplete = "the capture has a gap: a segment is missing";
  } else {
    stream.is_closed = fin || is_reset_;
  }
  return stream;
}

std::vector<std::string_view> TcpFlow::Payloads() const {
  std::vector<std::string_view> payloads;
  payloads.reserve(chunks_.size());
  for (const Chunk& chunk : chunks_) payloads.push_back(BytesOf(chunk));
  return payloads;
}

int64_t TcpFlow::PositionOf(uint32_t sequence) const {
  if (!furthest_) return sequence;
  return *furthest_ +
         static_cast<int32_t>(sequence - static_cast<uint32_t>(*furthest_));
}

std::string_view TcpFlow::BytesOf(const Chunk& chunk) const {
  return std::string_view{store_}.substr(chunk.stored_at, chunk.size);
}

void TcpConnections::Add(const Segment& segment) {
  Side& side = latest_[FlowKey(segment.source, segment.destination)];
  if (!side.connection ||
      side.connection->flows[side.index].IsReopenedBy(segment)) {
    TcpConnection& added = all_.emplace_back();
    added.addresses = {segment.source, segment.destination};
    latest_[FlowKey(segment.destination, segment.source)] = {&added, 1};
    side = {&added, 0};
  }
  auto& flows = side.connection->flows;
  flows[side.index].Add(segment);
  if (segment.acknowledged && !segment.rst) {
    flows[1 - side.index].Acknowledge(*segment.acknowledged);
  }
}

}  // namespace wsfuzz
