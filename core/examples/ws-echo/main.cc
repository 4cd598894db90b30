// The command line of ws-echo, a WebSocket echo server on the core.

#include <chrono>
#include <csignal>
#include <cstdint>
#include <exception>
#include <iostream>
#include <optional>
#include <string>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "server.h"

namespace wsfuzz::echo {
namespace {

struct Arguments {
  std::string address = "127.0.0.1";
  int port = 9001;
  int handshake_ms = 10'000;
  int close_ms = 5'000;
};

void AddFlags(CLI::App& app, Arguments& arguments) {
  const CLI::Range up_to_a_day(1, 86'400'000);
  app.option_defaults()->always_capture_default();
  app.add_option("--port", arguments.port, "The port; 0 takes a free one")
      ->check(CLI::Range(0, UINT16_MAX));
  app.add_option("--address", arguments.address, "The IPv4 or IPv6 address");
  app.add_option("--handshake-timeout-ms", arguments.handshake_ms,
                 "How long a client may take over its request")
      ->check(up_to_a_day);
  app.add_option("--close-timeout-ms", arguments.close_ms,
                 "How long a client may hold up the closing")
      ->check(up_to_a_day);
}

int Serve(const Arguments& arguments) {
  error_code error;
  const Tcp::endpoint endpoint(asio::ip::make_address(arguments.address, error),
                               static_cast<uint16_t>(arguments.port));
  if (error) {
    std::cerr << "ws-echo: not an IP address: " << arguments.address << "\n";
    return 2;
  }
  std::optional<Server> server;
  try {
    server.emplace(endpoint,
                   Timeouts{std::chrono::milliseconds(arguments.handshake_ms),
                            std::chrono::milliseconds(arguments.close_ms)});
  } catch (const boost::system::system_error& failure) {
    std::cerr << "ws-echo: cannot listen on " << endpoint << ": "
              << failure.code().message() << "\n";
    return 2;
  }
  std::signal(SIGPIPE, SIG_IGN);  // Whoever reads our output may leave.
  std::cout << "Listening on ws://" << server->endpoint() << std::endl;
  server->Run();
  return 0;
}

int Run(int argc, char** argv) {
  CLI::App app("Sends each WebSocket message back, up to 16 MiB.", "ws-echo");
  Arguments arguments;
  AddFlags(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return Serve(arguments);
}

}  // namespace
}  // namespace wsfuzz::echo

int main(int argc, char** argv) {
  try {
    return wsfuzz::echo::Run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "ws-echo: " << error.what() << "\n";
    return 2;
  }
}
