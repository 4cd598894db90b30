#include <array>

#include "absl/strings/escaping.h"
#include "nlohmann/json.hpp"
#include "tools/command/import/readers.h"

namespace wsfuzz {
namespace {

struct HarMessage {
  std::string type;
  std::optional<uint64_t> opcode;
  std::optional<std::string> data;
};

struct HarEntry {
  std::string url;
  uint64_t status = 0;
  std::array<CapturedStream, 2> streams;  // By the role that receives it.

  CapturedStream& To(Role receiver) {
    return streams[static_cast<size_t>(receiver)];
  }
};

// A scenario gets committed, so it must not quote a password or a token.
std::string WithoutSecrets(std::string url) {
  constexpr size_t kLongestUrl = 100;
  url = url.substr(0, url.find_first_of("?#"));
  const size_t host = url.find("://");
  if (host != std::string::npos) {
    const size_t at = url.rfind('@', url.find('/', host + 3));
    if (at != std::string::npos && at > host) {
      url.erase(host + 3, at - host - 2);
    }
  }
  return url.substr(0, kLongestUrl);
}

void AddMessage(const HarMessage& message, HarEntry& entry) {
  constexpr size_t kLongestError = 100;
  const Role receiver = message.type == "send" ? Role::kServer : Role::kClient;
  CapturedStream& stream = entry.To(receiver);
  if (!stream.incomplete.empty()) return;
  std::string payload = message.data.value_or("");
  if (message.type == "error") {
    stream.incomplete =
        Cat("a HAR lacks the bytes behind the browser's error: ",
            payload.substr(0, kLongestError));
  } else if (message.type != "send" && message.type != "receive") {
    for (CapturedStream& either : entry.streams) {
      either.incomplete = "a message's type is neither send nor receive";
    }
  } else if (!message.data || message.opcode.value_or(16) > 15) {
    stream.incomplete = "a message lacks its data or a valid opcode";
  } else if (*message.opcode != 1 &&
             !absl::Base64Unescape(*message.data, &payload)) {
    stream.incomplete = "the data of a binary message is not base64";
  } else {
    Header header{.opcode = static_cast<Opcode>(*message.opcode),
                  .form = ShortestForm(payload.size()),
                  .length = payload.size()};
    if (receiver == Role::kServer) header.key = kDefaultKeys[0];
    Bytes frame;
    AppendHeader(frame, header);
    AppendMasked(frame, AsBytes(payload), header.key);
    stream.bytes += AsText(frame);
    stream.read_ends.push_back(stream.bytes.size());
  }
}

// Most of a HAR is the bodies of other requests, so no tree is built of it.
class HarReader final : public nlohmann::json_sax<nlohmann::json> {
 public:
  absl::StatusOr<Traffic> Read(std::string_view contents) && {
    if (!nlohmann::json::sax_parse(contents.begin(), contents.end(), this)) {
      return Error("the HAR file cannot be read: ", mistake_);
    }
    if (entries_ == 0) return Error("this JSON has no `log.entries`");
    return std::move(traffic_);
  }

  bool start_object(size_t) override { return Enter(); }
  bool start_array(size_t) override { return Enter(); }
  bool end_array() override { return Leave(); }

  bool end_object() override {
    Leave();
    if (IsInEntry({"_webSocketMessages", ""})) {
      AddMessage(std::exchange(message_, {}), entry_);
    } else if (IsInEntry({})) {
      AddEntry(std::exchange(entry_, {}));
    }
    return true;
  }

  bool key(std::string& name) override {
    path_.back() = name;
    return true;
  }

  bool string(std::string& text) override {
    if (IsInEntry({"request", "url"})) entry_.url = text;
    if (IsInEntry({"_webSocketMessages", "", "type"})) message_.type = text;
    if (IsInEntry({"_webSocketMessages", "", "data"})) message_.data = text;
    return true;
  }

  bool number_unsigned(uint64_t number) override {
    if (IsInEntry({"response", "status"})) entry_.status = number;
    if (IsInEntry({"_webSocketMessages", "", "opcode"})) {
      message_.opcode = number;
    }
    return true;
  }

  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(int64_t) override { return true; }
  bool number_float(double, const std::string&) override { return true; }
  bool binary(binary_t&) override { return true; }

  bool parse_error(size_t, const std::string&,
                   const nlohmann::json::exception& error) override {
    // Less the exception's number, and the quoted text, which may be huge.
    const std::string_view what = error.what();
    mistake_ = what.substr(0, what.find("; last read"))
                   .substr(what.find(' ') + 1, 200);
    return false;
  }

 private:
  bool Enter() {
    // A script's chain of callers is the deepest thing that a browser writes.
    constexpr size_t kDeepest = 10'000;
    path_.emplace_back();
    if (path_.size() > kDeepest) mistake_ = Cat("it nests past ", kDeepest);
    return mistake_.empty();
  }

  bool Leave() {
    path_.pop_back();
    return true;
  }

  // Whether the value at hand has these keys within one of `log.entries`.
  bool IsInEntry(std::initializer_list<const char*> keys) const {
    return path_.size() == 3 + keys.size() && path_[0] == "log" &&
           path_[1] == "entries" &&
           std::equal(keys.begin(), keys.end(), path_.begin() + 3);
  }

  void AddEntry(HarEntry entry) {
    ++entries_;
    const bool has_messages = std::any_of(
        entry.streams.begin(), entry.streams.end(),
        [](const CapturedStream& stream) {
          return !stream.bytes.empty() || !stream.incomplete.empty();
        });
    if (!has_messages && entry.status != 101 && !entry.url.starts_with("ws")) {
      return;
    }
    const std::string name =
        Cat("entry ", entries_, " (", WithoutSecrets(entry.url), ")");
    if (!has_messages) {
      traffic_.remarks.push_back(
          entry.status == 101
              ? Cat(name, ": the HAR records no `_webSocketMessages`")
              : Cat(name, ": the upgrade failed, with status ", entry.status));
    }
    for (const Role role : {Role::kServer, Role::kClient}) {
      traffic_.Add(
          {Cat(name, " to the ", Name(role)), role, std::move(entry.To(role))});
    }
  }

  std::vector<std::string> path_;  // The keys; "" within an array.
  HarMessage message_;
  HarEntry entry_;
  size_t entries_ = 0;
  Traffic traffic_;
  std::string mistake_;
};

}  // namespace

absl::StatusOr<Traffic> ReadHar(std::string_view contents) {
  return HarReader().Read(contents);
}

}  // namespace wsfuzz
