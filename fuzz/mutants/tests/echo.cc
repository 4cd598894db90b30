// Usage: mutant_echo PORT [SCENARIO]
//
// An echo server or client on the implementation that WSFUZZ_IMPL names, for
// one connection at a time. It takes its role, its kernels, its alignment, its
// subprotocols and its wishes for compression from the scenario.

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>

#include "fuzz/base/random.h"
#include "fuzz/base/setup.h"
#include "fuzz/executors/session.h"
#include "fuzz/harness/configuration.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

constexpr size_t kMostReceived = 1 << 19;

// Gives how many bytes it has added to `wire`.
size_t ReceiveInto(Bytes& wire, int socket) {
  uint8_t block[1 << 16];
  const auto size = static_cast<size_t>(
      std::max<ssize_t>(recv(socket, block, sizeof block, 0), 0));
  Append(wire, {block, size});
  return wire.size() <= kMostReceived ? size : 0;
}

void Echo(int socket, const InProcessExecutor& executor,
          const Settings& settings) {
  const auto write = [&](ByteView bytes) {
    send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    return bytes.size();
  };
  Session session(executor, settings, kMostReceived);
  const Trace& trace = session.trace();
  const Trace& opening = trace.opening->trace;
  Bytes wire;
  size_t written_of_head = write(opening.sent());
  for (size_t seen = 0, written = 0; trace.final_state() != State::kClosed &&
                                     opening.final_state() != State::kClosed;) {
    const size_t size = ReceiveInto(wire, socket);
    if (size == 0) return;
    session.Receive(wire, {size});
    for (; seen < trace.records().size(); ++seen) {
      const Record record = trace.records()[seen];
      if (!IsMessage(record.event)) continue;
      session.Make({.action = SendCall{.opcode = record.event == Event::kText
                                                     ? Opcode::kText
                                                     : Opcode::kBinary,
                                       .data = ToBytes(trace.DataOf(record))}});
    }
    written_of_head += write(opening.sent().subspan(written_of_head));
    written += write(trace.sent().subspan(written));
  }
}

Settings SettingsLike(const Settings& given) {
  Settings settings;
  Handshake& handshake = settings.handshake.emplace();
  settings.kernels = given.kernels;
  settings.alignment = given.alignment;
  if (!given.handshake) return settings;
  settings.role = given.role;
  settings.target = given.target;
  handshake.deflate = given.handshake->deflate;
  for (const HandshakeEdit& edit : given.handshake->edits) {
    if (edit.kind == HandshakeEdit::Kind::kProtocol) {
      handshake.edits.push_back(edit);
    }
  }
  return settings;
}

void Serve(std::span<char*> words) {
  if (words.empty()) ExitOverSetup("name a port");
  Settings settings = SettingsLike(
      words.size() > 1
          ? std::get<Scenario>(ReadTextForm(ContentsOrExit(words[1]))).settings
          : Settings());
  const Configuration config = ConfigurationFromEnvironment();
  const auto& executor = static_cast<const InProcessExecutor&>(*config.impl);
  const sockaddr_in place{AF_INET,
                          htons(static_cast<uint16_t>(std::atoi(words[0]))),
                          {htonl(INADDR_LOOPBACK)}};
  const auto* address = reinterpret_cast<const sockaddr*>(&place);
  const int yes = 1;
  for (Random random(static_cast<uint64_t>(getpid()));
       settings.role == Role::kClient;) {
    const int client = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    if (connect(client, address, sizeof place) != 0) return;
    settings.keys.resize(4);
    for (Key& key : settings.keys) {
      for (uint8_t& byte : key) byte = static_cast<uint8_t>(random.Next());
    }
    Echo(client, executor, settings);
    close(client);
  }
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  if (bind(listener, address, sizeof place) != 0 ||
      listen(listener, SOMAXCONN) != 0) {
    ExitOverFile(words[0]);
  }
  for (int socket = 0; (socket = accept(listener, nullptr, nullptr)) >= 0;) {
    Echo(socket, executor, settings);
    close(socket);
  }
}

}  // namespace
}  // namespace wsfuzz

int main(int argc, char** argv) { wsfuzz::Serve({argv + 1, argv + argc}); }
