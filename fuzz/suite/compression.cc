// permessage-deflate: each parameter right and wrong, each kind of block, each
// window, and each way in which a stream can be corrupt.

#include "fuzz/protocol/deflate_blocks.h"
#include "fuzz/scenario/text_form.h"
#include "fuzz/suite/case_list.h"

namespace wsfuzz::suite {
namespace {

using Lines = std::initializer_list<std::string_view>;

// No sender can shorten these bytes, except by a match with their like.
constexpr std::string_view kPhrase = R"("Quick zephyrs blow, vexing daft Jim")";

class CompressionCases {
 public:
  explicit CompressionCases(CaseList& list)
      : list_(list), own_(Name(list.role)), peers_(Name(Peer(list.role))) {}

  void AddAll(uint64_t limit) {
    AddParameters();
    AddBlocks();
    AddFragments();
    AddReceivedWindows();
    AddSentWindows();
    AddTexts();
    AddMisplacedBits();
    AddCorruptStreams();
    AddSizes(limit);
  }

 private:
  // The lines are in the text form, and `wishes` follow the word `deflate`.
  void Add(std::string_view group, std::string_view wishes, Lines lines,
           std::optional<Id> breaks = kValid) {
    count_ = std::exchange(group_, Cat(group)) == group ? count_ + 1 : 1;
    std::string text = Cat("role ", own_, "\ndeflate ", wishes, "\n");
    for (const std::string_view line : lines) text += Cat(line, "\n");
    std::string name = Cat("deflate-", group, "-", count_);
    list_.cases.push_back(
        {std::move(name), breaks, std::get<Scenario>(ReadTextForm(text))});
  }

  void AddElements(std::string_view wishes, Lines endings) {
    for (const std::string_view ending : endings) {
      Add("parameter", wishes,
          {Cat(R"(head add "Sec-WebSocket-Extensions: permessage-deflate)",
               ending, "\"")});
    }
  }

  void AddParameters() {
    const std::string_view offers_all =
        list_.role == Role::kClient ? "client_max_window_bits 15" : "";
    for (const std::string_view side : {"server", "client"}) {
      const std::string context = Cat("; ", side, "_no_context_takeover");
      AddElements(offers_all,
                  {context, context + "=1", context + context, context + "s"});
      const std::string window = Cat("; ", side, "_max_window_bits");
      for (const std::string_view value :
           {"", "=7", "=8", "=9", "=15", "=16", "=08", "=010", "=10a", "=-9",
            "=266", R"(=\"10\")", " = 10"}) {
        AddElements(offers_all, {Cat(window, value)});
      }
      AddElements(offers_all, {Cat(window, "=10", window, "=10")});
    }
    AddElements("", {"; x", "; x=1", "; client_max_window_bits=10",
                     ", permessage-deflate", "; x, permessage-deflate",
                     "; server_no_context_takeover, permessage-deflate"});
    // What the application wishes must yield to what is offered.
    AddElements(
        "server_max_window_bits 12 client_max_window_bits 12",
        {"", "; server_max_window_bits=10", "; server_max_window_bits=14",
         "; server_max_window_bits=12; client_max_window_bits=14"});
    AddElements("server_no_context_takeover", {""});
    for (const std::string_view wishes :
         {"client_no_context_takeover",
          "server_max_window_bits 10 client_max_window_bits 15"}) {
      Add("parameter", wishes, {R"(recv text deflate "hi")"});
    }
    Add("parameter", "",
        {R"(head drop "Sec-WebSocket-Extensions")", R"(recv text "hi")",
         R"(recv text deflate "hi")"});
  }

  void AddBlocks() {
    for (const std::string_view blocks :
         {R"(stored "abc")",
          R"(stored ones "abc")",
          R"(fixed "abc" match 9 3)",
          R"(fixed "a" match 258 1 match 257 1 match 3 2)",
          R"(dynamic "abc")",
          R"(dynamic "abc" match 9 3)",
          R"(dynamic deep "abcdefghijklmnop" match 9 3)",
          R"(dynamic full "abc" match 9 3)",
          R"(dynamic wide "abc" match 9 3)",
          R"(dynamic plain "abc" match 9 3)",
          "",
          "fixed dynamic stored fixed",
          R"(stored "a" fixed "b" dynamic "c" match 3 3 stored "d")",
          R"(final fixed "abc")",
          R"(final stored "abc")",
          "final fixed",
          R"(final dynamic "abc" fixed "def")",
          R"(final fixed "abc" fixed match 3 3)",
          R"(final fixed "a" match 258 1*40)",
          R"(stored "abcdefg"*9400)"}) {
      const std::string message = Cat("recv text deflate ", blocks);
      Add("block", "", {message, message});
    }
    Add("block", "",
        {R"(recv text deflate final fixed "abc")",
         "recv text deflate match 3 3"});
  }

