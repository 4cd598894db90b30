#include "fuzz/executors/opening_recorder.h"

#include <algorithm>

namespace wsfuzz {
namespace {

wsfuzz_string AsCString(const std::string& text) {
  return {text.c_str(), text.size()};
}

}  // namespace

OpeningRecorder::OpeningRecorder(const Settings& settings)
    : settings_(settings), opening_(std::make_shared<Opening>()) {
  const Application& application = opening_->application =
      Application::Of(*settings.handshake);
  for (const std::string& subprotocol : application.subprotocols) {
    subprotocols_.push_back(AsCString(subprotocol));
  }
  for (const auto& [name, value] : application.fields) {
    fields_.push_back({AsCString(name), AsCString(value)});
  }
  given_ = {.path = AsCString(application.path),
            .host = AsCString(application.host),
            .origin = AsCString(application.origin),
            .subprotocols = subprotocols_.data(),
            .subprotocol_count = subprotocols_.size(),
            .fields = fields_.data(),
            .field_count = fields_.size(),
            .head_limit = static_cast<size_t>(
                std::min<uint64_t>(settings.handshake->limit, SIZE_MAX))};
  const std::array<uint8_t, 16> nonce = settings.nonce();
  std::copy(nonce.begin(), nonce.end(), given_.nonce);
  if (const auto& wishes = settings.handshake->deflate) {
    deflate_options_ = {wishes->server.no_context_takeover,
                        wishes->client.no_context_takeover, wishes->server.bits,
                        wishes->client.bits};
  }
}

size_t OpeningRecorder::MostReceived() const {
  Bindings longest = Bindings::ForServer(opening_->application);
  longest.deflate_offer = settings_.handshake->deflate;
  // A client's own offer may bring longer strings into the response.
  constexpr size_t kMostFromOffer = 512;
  return Bind(*settings_.handshake, settings_.role, longest).bytes.size() +
         (longest.deflate_offer ? kMostFromOffer : 0);
}

BoundHead OpeningRecorder::BindHead(ByteView joined) {
  BoundHead head = Bind(
      *settings_.handshake, settings_.role,
      settings_.role == Role::kServer
          ? Bindings::ForServer(opening_->application)
          : Bindings::ForClient(http::Head(AsText(opening_->trace.sent()))));
  is_complete_ = head.is_complete;
  opening_->read_ends = head.read_ends;
  opening_->received = head.bytes;
  if (head.is_complete) opening_->received += AsText(joined);
  return head;
}

void OpeningRecorder::BeginRead(size_t start, size_t end) {
  read_start_ = start;
  read_end_ = end;
  // What a client writes from here on answers frames.
  has_written_head_ |= settings_.role == Role::kClient && is_complete_ &&
                       end == opening_->head_size();
}

void OpeningRecorder::EndHead() {
  read_start_ = read_end_ = opening_->head_size() + 1;
}

ByteView OpeningRecorder::TakeWrite(size_t consumed, ByteView bytes) {
  if (has_written_head_) return bytes;
  size_t size = bytes.size();
  if (settings_.role == Role::kServer &&
      AsText(bytes).find('\n') != std::string_view::npos) {
    // A refusal's body is no frame, and is not parsed again for each write.
    constexpr size_t kLongestAnswer = 1 << 20;
    const ByteView earlier = opening_->trace.sent();
    const std::string all = earlier.size() < kLongestAnswer
                                ? Cat(AsText(earlier), AsText(bytes))
                                : "";
    const http::Head answer = http::FinalResponse(all);
    has_written_head_ =
        answer.is_complete && answer.Status() == http::kSwitchingProtocols;
    if (has_written_head_) size -= answer.rest.size();
  }
  Note(consumed, {Event::kSent}, bytes.first(size));
  return bytes.subspan(size);
}

void OpeningRecorder::Note(size_t consumed, Record record, ByteView data) {
  const bool is_within = consumed != 0 && consumed < head_in_read();
  record.at = {is_within ? read_start_ + consumed : read_end_};
  is_open_ |= record.event == Event::kOpen;
  opening_->trace.Add(record, data);
}

}  // namespace wsfuzz
