#include "fuzz/ipc/relay.h"

#include <sys/socket.h>

#include <cerrno>

#include "fuzz/ipc/result.h"
#include "fuzz/ipc/serializer.h"
#include "fuzz/scenario/engine_form.h"

namespace wsfuzz {
namespace {

bool ReceiveAll(int socket, std::span<uint8_t> rest) {
  while (!rest.empty()) {
    const ssize_t size = recv(socket, rest.data(), rest.size(), 0);
    if (size == 0 || (size < 0 && errno != EINTR)) return false;
    if (size > 0) rest = rest.subspan(static_cast<size_t>(size));
  }
  return true;
}

}  // namespace

bool SendPacket(int socket, ByteView body) {
  Bytes packet;
  AppendBigEndian(packet, body.size(), kPacketSizeWidth);
  Append(packet, body);
  for (ByteView rest = packet; !rest.empty();) {
    const ssize_t size = send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (size < 0 && errno != EINTR) return false;
    if (size > 0) rest = rest.subspan(static_cast<size_t>(size));
  }
  return true;
}

std::optional<Bytes> ReceivePacket(int socket) {
  uint8_t size[kPacketSizeWidth];
  if (!ReceiveAll(socket, size)) return std::nullopt;
  Bytes body(static_cast<size_t>(ByteCursor(size).BigEndian(sizeof size)));
  if (!ReceiveAll(socket, body)) return std::nullopt;
  return body;
}

static void TransferWith(Serializer& serializer, Capabilities& capabilities) {
  for (size_t i = 0; i < std::size(kAbsences); ++i) {
    const auto capability = static_cast<Capability>(i);
    if (serializer.Transferred(capabilities.Has(capability))) {
      capabilities.Add(capability);
    }
  }
}
static auto FieldsOf(Profile& of) {
  return std::tie(of.name, of.capabilities, of.least_limit, of.most_limit,
                  of.limit_counting.binds_control, of.echoes, of.most_reads);
}
static auto FieldsOf(Reads& of) { return std::tie(of.size, of.count); }
static auto FieldsOf(CounterHit& of) { return std::tie(of.index, of.count); }
static auto FieldsOf(RelayAnswer& of) {
  return std::tie(of.trace, of.coverage, of.last_words, of.exit_status);
}

Bytes EncodeProfile(const Profile& profile) { return Serialize(profile); }
Profile DecodeProfile(ByteView bytes) { return Deserialize<Profile>(bytes); }

Bytes EncodeScript(const Script& script, std::span<const Reads> reads) {
  Serializer writer;
  writer.Transferred(ByteView(EncodeEngineForm({script.settings})));
  writer.Transferred(ByteView(script.wire));
  writer.Transferred(std::vector(reads.begin(), reads.end()));
  return std::move(writer.out);
}

Script DecodeScript(ByteView bytes) {
  Serializer reader{ByteCursor(bytes)};
  const ByteView settings = reader.Transferred(ByteView());
  return {DecodeEngineForm(settings, std::nullopt, UINT64_MAX).settings,
          ToBytes(reader.Transferred(ByteView())),
          reader.Transferred(std::vector<Reads>())};
}

Bytes EncodeAnswer(RelayAnswer answer) { return Serialize(std::move(answer)); }
RelayAnswer DecodeAnswer(ByteView bytes) {
  return Deserialize<RelayAnswer>(bytes);
}

}  // namespace wsfuzz
