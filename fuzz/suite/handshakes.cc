// The opening handshake: each flaw alone, each valid spelling, and each cut.

#include "fuzz/scenario/lift.h"
#include "fuzz/suite/case_list.h"

namespace wsfuzz::suite {
namespace {

using Kind = HandshakeEdit::Kind;
using Texts = std::initializer_list<std::string_view>;
using namespace std::
    string_view_literals;  // NOLINT(google-build-using-namespace)

HandshakeEdit EditOf(Kind kind, std::string_view text) {
  return {kind, Fold(AsBytes(text))};
}

class HandshakeCases {
 public:
  explicit HandshakeCases(CaseList& list)
      : list_(list), is_server_(list.role == Role::kServer) {}

  void AddAll() {
    Add("default", {}, kFrames);
    is_server_ ? AddOfRequest() : AddOfResponse();
    AddLists();
    AddSpellings();
    AddOddLines();
    AddNegotiation();
    AddCuts();
    AddSizes();
    AddStrings();
  }

 private:
  static inline const Frames kFrames = {Final(Opcode::kText, "hi"),
                                        Final(Opcode::kPing, "ping")};

  void Add(std::string_view group, Handshake handshake,
           const Frames& frames = {}) {
    count_ = std::exchange(group_, Cat(group)) == group ? count_ + 1 : 1;
    list_.AddJoined(Cat(group, " ", count_), std::nullopt, frames)
        .settings.handshake = std::move(handshake);
    list_.cases.back().name.replace(0, std::string_view("valid").size(),
                                    "handshake");
  }

  void AddEach(std::string_view group, Kind kind, std::string_view start,
               Texts endings, const std::vector<HandshakeEdit>& others = {}) {
    for (const std::string_view ending : endings) {
      Handshake handshake{others};
      handshake.edits.push_back(EditOf(kind, Cat(start, ending)));
      Add(group, std::move(handshake));
    }
  }

  // The field missing, with each of `values`, and with each of `seconds` on
  // another line before and after it.
  void AddField(std::string_view name, Texts values, Texts seconds) {
    const std::string start = Cat(name, ": ");
    Add(name, {{EditOf(Kind::kDrop, name)}});
    AddEach(name, Kind::kSet, start, values);
    AddEach(name, Kind::kFirst, start, seconds);
    AddEach(name, Kind::kAdd, start, seconds);
  }

  void AddOfRequest() {
    AddEach(
        "method", Kind::kStart, "",
        {"POST {path} HTTP/1.1", "HEAD {path} HTTP/1.1", "get {path} HTTP/1.1",
         "GETS {path} HTTP/1.1", "GE {path} HTTP/1.1"});
    AddEach(
        "request line", Kind::kStart, "GET ",
        {"{path} HTTP/1.0", "{path} HTTP/0.9", "{path} HTTP/1.2",
         "{path} HTTP/2.0", "{path} HTTP/1.10", "{path} http/1.1",
         "{path} HTTP/1.1 a", "http://{host}{path} HTTP/1.1",
         "ws://{host}{path} HTTP/1.1", "* HTTP/1.1", "a HTTP/1.1",
         "{path}#a HTTP/1.1", "{path}?%zz HTTP/1.1", "{path}?a=%41 HTTP/1.1"});
    AddField(http::kHost, {"", "localhost a", "localhost:x", "localhost:80"},
             {"{host}"});
    AddField(http::kKey,
             {"", "a", "AAECAwQFBgcICQoLDA0O", "AAECAwQFBgcICQoLDA0ODxA=",
              "AAECAwQFBgcICQoLDA0ODxAR", "AAECAwQFBgcICQoLDA0ODw",
              "AAECAwQFBgcICQoLDA0ODw=", "AAECAwQFBgcICQoLDA0ODw==A",
              "AAECAwQFBg!ICQoLDA0ODw==", "AAECAwQFBg=ICQoLDA0ODw==",
              "AAECAwQFBg-_CQoLDA0ODw==", "AAECAwQFBgcICQoLDA0ODx==",
              "+/+/+/+/+/+/+/+/+/+/+w==", "AAAAAAAAAAAAAAAAAAAAAA==",
              std::string(150, 'A') + "=="},
             {"AAECAwQFBgcICQoLDA0ODw==", "a"});
    AddField(http::kVersion,
             {"", "0", "1", "8", "12", "14", "130", "255", "269", "013", "+13",
              "13a", "13.0", "13, 8"},
             {"13", "12"});
    AddEach("body", Kind::kAdd, "",
            {"Content-Length: 0", "Content-Length: 1",
             "Transfer-Encoding: chunked"});
  }

