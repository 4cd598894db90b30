#include "wsfuzz/core/deflate_negotiation.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gtest/gtest.h"
#include "support.h"
#include "wsfuzz/core/handshake.h"

namespace wsfuzz::core {
namespace {

// Spells out "pmd", "snct", "cnct", "smwb" and "cmwb".
std::string InFull(std::string text) {
  const std::string_view words[][2] = {{"pmd", "permessage-deflate"},
                                       {"snct", "server_no_context_takeover"},
                                       {"cnct", "client_no_context_takeover"},
                                       {"smwb", "server_max_window_bits"},
                                       {"cmwb", "client_max_window_bits"}};
  for (const auto& [brief, full] : words) {
    for (size_t at = 0; (at = text.find(brief)) != text.npos;) {
      text.replace(at, brief.size(), full);
    }
  }
  return text;
}

std::string AnswerFor(const std::string& offers,
                      const DeflateParameters& wishes = {}) {
  const std::string value = InFull(offers);
  const Field fields[] = {{"Extensions", value}};
  const auto agreed = NegotiateDeflate({Fields(fields), "Extensions"}, wishes);
  return agreed ? std::string(DeflateAnswer(*agreed).view()) : "declined";
}

// The ID of the rule that a 101 with these extensions breaks.
std::string RuleBrokenBy(const std::string& answer,
                         const std::optional<DeflateParameters>& offer,
                         std::string_view subprotocol = "chat") {
  const std::string value = InFull(answer);
  const AcceptValue accept = AcceptValueFor("key");
  const Field fields[] = {{"Upgrade", "websocket"},
                          {"Connection", "Upgrade"},
                          {"Sec-WebSocket-Accept", accept.view()},
                          {"Sec-WebSocket-Protocol", subprotocol},
                          {"Sec-WebSocket-Extensions", value}};
  const std::string_view offered[] = {"chat"};
  Response response = {.status = 101, .fields = Fields(fields)};
  return RuleId(CheckResponse(response, "key", offered, offer));
}

constexpr const char* kInvalidElements[] = {"pmd; x",
                                            "pmd; snct; snct",
                                            "pmd; cnct; cnct",
                                            "pmd; smwb=9; smwb=9",
                                            "pmd; cmwb; cmwb",
                                            "pmd; cmwb=9; cmwb=9",
                                            "pmd; snct=1",
                                            "pmd; cnct=true",
                                            "pmd; smwb",
                                            "pmd; smwb=7",
                                            "pmd; smwb=16",
                                            "pmd; smwb=0",
                                            "pmd; smwb=08",
                                            "pmd; smwb=\"010\"",
                                            "pmd; smwb=264",
                                            "pmd; smwb=4294967306",
                                            "pmd; smwb=+9",
                                            "pmd; smwb=9x",
                                            "pmd; cmwb=7",
                                            "pmd; cmwb=16",
                                            "pmd; cmwb=0",
                                            "pmd; Server_no_context_takeover",
                                            "Permessage-Deflate"};

TEST(DeflateNegotiationTest, PassesOverEachInvalidOffer) {
  for (const std::string offer : kInvalidElements) {
    EXPECT_EQ(AnswerFor(offer), "declined") << offer;
    EXPECT_EQ(AnswerFor(offer + ", other, pmd; smwb=11, pmd"),
              InFull("pmd; smwb=11"))
        << offer;
  }
  EXPECT_EQ(AnswerFor("pmd;"), "declined");
  EXPECT_EQ(AnswerFor("pmd; cmwb="), "declined");
}

TEST(DeflateNegotiationTest, AnswersWithWhatIsOfferedOrWished) {
  EXPECT_EQ(AnswerFor("pmd"), InFull("pmd"));
  EXPECT_EQ(AnswerFor("pmd; cmwb"), InFull("pmd"));
  EXPECT_EQ(AnswerFor("pmd;cmwb = \"1\\5\" ;smwb=\"8\"; cnct;\tsnct"),
            InFull("pmd; snct; cnct; smwb=8; cmwb=15"));
  constexpr DeflateParameters kWishes = {true, true, 10, 12};
  EXPECT_EQ(AnswerFor("pmd", kWishes), InFull("pmd; snct; cnct; smwb=10"));
  EXPECT_EQ(AnswerFor("pmd; cmwb; smwb=9", kWishes),
            InFull("pmd; snct; cnct; smwb=9; cmwb=12"));
  EXPECT_EQ(AnswerFor("pmd; cmwb=11; smwb=15", kWishes),
            InFull("pmd; snct; cnct; smwb=10; cmwb=11"));
}

TEST(DeflateNegotiationTest, OffersAClientWindowOf15WithNoValue) {
  EXPECT_EQ(DeflateOffer({}).view(), InFull("pmd"));
  EXPECT_EQ(DeflateOffer({false, true, 15, 15}).view(),
            InFull("pmd; cnct; smwb=15; cmwb"));
  EXPECT_EQ(DeflateOffer({true, false, 0, 8}).view(),
            InFull("pmd; snct; cmwb=8"));
}

TEST(DeflateNegotiationTest, ClientFailsOnAnAnswerThatIsInvalidOrDoesNotFit) {
  constexpr DeflateParameters kOpen = {.client_max_window_bits = 10};
  for (const char* answer : kInvalidElements) {
    EXPECT_EQ(RuleBrokenBy(answer, kOpen), "D-03") << answer;
  }
  EXPECT_EQ(RuleBrokenBy("pmd; cmwb", kOpen), "D-03");
  EXPECT_EQ(RuleBrokenBy("pmd, pmd", kOpen), "D-03");
  EXPECT_EQ(RuleBrokenBy("pmd; snct; cnct; smwb=8; cmwb=15", kOpen), "");

  constexpr DeflateParameters kDemanding = {true, true, 10, 0};
  EXPECT_EQ(RuleBrokenBy("pmd; snct; smwb=10", kDemanding), "");
  for (const char* answer : {"pmd; smwb=10", "pmd; snct", "pmd; snct; smwb=11",
                             "pmd; snct; smwb=10; cmwb=15"}) {
    EXPECT_EQ(RuleBrokenBy(answer, kDemanding), "D-03") << answer;
  }
}

TEST(DeflateNegotiationTest, ClientChecksTheRowsInOrder) {
  const DeflateParameters offer;
  EXPECT_EQ(RuleBrokenBy("pmd", std::nullopt), "H-08");
  for (const char* answer : {"", ",", "other", "pmd; x, other", "pmd;"}) {
    EXPECT_EQ(RuleBrokenBy(answer, offer, "unoffered"), "H-08") << answer;
  }
  EXPECT_EQ(RuleBrokenBy("pmd; x", offer, "unoffered"), "D-03");
  EXPECT_EQ(RuleBrokenBy("pmd", offer, "unoffered"), "H-07");
}

struct DeflateHandshakes {
  // Returns the last lines of the request and of the 101.
  std::string Run(const std::optional<DeflateParameters>& offer,
                  const std::optional<DeflateParameters>& wishes) {
    static constexpr std::string_view kChat[] = {"chat"};
    const Field fields[] = {{"A", "b"}};
    uint8_t wire[512];
    SendResult sent = client.SendRequest({.host = "h",
                                          .subprotocols = kChat,
                                          .fields = fields,
                                          .deflate = offer},
                                         {}, wire);
    if (sent.status == SendStatus::kInvalidHead) return "offer refused";
    const Bytes request = Copy({wire, sent.written});
    EXPECT_EQ(server.Receive(View(request), wire).type,
              HandshakeEvent::Type::kRequest);
    const Acceptance acceptance = {"chat", fields, wishes};
    EXPECT_NE(server.Accept(acceptance, {}).status, SendStatus::kSent);
    EXPECT_FALSE(server.deflate());
    sent = server.Accept(acceptance, wire);
    if (sent.status == SendStatus::kInvalidHead) return "answer refused";
    const Bytes response = Copy({wire, sent.written});
    EXPECT_EQ(client.Receive(View(response)).type, HandshakeEvent::Type::kOpen);
    EXPECT_EQ(client.deflate(), server.deflate());
    return request.substr(request.find("chat")) +
           response.substr(response.find("chat"));
  }

