// The judge of handshakes, on made-up observations.

#include <gtest/gtest.h>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/handshake/judge.h"
#include "fuzz/scenario/tests/support.h"

namespace wsfuzz {
namespace {

std::string HeadFor(Role receiver, std::string_view edits) {
  Bindings bindings;
  bindings.key = "d3NmdXp6IGhhbmRzaGFrZQ==";
  return Bind(*ScenarioOf(Cat("handshake;", edits)).settings.handshake,
              receiver, bindings)
      .bytes;
}

// The first finding on a library of that role. A strict one is in brackets.
std::string FirstFinding(Role role, std::string_view request_edits,
                         std::string_view response_edits, bool opens) {
  const std::string request = HeadFor(Role::kServer, request_edits);
  const std::string response = HeadFor(Role::kClient, response_edits);
  const bool is_server = role == Role::kServer;
  OpeningCase played{
      .role = role,
      .application = Application::Of(
          *ScenarioOf(Cat("handshake;", request_edits)).settings.handshake),
      .received = is_server ? request : response,
      .before = {is_server ? "" : request},
      .after = {is_server ? response : request},
      .head_limit = 5000};
  played.after.has_ended = !opens;
  if (opens) played.after.opened = "";
  const std::vector<library::Finding> findings = JudgeOpening(played).findings;
  if (findings.empty()) return "";
  const std::string signature = findings[0].Signature();
  return findings[0].level == RequirementLevel::kMust
             ? signature
             : Cat("[", signature, "]");
}

TEST(HandshakeJudge, AServerThatUpgrades) {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"", "", ""},
      {R"(head set "connection: a,, UPGRADE")", "", ""},
      {R"(head add "X-A: a" 0d0a " b")", "", ""},
      {R"(head start "GET / HTTP/1.0")", "",
       "H-01 HTTP version wrongly accepted"},
      {R"(head set "Upgrade: websockets")", "",
       "H-01 Upgrade wrongly accepted"},
      {R"(head drop "Sec-WebSocket-Key")", "", "H-02 missing key accepted"},
      {R"(head add "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==")", "",
       "[H-02 second key accepted]"},
      {R"(head set "Sec-WebSocket-Version: 8")", "",
       "H-03 other version accepted"},
      {"", R"(head set "Sec-WebSocket-Accept: {accept-case}")",
       "H-04 wrong accept value sent"},
      {"", R"(head add "Sec-WebSocket-Protocol: a")",
       "H-07 unoffered subprotocol named"},
      {R"(head add "Sec-WebSocket-Protocol: a b")", "",
       "[H-07 bad offer accepted]"},
      {"", R"(head add "Sec-WebSocket-Extensions: a")",
       "H-08 unoffered extension named"},
      {R"(head add "Host: a")", "", "[H-10 second Host accepted]"},
      {R"(head add "X-A: " 61*5000)", "",
       "[H-12 head past the limit accepted]"}};
  for (const auto& [request, response, finding] : cases) {
    EXPECT_EQ(FirstFinding(Role::kServer, request, response, true), finding);
  }
}

TEST(HandshakeJudge, AServerThatRefuses) {
  const std::pair<const char*, const char*> cases[] = {
      {R"(head drop "Host")", ""},
      {R"(head add "Cookie: a")", ""},
      {R"(head add "X-A: " 61*4096)", ""},
      {"", "[H-01 valid request refused]"},
      {R"(head set "Sec-WebSocket-Version: 8")", "H-03 versions not named"}};
  for (const auto& [request, finding] : cases) {
    EXPECT_EQ(FirstFinding(Role::kServer, request,
                           R"(head start "HTTP/1.1 400 A")", false),
              finding);
  }
}

TEST(HandshakeJudge, AClient) {
  const std::tuple<const char*, const char*, bool, const char*> cases[] = {
      {"", "", true, ""},
      {"", R"(head drop "Upgrade")", false, ""},
      {"", "", false, "[H-06 valid response refused]"},
      {R"(head drop "Host")", "", true, "H-05 invalid request sent"},
      {"", R"(head set "Sec-WebSocket-Accept: {accept-short}")", true,
       "H-06 wrong accept value accepted"},
      {"", R"(head add "Sec-WebSocket-Protocol: a")", true,
       "H-07 unoffered subprotocol accepted"},
      {"", R"(head add "Sec-WebSocket-Extensions: a")", true,
       "H-08 unoffered extension accepted"},
      {R"(app path 2f0a "Injected"; head add "Injected: a")", "", true,
       "H-13 line added"}};
  for (const auto& [request, response, opens, finding] : cases) {
    EXPECT_EQ(FirstFinding(Role::kClient, request, response, opens), finding);
  }
}

}  // namespace
}  // namespace wsfuzz
