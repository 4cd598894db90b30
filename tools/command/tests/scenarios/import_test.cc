#include "fuzz/scenario/script.h"
#include "fuzz/scenario/text_form.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/tests/scenarios/support.h"

namespace wsfuzz {
namespace {

std::string Sample(std::string_view name) {
  return ReadFile(InCheckout("tools/command/import/tests/samples") / name)
      .value();
}

using ImportTest = ScenarioCommandTest;

TEST_F(ImportTest, ReadsRawBytesAsFrames) {
  Write("raw/one\nrecv 00", "\x81\x02hi\x89");
  const Ended ended =
      Wsfuzz({"import", "raw", "missing", "--role=client", "-o", "out"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_EQ(ended.output, "Imported 1 of 2 files into out.\n");
  const std::vector<Path> files = FilesBelow("out");
  ASSERT_EQ(files.size(), 1U);
  EXPECT_EQ(StepsIn(files[0]), "role client\nwire text \"hi\"\nrecv 89\n");

  EXPECT_EQ(
      Wsfuzz({"import", "raw", "--role=client", "--form=engine", "-o", "bin"})
          .status,
      0);
  EXPECT_EQ(Read(FilesBelow("bin").at(0)), EngineForm(Read(files[0])));
}

TEST_F(ImportTest, ReadsARealCaptureWhateverItsName) {
  for (const std::string name : {"echo.pcap", "echo.pcapng"}) {
    Write("traffic.txt", Sample(name));
    const Ended ended =
        Wsfuzz({"import", "traffic.txt", "--no-handshake", "-o", name});
    ASSERT_EQ(ended.status, 0) << ended.errors;
    const std::vector<Path> files = FilesBelow(name);
    ASSERT_EQ(files.size(), 2U);
    EXPECT_TRUE(Has(StepsIn(files[0]), "role client\nrecv text \"hello\"\n"));
    EXPECT_TRUE(Has(StepsIn(files[1]), "role server\n"));
    const Ended replayed = Wsfuzz({"replay", files[1]});
    EXPECT_EQ(replayed.status, 0);
    for (const char* event : {"\"hello\"", "010203", "= close 1000"}) {
      EXPECT_TRUE(Has(replayed.output, event));
    }
  }
}

TEST_F(ImportTest, KeepsTheHandshakeOfACapture) {
  Write("a", Sample("echo.pcap"));
  ASSERT_EQ(Wsfuzz({"import", "a", "-o", "out"}).status, 0);
  ASSERT_EQ(FilesBelow("out").size(), 2U);
  for (const Path& file : FilesBelow("out")) {
    const Ended ended = Wsfuzz({"replay", "--json", file});
    EXPECT_EQ(ended.status, 0);
    EXPECT_EQ(ended.json()["handshake"]["opened"], true) << Read(file);
    EXPECT_EQ(ended.json()["events"][0]["data"], Hex(AsBytes("hello")));
  }
}

std::string CompressedStream(std::string_view frames) {
  const Script script =
      Expand(std::get<Scenario>(ReadTextForm(Cat("role client\n", frames))));
  return Cat(
      "HTTP/1.1 101 \r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
      "Sec-WebSocket-Accept: a\r\nSec-WebSocket-Extensions: "
      "permessage-deflate; client_max_window_bits=10\r\n\r\n",
      AsText(script.wire));
}

TEST_F(ImportTest, ReadsCompressedTraffic) {
  Write("a", CompressedStream(
                 "recv text deflate 6162\nrecv text deflate match 4 2"));
  ASSERT_EQ(Wsfuzz({"import", "a", "-o", "out"}).status, 0);
  const Path file = FilesBelow("out").at(0);
  EXPECT_TRUE(Has(Read(file), "\ndeflate client_max_window_bits 10\n"));
  const Ended ended = Wsfuzz({"replay", "--json", file});
  EXPECT_EQ(ended.status, 0);
  EXPECT_EQ(ended.json()["events"][1]["data"], Hex(AsBytes("abab")));

  ASSERT_EQ(Wsfuzz({"import", "a", "--no-handshake", "-o", "plain"}).status, 0);
  EXPECT_EQ(StepsIn(FilesBelow("plain").at(0)),
            "role client\nwire text \"ab\"\nrecv text \"abab\"\n");
}

TEST_F(ImportTest, DoesNotInflateABomb) {
  Write("a",
        CompressedStream("recv text deflate dynamic 61 match 258 1*400000"));
  ASSERT_EQ(Wsfuzz({"import", "a", "-o", "out"}).status, 0);
  EXPECT_TRUE(Has(Read(FilesBelow("out").at(0)), "match 258 1*400000"));
  const Ended plain = Wsfuzz({"import", "a", "--no-handshake", "-o", "plain"});
  EXPECT_EQ(plain.status, 2);
  EXPECT_TRUE(Has(plain.errors, "do not inflate within 64 MiB"));
}

TEST_F(ImportTest, KeepsAHeadWithoutItsSecrets) {
  Write("a",
        "GET /chat?hush HTTP/1.1\r\nHost: a\r\nCookie: hush\r\n hush\r\n"
        "Upgrade: websocket\r\nX-Api-Key: hush\r\nUser-Agent: b\r\n\r\n");
  Write("a", Read("a") + "\x89\x80\1\1\1\1");
  ASSERT_EQ(Wsfuzz({"import", "a", "-o", "out"}).status, 0);
  const std::string text = Read(FilesBelow("out").at(0));
  EXPECT_TRUE(Has(text, "app path \"/chat\""));
  EXPECT_TRUE(Has(text, "head add \"User-Agent: b\""));
  EXPECT_FALSE(Has(text, "hush"));
}

TEST_F(ImportTest, ReadsAHarWithoutItsSecrets) {
  Write("a", "\xef\xbb\xbf" + Sample("chat.har"));
  ASSERT_EQ(Wsfuzz({"import", "a", "-o", "out"}).status, 0);
  const std::vector<Path> files = FilesBelow("out");
  ASSERT_EQ(files.size(), 2U);
  EXPECT_EQ(StepsIn(files[0]), "role client\nrecv binary 010203\n");
  EXPECT_EQ(StepsIn(files[1]), "role server\nrecv text 68c3a9\n");
  EXPECT_TRUE(Has(Read(files[0]), "(wss://example.test/chat)"));
}

TEST_F(ImportTest, PassesOverTheUpgrade) {
  for (const std::string name : {"request.http", "request.http.gz"}) {
    Write("a", Sample(name));
    ASSERT_EQ(
        Wsfuzz({"import", "a", "--role=server", "--no-handshake", "-o", name})
            .status,
        0);
    EXPECT_EQ(StepsIn(FilesBelow(name).at(0)),
              "role server\nrecv text \"hi\" key 00000000\n");
  }
}

TEST_F(ImportTest, SaysWhatARefusedFileIs) {
  const std::pair<std::string, const char*> files[] = {
      {"0000  81 02 68 69 89 00\n0006  8a 00\n", "this is a hex dump"},
      {"recv text \"hi\"\n", "this is a text scenario"},
      {"Notes on the crash.\n", "this is plain text"},
      {Sample("corpus.zip").substr(0, 300), "cut short"},
      {Sample("echo.pcap").substr(0, 30), "cannot be read past packet 0"},
      {Sample("chat.har").substr(0, 200), "the HAR file cannot be read"}};
  for (const auto& [contents, cause] : files) {
    Write("a", contents);
    const Ended ended = Wsfuzz({"import", "a", "--role=server", "-o", "out"});
    EXPECT_EQ(ended.status, 2);
    EXPECT_TRUE(Has(ended.errors, cause));
    EXPECT_THAT(FilesBelow("out"), testing::IsEmpty());
  }
}

using UsersFiles = ScenarioCommandTest;

TEST_F(UsersFiles, AZipStandsForItsMembers) {
  Write("download", Sample("corpus.zip"));
  EXPECT_EQ(Wsfuzz({"replay", "download"}).status, 0);
  const Ended replayed = Wsfuzz({"replay", kReason, "download"});
  EXPECT_EQ(replayed.status, 1);
  EXPECT_TRUE(Has(replayed.output, "download/corpus/bug.ws"));
  EXPECT_EQ(Wsfuzz({"triage", kReason, "download"}).status, 1);
  std::vector<std::string> run = {"run", "server", kReason, "--runs=0",
                                  "--no-seeds"};
  EXPECT_EQ(Wsfuzz(run).status, 0);
  run.emplace_back("--corpus=download");
  EXPECT_EQ(Wsfuzz(run).status, 1);
}

TEST_F(UsersFiles, WhatIsNoEngineFormNeverPassesAsOne) {
  Write("bug.ws.orig", "recv close 3000 ff\n");
  Write("bug", "# Mine.\r\nrole server\r\nrecv close 3000 ff\r\n");
  Write("traffic", Sample("echo.pcapng"));
  std::filesystem::create_directory("empty");
  const std::pair<const char*, const char*> cases[] = {
      {"bug.ws.orig", "--form text"},
      {"bug", "--form text"},
      {"traffic", "`import`"},
      {"empty", "empty"}};
  for (const char* command : {"replay", "triage"}) {
    for (const auto& [path, advice] : cases) {
      const Ended ended = Wsfuzz({command, kReason, path});
      EXPECT_EQ(ended.status, 2) << command << " " << path;
      EXPECT_TRUE(Has(ended.errors + ended.output, advice));
    }
  }
  EXPECT_EQ(Wsfuzz({"replay", kReason, "--form=text", "bug"}).status, 1);
}

TEST_F(UsersFiles, APastedHexDumpGetsAWarning) {
  Write("a.ws", "role client\nrecv 0000   81 02 68 69\n");
  EXPECT_TRUE(Has(Wsfuzz({"replay", "a.ws"}).errors, "a.ws:2: warning"));
  Write("b.ws", "role client\nrecv 8102 68 69\n");
  EXPECT_EQ(Wsfuzz({"convert", "b.ws", "b.bin"}).errors, "");
}

TEST_F(UsersFiles, StepsThatAnotherTargetDropsGetAWarning) {
  Write("a.ws", "send ping\nrecv ping\n");
  EXPECT_TRUE(Has(Wsfuzz({"replay", "--target=decoder", "a.ws"}).errors,
                  "target decoder does not play 1 of its steps"));
}

TEST_F(UsersFiles, APathMayStartWithADash) {
  Write("-a.ws", "recv close 3000 ff\n");
  EXPECT_EQ(Wsfuzz({"replay", kReason, "-a.ws"}).status, 1);
  ASSERT_EQ(
      Wsfuzz({"minimize", kReason, "--output=-b.ws", "--", "-a.ws"}).status, 0);
  EXPECT_TRUE(Has(Read("-b.ws"), " ./-b.ws\n"));
}

TEST_F(UsersFiles, NoEscapeReachesTheTerminal) {
  const std::string name = "a\x1b[2J\xc2\x9b.ws";
  Write(name, "recv close 3000 ff\n");
  Write("b.ws", "\x1b[2J\n");
  Write("waivers", "M-08 \x1b[2J: why\nM-08: \x1b[2J\n");
  const std::vector<std::string> calls[] = {
      {"replay", kReason, name},
      {"replay", kReason, name, "--json"},
      {"replay", "b.ws"},
      {"replay", name, "--\x1b[2J"},
      {"check", kReason, "--waivers=waivers"}};
  for (const std::vector<std::string>& call : calls) {
    const Ended ended = Wsfuzz(call);
    EXPECT_EQ((ended.output + ended.errors).find_first_of("\x1b\x9b"),
              std::string::npos)
        << testing::PrintToString(call);
  }
}

}  // namespace
}  // namespace wsfuzz
