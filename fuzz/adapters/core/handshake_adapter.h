// The core's opening handshake, with the application that docs/behaviour.md
// describes for an endpoint under test.

#ifndef WSFUZZ_FUZZ_ADAPTERS_CORE_HANDSHAKE_ADAPTER_H_
#define WSFUZZ_FUZZ_ADAPTERS_CORE_HANDSHAKE_ADAPTER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "host.h"
#include "wsfuzz/core/handshake.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz::core {

class HandshakeAdapter {
 public:
  // A client sends its request at once. Each call that writes tries `output`
  // first. `deflate` is null unless compression is turned on.
  HandshakeAdapter(wsfuzz_host* host, const wsfuzz_config& config,
                   const wsfuzz_opening& opening,
                   const wsfuzz_deflate_options* deflate,
                   std::span<uint8_t> output);

  wsfuzz_host* host() const { return host_; }

  // Returns how many bytes of the read it took.
  size_t Receive(std::span<const uint8_t> read);
  void EndTransport();

  // The connection, once the handshake has succeeded.
  std::optional<Connection> Upgrade(KeySource keys,
                                    const Options& options) const;
  const std::optional<DeflateParameters>& deflate() const {
    return is_server_ ? server_.deflate() : client_.deflate();
  }

 private:
  void SendRequest(const wsfuzz_opening& opening);
  size_t ReceiveRequest(std::span<const uint8_t> read);
  size_t ReceiveResponse(std::span<const uint8_t> read);
  void Answer(size_t taken);

  template <typename Call>
  void WithRoom(const Call& call);
  void ReportOpen(std::string_view subprotocol, size_t taken);
  void ReportFailure(Rule rule, uint16_t status,
                     std::span<const uint8_t> refusal, size_t taken);

  wsfuzz_host* host_;
  bool is_server_;
  std::span<uint8_t> output_;
  Buffer head_;
  // The opening's two arrays, in the core's types.
  Buffer subprotocol_memory_;
  Buffer field_memory_;
  std::span<const std::string_view> subprotocols_;
  std::span<const Field> fields_;
  std::optional<DeflateParameters> wishes_;
  // Only the one for the role is used.
  ServerHandshake server_;
  ClientHandshake client_;
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_FUZZ_ADAPTERS_CORE_HANDSHAKE_ADAPTER_H_
