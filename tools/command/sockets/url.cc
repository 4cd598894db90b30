#include "tools/command/sockets/url.h"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

constexpr std::string_view kSchemeEnd = "://";
constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";

bool IsLoopbackHost(const std::string& host) {
  in_addr four{};
  in6_addr six{};
  if (inet_pton(AF_INET, host.c_str(), &four) == 1) {
    return ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  if (inet_pton(AF_INET6, host.c_str(), &six) == 1) {
    return IN6_IS_ADDR_LOOPBACK(&six);
  }
  return host == "localhost";
}

// Gives what is wrong with it, or nothing.
std::string_view ReadAuthority(std::string_view authority, Url& url) {
  if (authority.find('@') != std::string_view::npos) {
    return "give a user and a password with --header";
  }
  const bool is_bracketed = authority.starts_with('[');
  if (is_bracketed) authority.remove_prefix(1);
  const size_t end = authority.find(is_bracketed ? ']' : ':');
  url.host = absl::AsciiStrToLower(Cat(authority.substr(0, end)));
  in6_addr six{};
  if (is_bracketed ? end == std::string_view::npos ||
                         inet_pton(AF_INET6, url.host.c_str(), &six) != 1
                   : url.host.empty() ||
                         url.host.find_first_not_of(Cat(
                             kLetters, "0123456789-._")) != std::string::npos) {
    return "it names no host";
  }
  authority.remove_prefix(url.host.size() + (is_bracketed ? 1 : 0));
  url.port = 80;
  if (authority.empty()) return "";
  const char* last = authority.data() + authority.size();
  const auto [rest, error] = std::from_chars(&authority[0] + 1, last, url.port);
  const bool is_port =
      authority[0] == ':' && error == std::errc() && rest == last;
  return is_port ? "" : "its port is no number from 0 to 65535";
}

}  // namespace

std::string Url::Authority() const {
  const bool is_six = host.find(':') != std::string::npos;
  return Cat(is_six ? "[" : "", host, is_six ? "]:" : ":", port);
}

std::string Url::AsWs() const { return Cat("ws://", Authority(), resource); }

bool IsUrl(std::string_view name) {
  const std::string lower = absl::AsciiStrToLower(Cat(name));
  const size_t end = lower.find_first_not_of(kLetters);
  return end > 0 && end != std::string::npos &&
         name.substr(end).starts_with(kSchemeEnd);
}

absl::StatusOr<Url> ParseUrl(std::string_view text) {
  const auto refuse = [&](std::string_view why) {
    return Error(Printable(text), ": ", why);
  };
  const std::string scheme =
      absl::AsciiStrToLower(Cat(text.substr(0, text.find(kSchemeEnd))));
  if (scheme == "wss") {
    return refuse(
        "wsfuzz speaks no TLS. Have the program listen without it, and give a "
        "ws:// URL");
  }
  if (!IsUrl(text) || (scheme != "ws" && scheme != "listen")) {
    return refuse("a URL is ws:// for a server, or listen:// for a client");
  }
  if (std::any_of(text.begin(), text.end(), [](char c) {
        return !absl::ascii_isgraph(static_cast<unsigned char>(c)) || c == '#';
      })) {
    return refuse("write a space, a # or what is not ASCII as %XX");
  }
  const std::string_view rest = text.substr(scheme.size() + kSchemeEnd.size());
  const size_t path = std::min(rest.find_first_of("/?"), rest.size());
  Url url{.role = scheme == "ws" ? Role::kServer : Role::kClient,
          .resource = Cat(rest.substr(path).starts_with('/') ? "" : "/",
                          rest.substr(path))};
  const std::string_view mistake = ReadAuthority(rest.substr(0, path), url);
  if (!mistake.empty()) return refuse(mistake);
  return url;
}

absl::Status CheckReach(const Url& url, bool allow_remote) {
  if (allow_remote || IsLoopbackHost(url.host)) return absl::OkStatus();
  return Error(url.host,
               " is not a loopback address. wsfuzz sends much traffic that is "
               "meant to break a program; if this one is yours to test, add "
               "--allow-remote");
}

}  // namespace wsfuzz
