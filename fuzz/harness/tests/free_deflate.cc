#include "fuzz/harness/tests/free_deflate.h"

#include <algorithm>
#include <utility>

namespace wsfuzz {
namespace {

constexpr uint8_t kFlushTail[] = {0, 0, 0xff, 0xff};
constexpr int kBetweenBlocksFlag = 128;

void SetInput(z_stream& stream, ByteView bytes) {
  stream.next_in = const_cast<uint8_t*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
}

Bytes WindowIn(z_stream& stream, int (*get)(z_streamp, Bytef*, uInt*)) {
  uInt size = 0;
  get(&stream, nullptr, &size);
  Bytes window(size);
  get(&stream, window.data(), &size);
  return window;
}

}  // namespace

FreeDeflate::FreeDeflate(deflate::Window own, deflate::Window peers,
                         uint64_t seed)
    : own_(own), peers_(peers), random_(seed) {
  // With the smaller window it refuses some distances that pass it.
  inflateInit2(&in_, peers.bits == 0 || random_.OneIn(2) ? -15 : -peers.bits);
}

FreeDeflate::~FreeDeflate() {
  inflateEnd(&in_);
  deflateEnd(&out_);
}

bool FreeDeflate::Inflate(ByteView fragment, bool fin, uint64_t limit,
                          Bytes& message) {
  if (!InflateAll(fragment, limit, message)) return false;
  if (!fin || message.size() > limit) return true;
  if (std::exchange(is_after_final_block_, false)) {
    if (random_.OneIn(2)) return false;
  } else if (!InflateAll(kFlushTail, limit, message) ||
             !(std::exchange(is_after_final_block_, false) ||
               (in_.data_type & kBetweenBlocksFlag) != 0)) {
    return false;
  }
  if (peers_.no_context_takeover && random_.OneIn(2)) inflateReset(&in_);
  return true;
}

bool FreeDeflate::InflateAll(ByteView bytes, uint64_t limit, Bytes& message) {
  SetInput(in_, bytes);
  for (bool has_more = !bytes.empty(); has_more && message.size() <= limit;) {
    uint8_t piece[2048];
    in_.next_out = piece;
    in_.avail_out = sizeof piece;
    const int status = inflate(&in_, Z_SYNC_FLUSH);
    Append(message, {piece, sizeof piece - in_.avail_out});
    is_after_final_block_ = status == Z_STREAM_END;
    has_more = in_.avail_in > 0 || (in_.avail_out == 0 && status == Z_OK);
    if (is_after_final_block_) {
      const Bytes window = WindowIn(in_, inflateGetDictionary);
      inflateReset(&in_);
      inflateSetDictionary(&in_, window.data(),
                           static_cast<uInt>(window.size()));
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      return false;
    }
  }
  return true;
}

Bytes FreeDeflate::Deflate(ByteView data, bool fin) {
  if (!out_.state) StartDeflating({});
  if (random_.OneIn(6)) {
    const ByteView part = data.first(random_.Below(data.size() + 1));
    data = data.subspan(part.size());
    DeflateAll(part, Z_FINISH);
    StartDeflating(WindowIn(out_, deflateGetDictionary));
  }
  const size_t before = unsent_.size();
  DeflateAll(data,
             fin ? random_.Pick({Z_SYNC_FLUSH, Z_FULL_FLUSH})
                 : random_.Pick({Z_NO_FLUSH, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH}));
  if (!fin) return std::exchange(unsent_, {});
  // Zlib does not flush twice in a row.
  unsent_.size() == before ? unsent_.push_back(0)
                           : unsent_.resize(unsent_.size() - sizeof kFlushTail);
  if (own_.no_context_takeover || random_.OneIn(8)) deflateEnd(&out_);
  return std::exchange(unsent_, {});
}

void FreeDeflate::StartDeflating(ByteView dictionary) {
  deflateEnd(&out_);
  // With nine bits zlib stays within 256 bytes, and it refuses eight.
  const int most = own_.bits == 0 ? 15 : std::max<int>(own_.bits, 9);
  deflateInit2(
      &out_, random_.Pick({0, 1, 6}), Z_DEFLATED, random_.OneIn(2) ? -most : -9,
      1, random_.Pick({Z_DEFAULT_STRATEGY, Z_FIXED, Z_HUFFMAN_ONLY, Z_RLE}));
  deflateSetDictionary(&out_, dictionary.data(),
                       static_cast<uInt>(dictionary.size()));
}

void FreeDeflate::DeflateAll(ByteView data, int flush) {
  SetInput(out_, data);
  do {
    uint8_t piece[2048];
    out_.next_out = piece;
    out_.avail_out = sizeof piece;
    ::deflate(&out_, flush);
    Append(unsent_, {piece, sizeof piece - out_.avail_out});
  } while (out_.avail_out == 0);
}

}  // namespace wsfuzz
