// The limit: each read is copied, then XORed in aligned vectors, unparsed.

#include <benchmark/benchmark.h>

#include "contender.h"

namespace wsfuzz::bench {
namespace {

using Vector = uint32_t __attribute__((vector_size(64), may_alias));

// Whole vectors only: the harness's buffer is aligned, and has room for them.
[[gnu::always_inline]] inline void XorVectors(std::span<uint8_t> read) {
  auto* vectors = reinterpret_cast<Vector*>(read.data());
  const size_t count = (read.size() + sizeof(Vector) - 1) / sizeof(Vector);
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) vectors[i] ^= 0x3D21FA37U;
}

#if defined(__x86_64__) || defined(__i386__)
[[gnu::target("avx512f")]] void XorAvx512(std::span<uint8_t> read) {
  XorVectors(read);
}
[[gnu::target("avx2")]] void XorAvx2(std::span<uint8_t> read) {
  XorVectors(read);
}
#endif

void XorWidest(std::span<uint8_t> read) {
#if defined(__x86_64__) || defined(__i386__)
  if (__builtin_cpu_supports("avx512f")) return XorAvx512(read);
  if (__builtin_cpu_supports("avx2")) return XorAvx2(read);
#endif
  XorVectors(read);
}

class Xor : public Contender {
 public:
  explicit Xor(Harness& harness) : harness_(harness) {}

  void ReceiveAll() override {
    for (auto read = harness_.Read(); !read.empty(); read = harness_.Read()) {
      XorWidest(read);
      benchmark::ClobberMemory();
    }
  }

  void SendAll() override {}

 private:
  Harness& harness_;
};

}  // namespace

std::unique_ptr<Contender> MakeXor(Harness& harness) {
  return std::make_unique<Xor>(harness);
}

}  // namespace wsfuzz::bench