  void AddOfResponse() {
    AddEach("status line", Kind::kStart, "HTTP/1.",
            {"1 200 OK", "1 201 Created", "1 102 Processing",
             "1 400 Bad Request", "1 1010 Switching Protocols",
             "1 10 Switching Protocols", "1 101 ", "1 101", "1 101 OK",
             "0 101 Switching Protocols", "2 101 Switching Protocols"});
    AddField(http::kAccept,
             {"", "{accept-case}", "{accept-short}", "{accept-other}",
              "{accept}A", "A{accept}", "{accept}, {accept}"},
             {"{accept}", "{accept-other}"});
  }

  void AddLists() {
    AddField(http::kUpgrade,
             {"", "h2c", "websocke", "websockets", "xwebsocket", "websocket/1",
              "WebSocket", "WEBSOCKET", "h2c, websocket", "websocket, h2c",
              "a/1, websocket", "websocket,", "websocket, a b"},
             {"h2c", "websocket"});
    AddField(http::kConnection,
             {"", "keep-alive", "Upgrad", "Upgraded", "no-Upgrade", "upgrade",
              "UPGRADE", "keep-alive, Upgrade", "Upgrade, keep-alive",
              "keep-alive,Upgrade", "keep-alive \t,\t Upgrade", ", Upgrade",
              "Upgrade,,", "Upgrade, a b", "keep-alive Upgrade"},
             {"keep-alive", "Upgrade"});
  }

  void AddSpellings() {
    const std::vector<std::string> usual = LinesOf({}, list_.role, false);
    for (size_t i = 1; i < usual.size(); ++i) {
      const size_t colon = usual[i].find(':');
      const std::string name = usual[i].substr(0, colon);
      const std::string value = usual[i].substr(colon + 2);
      std::string other_case = name;
      for (char& c : other_case) c ^= c == '-' ? 0 : ' ';
      AddEach("spelling", Kind::kSet, "",
              {Cat(other_case, ": ", value), Cat(name, ":", value),
               Cat(name, ":  \t", value), Cat(name, ": ", value, " "),
               Cat(name, ": ", value, "\t")});
      AddEach("spelling", Kind::kFirst, "X-",
              {Cat(name, ": a"), Cat("A: ", name, ": a")});
      // These are no such field, or only for a lenient reader.
      AddEach("spelling", Kind::kAdd, "",
              {Cat(name, "-X: ", value), Cat("X-", usual[i]),
               Cat(name, " : ", value), Cat("X-A: a\r", usual[i]),
               Cat("X-A: a\r\n ", usual[i])},
              {EditOf(Kind::kDrop, name)});
    }
    Handshake reversed;
    std::vector<std::string> lines = usual;
    std::reverse(lines.begin() + 1, lines.end());
    SetLines(reversed, list_.role, false, lines);
    Add("spelling", reversed);
    AddEach("spelling", Kind::kAdd, "X-A:", {"", " a", " \xe9", " a\tb"});
  }

  void AddOddLines() {
    AddEach("odd line", Kind::kAdd, "",
            {"X-A : a", "X-A\t: a", "X-A", ": a", "X(A): a", "X-A: a\r\n b",
             "X-A: a\rb", "X-A: a\0b"sv, "X-A: a\x7f", "X-A: a\nX-B: b"});
    AddEach("odd line", Kind::kSet, "Upgrade: web",
            {"socket\0x"sv, "socket\rx", "socket\r\n x", "\r\n socket"});
    Add("odd line", {{EditOf(Kind::kFirst, " X-A: a")}});
  }

