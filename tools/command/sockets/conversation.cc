#include "tools/command/sockets/conversation.h"

#include <algorithm>

#include "tools/command/sockets/far_end.h"

namespace wsfuzz::sockets {
namespace {

// Nothing tells us when a process reads or falls asleep, so we look. The first
// pause is about what a program takes over a small frame.
class Backoff {
 public:
  absl::Duration Next() {
    return std::exchange(pause_, std::min(2 * pause_, absl::Milliseconds(4)));
  }
  bool is_long() const { return pause_ > absl::Microseconds(100); }

 private:
  absl::Duration pause_ = absl::Microseconds(20);
};

}  // namespace

bool Conversation::Write(ByteView bytes) {
  Allowance allowance(watch_, time_);
  while (!(bytes = bytes.subspan(connection_.Send(bytes))).empty()) {
    connection_.Receive();
    if (connection_.is_over()) return true;
    if (allowance.IsSpent()) return false;
    connection_.Pause(absl::Milliseconds(10), /*to_send=*/true);
  }
  return true;
}

bool Conversation::AwaitRead(absl::Duration delay) {
  Allowance allowance(watch_, time_ + delay);
  const absl::Time end = absl::Now() + delay;
  for (Backoff backoff; !allowance.IsSpent();) {
    connection_.Pause(backoff.Next());
    // A sleep counts only if the bytes are still unread after it.
    const bool has_slept =
        backoff.is_long() && absl::Now() >= end && watch_.IsAsleep();
    const std::optional<FarEnd> far = FarEndOf(connection_);
    connection_.Receive();
    if (connection_.is_over()) return true;
    if (!far) return false;
    if (far->has_all_bytes && far->unread == 0) return true;
    if (has_slept && far->unread > 0) return false;
  }
  return false;
}

bool Conversation::Settle() {
  Allowance allowance(watch_, time_);
  connection_.Receive();
  for (Backoff backoff; !connection_.is_over();) {
    // In this order, no byte or wake-up can slip between the three looks.
    const std::optional<FarEnd> far = FarEndOf(connection_);
    const bool is_delivered =
        !far ||
        ((far->has_all_bytes || far->unread > 0) && far->unacknowledged == 0);
    const bool is_at_rest = is_delivered && watch_.IsAsleep();
    const bool has_news = connection_.Receive();
    if (is_at_rest && !has_news) break;
    if (allowance.IsSpent()) return false;
    if (!has_news) connection_.Pause(backoff.Next());
  }
  return true;
}

bool Conversation::Await(const std::function<bool()>& is_done,
                         absl::Duration delay) {
  if (is_done()) return true;
  const absl::Time start = absl::Now();
  bool is_last_look = false;
  while (!connection_.is_over() && !is_last_look) {
    const size_t before = connection_.received.size();
    connection_.Pause(start + delay - absl::Now());
    const absl::Duration waited = absl::Now() - start;
    is_last_look = !Settle() || waited >= delay;
    const bool has_news =
        connection_.received.size() > before || connection_.has_ended;
    if (has_news && is_done()) {
      lateness_ = std::max(lateness_, std::min(waited, delay));
      return true;
    }
  }
  return false;
}

}  // namespace wsfuzz::sockets
