#include "fuzz/monitors/variants.h"

#include <algorithm>
#include <utility>

#include "fuzz/base/random.h"
#include "fuzz/monitors/reference_parse.h"

namespace wsfuzz {
namespace {

// Finer cuts than this many cost more than they find.
constexpr size_t kMostPieces = 96;

void AddRead(std::vector<Reads>& reads, size_t size) {
  if (!reads.empty() && reads.back().size == size) {
    ++reads.back().count;
  } else {
    reads.push_back({size});
  }
}

// Cuts the first `live` bytes as `next_size` says, and otherwise only at calls.
template <typename NextSize>
std::vector<Reads> CutStream(const Script& script, size_t live,
                             NextSize next_size) {
  std::vector<Reads> reads;
  reads.reserve(std::min(live, kMostPieces) + script.calls.size() + 1);
  size_t offset = 0;
  const auto cut_until = [&](size_t end) {
    while (offset < end) {
      const size_t size =
          std::min(offset < live ? next_size() : SIZE_MAX, end - offset);
      AddRead(reads, size);
      offset += size;
    }
  };
  for (const Call& call : script.calls) cut_until(call.offset);
  cut_until(script.wire.size());
  return reads;
}

size_t CountReads(const std::vector<Reads>& reads) {
  size_t count = 0;
  for (const Reads& run : reads) count += run.count;
  return count;
}

// Maps offsets, asked for in rising order, to what they are without `gaps`.
class OffsetMap {
 public:
  explicit OffsetMap(const std::vector<const Frame*>& gaps) : gaps_(gaps) {}

  size_t operator()(size_t offset) {
    for (; next_ < gaps_.size() && gaps_[next_]->end <= offset; ++next_) {
      removed_ += gaps_[next_]->end - gaps_[next_]->start;
    }
    if (next_ < gaps_.size()) offset = std::min(offset, gaps_[next_]->start);
    return offset - removed_;
  }

 private:
  const std::vector<const Frame*>& gaps_;
  size_t next_ = 0;
  size_t removed_ = 0;
};

}  // namespace

std::vector<Recut> RecutsOf(const Script& script, const ReferenceParse& parse,
                            bool many) {
  // Past the connection's end and one more header, all bytes are alike.
  const size_t live =
      std::min(script.wire.size(),
               parse.end ? parse.end->offset + kLongestHeader : SIZE_MAX);
  std::vector<Recut> recuts;
  if (script.wire.size() < 2) return recuts;

  std::vector<Reads> fewest = CutStream(script, 0, [] { return SIZE_MAX; });
  if (CountReads(fewest) != CountReads(script.reads)) {
    recuts.push_back({"when reads are joined", std::move(fewest)});
  }
  const bool is_short = live <= kMostPieces;
  if (is_short) {
    recuts.push_back({"in reads of one byte",
                      CutStream(script, live, [] { return size_t{1}; })});
  }
  Random random(live);
  for (int i = is_short ? 1 : 0; i < (many ? 4 : 1); ++i) {
    const size_t longest = std::max(size_t{2} << i, 8 * live / kMostPieces);
    recuts.push_back({"in reads of uneven sizes", CutStream(script, live, [&] {
                        return random.Between(1, random.OneIn(2) ? 3 : longest);
                      })});
  }
  return recuts;
}

std::vector<Recut> RecutsOf(const Script& script) {
  return RecutsOf(script, ParseRun(script, {}), /*many=*/false);
}

std::optional<Script> WithoutControls(const Script& script,
                                      const ReferenceParse& parse) {
  const Stream& received = parse.received;
  if (received.messages.empty()) return std::nullopt;
  std::vector<const Frame*> gaps;
  for (const Frame& frame : received.frames) {
    if (frame.inside_message && IsControl(frame.header.opcode) &&
        frame.end < received.messages.back().end) {
      gaps.push_back(&frame);
    }
  }
  if (gaps.empty()) return std::nullopt;

  Script variant{.settings = script.settings, .calls = script.calls};
  const ByteView wire = script.wire;
  size_t offset = 0;
  for (const Frame* gap : gaps) {
    Append(variant.wire, wire.subspan(offset, gap->start - offset));
    offset = gap->end;
  }
  Append(variant.wire, wire.subspan(offset));

  OffsetMap map_call(gaps);
  for (Call& call : variant.calls) call.offset = map_call(call.offset);
  OffsetMap map_cut(gaps);
  size_t done = 0;
  offset = 0;
  for (const Reads& run : script.reads) {
    for (size_t i = 0; i < run.count; ++i) {
      const size_t cut = map_cut(offset += run.size);
      if (cut > done) AddRead(variant.reads, cut - done);
      done = cut;
    }
  }
  return variant;
}

}  // namespace wsfuzz