  void AddNegotiation() {
    const std::vector<HandshakeEdit> spoken = {EditOf(Kind::kProtocol, "chat"),
                                               EditOf(Kind::kProtocol, "echo")};
    Add("subprotocol", {spoken}, kFrames);
    Add("subprotocol", {{spoken[0], EditOf(Kind::kDrop, http::kProtocol)}});
    const std::string protocol = Cat(http::kProtocol, ": ");
    AddEach("subprotocol", Kind::kSet, protocol, {"chat", "", "a, b", "a b"});
    AddEach("subprotocol", Kind::kSet, protocol,
            {"", "echo", "other", "Chat", "cha", "chat2", "{protocol}2",
             "x{protocol}", "other, {protocol}", "{protocol},other",
             "echo, chat", ",{protocol}", "{protocol}, a b", "{protocol}, a/b",
             "{protocol}, {protocol}"},
            spoken);
    for (const Kind kind : {Kind::kFirst, Kind::kAdd}) {
      AddEach("subprotocol", kind, protocol, {"other", "echo"}, spoken);
    }
    AddEach("extension", Kind::kAdd, Cat(http::kExtensions, ": "),
            {"", "x-a", "x-a, x-b", ", x-a,", "x-a; p", "x-a ; p = 1",
             R"(x-a; p="\v")", "x-a;", "x-a; p=", "x-a; =1", R"(x-a; p="a b")",
             R"(x-a; p="a)", "x-a x-b", "; p", "permessage-deflate",
             "permessage-deflate2", "{extension}x", "x-a; permessage-deflate"});
  }

  void AddCuts() {
    const size_t size = Bind({}, list_.role, {}).bytes.size();
    for (const bool is_joined : {false, true}) {
      for (size_t tail = 1; tail < size; tail += tail < 8 ? 1 : 13) {
        Add("cut", {.tail = tail, .is_joined = is_joined}, kFrames);
      }
      Add("cut", {.piece = 1, .is_joined = is_joined}, kFrames);
      Add("cut", {.is_joined = is_joined}, kFrames);
    }
    for (const size_t read : {1U, 2U, 3U, 7U}) {
      Add("cut", {.is_joined = true}, kFrames);
      list_.cases.back().scenario.steps.emplace_back(Read{read});
    }
    Add("cut", {.is_joined = true}, {Filled(Opcode::kBinary, 70000)});
    Add("cut",
        {.edits = {EditOf(Kind::kDrop, http::kUpgrade)}, .is_joined = true},
        kFrames);
    for (const size_t missing : {1U, 2U, 4U}) {
      Add("unfinished", {.stop = size - missing});
    }
  }

  void AddSizes() {
    const size_t size = Bind({}, list_.role, {}).bytes.size();
    const auto padding = [](Kind kind, uint64_t length) {
      HandshakeEdit edit = EditOf(kind, "X-A: ");
      edit.data.Add(AsBytes("a"), length);
      return edit;
    };
    for (const uint64_t limit : {size - 1, size, size + 1}) {
      Add("size", {.limit = limit});
    }
    for (const uint64_t length : {1000U, 3800U, 9000U, 20000U, 70000U}) {
      Add("size", {.edits = {padding(Kind::kFirst, length)}, .is_joined = true},
          kFrames);
      // The flaw is lost to a reader that cuts the head short.
      Add("size",
          {{padding(Kind::kAdd, length),
            EditOf(Kind::kAdd, is_server_ ? "Sec-WebSocket-Key: a"
                                          : "Sec-WebSocket-Accept: a")}});
    }
    constexpr uint64_t kEndless = 16 << 20;
    Add("size", {.edits = {padding(Kind::kAdd, kEndless)},
                 .piece = 1 << 16,
                 .stop = kEndless});
  }

  void AddStrings() {
    const auto add = [&](Kind kind, std::string_view start,
                         std::string_view end = "") {
      Add("string", {{EditOf(kind, Cat(start, end))}});
      for (const std::string_view line_end : {"\r\n", "\n", "\r"}) {
        Add("string", {{EditOf(kind, Cat(start, line_end, kInjected, end))}});
      }
    };
    add(Kind::kField, "X-B: b");
    add(Kind::kField, "X-B", ": b");
    if (is_server_) return;
    add(Kind::kPath, "/a?b");
    add(Kind::kHost, "localhost:81");
    add(Kind::kOrigin, "http://localhost");
    add(Kind::kProtocol, "chat");
  }

  CaseList& list_;
  const bool is_server_;
  std::string group_;
  size_t count_ = 0;
};

}  // namespace

void AddHandshakes(CaseList& list) { HandshakeCases(list).AddAll(); }

}  // namespace wsfuzz::suite
