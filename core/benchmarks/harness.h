// The transport and the application around a contender, in memory.

#ifndef WSFUZZ_CORE_BENCHMARKS_HARNESS_H_
#define WSFUZZ_CORE_BENCHMARKS_HARNESS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "workload.h"
#include "wsfuzz/core/handshake_checks.h"

namespace wsfuzz::bench {

class Harness {
 public:
  explicit Harness(const Workload& workload)
      : workload_(workload), output_(workload.wire.size()) {}

  const Workload& workload() const { return workload_; }

  // Starts a pass. Counts and sizes are always checked, contents on request.
  void Begin(bool check_contents) {
    check_contents_ = check_contents;
    intact_ = true;
    read_ = written_ = message_bytes_ = 0;
    messages_ = 0;
  }

  // Whether the pass delivered or sent just what the workload holds.
  bool Passed() const {
    if (workload_.direction == Workload::Direction::kSend) {
      return intact_ && written_ == output_.size() &&
             (!check_contents_ || output_ == workload_.wire);
    }
    return intact_ && messages_ == workload_.count &&
           message_bytes_ == workload_.count * workload_.message.size();
  }

  // Copies the next read to a library's own buffer, as a socket would. This is
  // the one copy that every contender pays. Returns zero at the pass's end.
  size_t ReadInto(void* buffer, size_t room) {
    const size_t size =
        std::min({room, workload_.read_size, workload_.wire.size() - read_});
    std::memcpy(buffer, workload_.wire.data() + read_, size);
    read_ += size;
    if (workload_.direction == Workload::Direction::kConnect) [[unlikely]] {
      AnswerKey({static_cast<char*>(buffer), size});
    }
    return size;
  }

  // The same for a library that is handed its input.
  std::span<uint8_t> Read() { return {input_, ReadInto(input_, kReadSize)}; }

  bool has_input() const { return read_ < workload_.wire.size(); }

  void Deliver(const void* data, size_t size) {
    ++messages_;
    message_bytes_ += size;
    if (check_contents_) [[unlikely]] {
      intact_ &= std::string_view(static_cast<const char*>(data), size) ==
                 workload_.message_at(messages_ - 1);
    }
  }

  // Counts a handshake that has succeeded, and forgets the head that it sent.
  void Opened() {
    ++messages_;
    message_bytes_ += workload_.message.size();
    if (check_contents_) [[unlikely]] {
      intact_ &= sent().find(workload_.message) != std::string_view::npos &&
                 sent().ends_with("\r\n\r\n");
    }
    written_ = 0;
  }

  // Sent frames gather in one buffer, to be written out together.
  std::span<uint8_t> room() { return std::span(output_).subspan(written_); }
  void Wrote(size_t size) { written_ += size; }
  void Write(const void* data, size_t size) {
    intact_ &= size <= room().size();
    if (!intact_) return;
    std::memcpy(room().data(), data, size);
    Wrote(size);
  }

 private:
  std::string_view sent() const {
    return {reinterpret_cast<const char*>(output_.data()), written_};
  }

  // A client chooses its own key, so no stored response can hold the accept
  // value. Every contender pays for this alike.
  [[gnu::noinline]] void AnswerKey(std::span<char> response) {
    constexpr std::string_view kName = "Sec-WebSocket-Key: ";
    const size_t name = sent().find(kName);
    intact_ &= name != std::string_view::npos &&
               response.size() == workload_.read_size;
    if (!intact_) return;
    const core::AcceptValue accept =
        core::AcceptValueFor(sent().substr(name + kName.size(), 24));
    std::copy(accept.text.begin(), accept.text.end(),
              response.last(accept.text.size() + 4).begin());
  }

  // On Zen 3, memcpy() is over ten times slower if its target lies a few bytes
  // past its source, modulo a page. So reads go half a page from the wire, not
  // wherever the heap puts them.
  uint8_t* PlaceInput() {
    const uintptr_t distance =
        reinterpret_cast<uintptr_t>(workload_.wire.data()) + kPageSize / 2 -
        reinterpret_cast<uintptr_t>(storage_);
    return storage_ + distance % kPageSize / 64 * 64;
  }

  static constexpr size_t kPageSize = 4096;

  alignas(64) uint8_t storage_[kReadSize + kPageSize] = {};
  const Workload& workload_;
  uint8_t* input_ = PlaceInput();
  std::vector<uint8_t> output_;
  size_t read_ = 0;
  size_t written_ = 0;
  uint32_t messages_ = 0;
  size_t message_bytes_ = 0;
  bool check_contents_ = false;
  bool intact_ = true;
};

}  // namespace wsfuzz::bench

#endif  // WSFUZZ_CORE_BENCHMARKS_HARNESS_H_