  void AddFragments() {
    constexpr std::string_view kBlocks = R"(deflate "abcd" match 8 4)";
    constexpr std::string_view kNext = "recv text deflate match 12 12";
    for (int size = 0; size <= 8; ++size) {
      const std::string first = Cat("recv text more take ", size, " ", kBlocks);
      Add("fragment", "", {first, "recv cont take rest", kNext});
      if (size % 4 != 0) continue;
      Add("fragment", "",
          {first, R"(recv ping "p")", "recv cont more take 0", "recv pong",
           "recv cont take rest", kNext});
    }
    for (const std::string_view between :
         {R"(recv text "plain")", "recv text more 61\nrecv cont 62",
          "recv ping", "recv binary deflate", "recv binary"}) {
      Add("between", "", {Cat("recv text ", kBlocks), between, kNext});
    }
    for (const std::string_view read : {"1*40", "3*12"}) {
      Add("cut", "",
          {Cat("wire text ", list_.role == Role::kServer ? "key 01020304 " : "",
               kBlocks),
           Cat("read ", read), "read", kNext});
    }
    Add("call", "", {"send text", "send text 61", "send text", "send text"});
    Add("call", "",
        {"send text more 61", "send ping", "send cont more", "send cont 62",
         "send text more 61", "send cont"});
  }

  // The farthest distance, within a message and into the one before.
  void AddReceivedWindows() {
    for (const int bits : {8, 9, 10, 12, 14, 15}) {
      const int gap = (1 << bits) - 4;
      const std::string start =
          Cat(R"(recv text deflate "wxyz" stored "a"*)", gap);
      const std::string match = Cat(" fixed match 4 ", 1 << bits);
      const std::string wishes = Cat(peers_, "_max_window_bits ", bits);
      Add("received-window", wishes, {start + match});
      Add("received-window", wishes, {start, "recv text deflate" + match});
    }
    // A side's parameters bind only what it sends.
    Add("received-window",
        Cat(own_, "_no_context_takeover ", own_, "_max_window_bits 9"),
        {R"(recv text deflate "wxyz" "a" match 258 1*8)",
         "recv text deflate match 4 2069"});
  }

  // Each message is sent by a call, or else by its echo.
  void AddSentWindows() {
    const auto add = [&](std::string_view wishes, const std::string& data) {
      const std::string echoed = "recv text " + data;
      const std::string sent = "send text " + data;
      Add("sent-window", wishes, {echoed, echoed, sent, sent});
    };
    // Some libraries do not compress a short message.
    const auto phrases_around = [](int gap) {
      return Cat(kPhrase, R"( "a"*)", gap, " ", kPhrase, R"( "b"*1100)");
    };
    for (int bits = 8; bits < 15; ++bits) {
      add(Cat(own_, "_max_window_bits ", bits), phrases_around(1 << bits));
    }
    add(Cat(own_, "_no_context_takeover"), phrases_around(1));
    add("server_no_context_takeover client_no_context_takeover",
        phrases_around(1));
    add("", phrases_around(1));
  }

  void AddTexts() {
    Add("text", "", {"recv text deflate f09f9880 match 8 4 e282 stored ac"});
    Add("text", "",
        {"recv text more take 6 deflate stored e282ac", "recv cont take rest"});
    Add("text", "", {"recv binary deflate ff match 3 1"});
    for (const std::string_view blocks :
         {"ff", "61 eda080", "e282", "e282ac match 4 3", "c3a9 match 3 1"}) {
      Add("text", "", {Cat("recv text deflate ", blocks)}, Id::kM08);
    }
  }

  void AddMisplacedBits() {
    for (const std::string_view lines :
         {"recv ping rsv1", "recv pong rsv1", "recv close rsv1",
          "recv text more take 2 deflate 61\nrecv cont rsv1 take rest",
          "recv text more 61\nrecv cont rsv1 00", "recv text rsv2 deflate 61",
          "recv text rsv3 deflate 61"}) {
      Add("bit", "", {lines}, Id::kF07);
    }
  }

  void AddCorruptStreams() {
    for (const std::string_view payload :
         {"",                    // No block at all.
          "06 00",               // The block type 3.
          "00 0100 0000 61 00",  // Lengths that disagree.
          "00 0900 f6ff 61",     // A stored block that is cut short.
          "4a 04",               // A block with no end.
          "1a 03 00",            // The length symbol 286.
          "4a 04 3e 00 00",      // The distance symbol 30.
          "04 00 92 04 00",      // An over-subscribed code.
          "deflate 61 match 3 2", "deflate final fixed 61 fixed match 3 2"}) {
      Add("corrupt", "",
          {Cat("recv binary ", payload.starts_with("deflate") ? "" : "rsv1 ",
               payload)});
    }
  }

  void AddSizes(uint64_t limit) {
    const auto message = [](uint64_t size) {
      const uint64_t matches = (size - 1) / deflate::kLongestMatch;
      return Cat("deflate dynamic 61*", size - matches * deflate::kLongestMatch,
                 matches == 0 ? "" : Cat(" match 258 1*", matches));
    };
    const std::string setting = Cat("limit ", limit);
    for (const uint64_t size : {limit, limit + 1}) {
      Add("size", "", {setting, "recv binary " + message(size)});
      Add("size", "",
          {setting, "recv binary more take 14 " + message(size),
           "recv cont take rest"});
    }
    Add("size", "",
        {Cat("limit ", std::max<uint64_t>(limit, 20000)),
         "recv binary " + message(limit + (16 << 20))});
  }

  CaseList& list_;
  const std::string_view own_;
  const std::string_view peers_;
  std::string group_;
  size_t count_ = 0;
};

}  // namespace

void AddCompression(CaseList& list, uint64_t limit) {
  CompressionCases(list).AddAll(limit);
}

}  // namespace wsfuzz::suite
