#include "compression.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace wsfuzz::core {
namespace {

// The room for a piece follows the scenario's room for output, so that small
// ones are tried too. The least keeps a bomb from taking a call for each byte.
size_t InflatedSize(const wsfuzz_config& config) {
  constexpr size_t kLeast = 61;
  constexpr size_t kMost = 4096;
  return kLeast + std::min(config.room, kMost - kLeast);
}

}  // namespace

ZlibInflater& LazyCodec::inflater() {
  if (!inflater_) {
    inflater_memory_.emplace(host_, ZlibInflater::kMemorySize);
    inflater_.emplace(inflater_memory_->bytes());
  }
  return *inflater_;
}

Inflater::Progress LazyCodec::Inflate(std::span<const uint8_t> input,
                                      std::span<uint8_t> output) {
  return inflater().Inflate(input, output);
}

bool LazyCodec::EndMessage() { return inflater().EndMessage(); }

void LazyCodec::Forget() { inflater().Forget(); }

void LazyCodec::Restart(int window_bits) {
  if (!deflater_) {
    // zlib clears its hash table at each restart, so this one is small.
    constexpr ZlibOptions kOptions = {.memory_level = 4};
    deflater_memory_.emplace(host_, ZlibDeflater::MemorySize(kOptions));
    deflater_.emplace(deflater_memory_->bytes(), kOptions);
  }
  deflater_->Restart(window_bits);
}

size_t LazyCodec::Deflate(std::span<const uint8_t> data,
                          std::span<uint8_t> output) {
  return deflater_->Deflate(data, output);
}

Compression::Compression(wsfuzz_host* host, const wsfuzz_config& config)
    : host_(host), codec_(host), inflated_(host, InflatedSize(config)) {}

Compression::~Compression() {
  if (!message_.empty()) host_->release(host_, message_.data());
}

std::span<const uint8_t> Compression::Assemble(std::span<const uint8_t> piece,
                                               bool ends_message) {
  if (message_size_ == 0 && ends_message) return piece;
  const size_t size = message_size_ + piece.size();
  if (size > message_.size()) {
    const size_t capacity = std::max(size, 2 * message_.size());
    auto* grown = static_cast<uint8_t*>(host_->allocate(host_, capacity));
    if (!message_.empty()) {
      std::memcpy(grown, message_.data(), message_size_);
      host_->release(host_, message_.data());
    }
    message_ = {grown, capacity};
  }
  if (!piece.empty()) {
    std::memcpy(&message_[message_size_], piece.data(), piece.size());
  }
  message_size_ = ends_message ? 0 : size;
  return message_.first(size);
}

}  // namespace wsfuzz::core
