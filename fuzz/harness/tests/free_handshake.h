// The free endpoint's opening handshake, which takes each freedom by chance.

#ifndef WSFUZZ_FUZZ_HARNESS_TESTS_FREE_HANDSHAKE_H_
#define WSFUZZ_FUZZ_HARNESS_TESTS_FREE_HANDSHAKE_H_

#include <optional>
#include <string>
#include <vector>

#include "fuzz/base/bytes.h"
#include "fuzz/base/random.h"
#include "fuzz/protocol/deflate_parameters.h"
#include "fuzz/protocol/http.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz {

// It shares HTTP's grammar with the monitors, but no rule.
class FreeHandshake {
 public:
  // What is the same on all connections of one library.
  struct Habits {
    size_t head_limit = 4096;
    bool speaks_version_8 = false;
    bool has_fixed_keys = false;
    uint8_t fewest_bits = 8;  // Of a window that it can compress for.
  };

  FreeHandshake(const Habits& habits, const wsfuzz_config& config,
                const wsfuzz_opening& opening, wsfuzz_host* host, uint64_t seed,
                bool compresses);

  // Returns what belongs to frames.
  ByteView Take(ByteView read);
  bool is_open() const { return is_open_; }
  bool has_failed() const { return has_failed_; }
  const std::optional<deflate::Parameters>& agreed() const { return agreed_; }
  // It has opened on an answer that it does not support.
  bool turns_down() const { return turns_down_; }

 private:
  void SendRequest();
  void TakeRequest(const http::Head& head);
  void TakeResponse(const http::Head& head);
  std::string AnyOffer();
  std::string AnyAnswer(std::string_view offer);
  bool TakeAnswer(std::string_view answer);
  bool Reads(const http::Head& head);
  bool Admits(const http::Head& head);
  void Refuse(bool may_succeed = false);
  void Open(std::string_view subprotocol);
  // The application's string, made harmless. Unset if it is refused.
  std::optional<std::string> Cleaned(const wsfuzz_string& string);
  bool AddOwnFields(std::vector<std::string>& fields);
  std::string Line(std::string_view name, std::string_view value);
  void Write(std::string_view start, std::vector<std::string> fields);

  const Habits habits_;
  const bool is_server_;
  const wsfuzz_opening& opening_;
  wsfuzz_host* host_;
  Random random_;
  std::vector<std::string> subprotocols_;
  std::string key_;
  bool offers_extension_ = false;
  const bool compresses_;
  std::vector<deflate::Parameters> offers_;
  std::optional<deflate::Parameters> agreed_;
  bool turns_down_ = false;
  std::string head_;
  size_t size_ = 0;  // With the interim responses that were skipped.
  bool is_open_ = false;
  bool has_failed_ = false;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_TESTS_FREE_HANDSHAKE_H_