  uint8_t request_head[512];
  uint8_t response_head[512];
  ServerHandshake server{request_head};
  ClientHandshake client{response_head};
};

TEST(DeflateNegotiationTest, HandshakesAgreeOnlyIfBothTurnItOn) {
  const auto tail = [](const std::string& element) {
    const std::string line = "Sec-WebSocket-Extensions: " + element + "\r\n";
    return InFull("chat\r\n" + (element.empty() ? "" : line) + "A: b\r\n\r\n");
  };
  constexpr DeflateParameters kOffer = {true, false, 12, 15};
  constexpr DeflateParameters kWishes = {false, true, 13, 10};
  DeflateHandshakes both;
  EXPECT_EQ(both.Run(kOffer, kWishes),
            tail("pmd; snct; smwb=12; cmwb") +
                tail("pmd; snct; cnct; smwb=12; cmwb=10"));
  EXPECT_EQ(both.client.deflate(), (DeflateParameters{true, true, 12, 10}));

  DeflateHandshakes declined;
  EXPECT_EQ(declined.Run(DeflateParameters{}, {}), tail("pmd") + tail(""));
  EXPECT_FALSE(declined.client.deflate());
  DeflateHandshakes unoffered;
  EXPECT_EQ(unoffered.Run({}, kWishes), tail("") + tail(""));
  EXPECT_FALSE(unoffered.server.deflate());
}

TEST(DeflateNegotiationTest, HandshakesRefuseAWindowOutOfRange) {
  for (const DeflateParameters wrong :
       {DeflateParameters{.server_max_window_bits = 7},
        DeflateParameters{.client_max_window_bits = 16}}) {
    EXPECT_EQ(DeflateHandshakes().Run(wrong, {}), "offer refused");
    EXPECT_EQ(DeflateHandshakes().Run({}, wrong), "answer refused");
  }
}

}  // namespace
}  // namespace wsfuzz::core
