// ReceiveBatch(), which must give the events that Receive() gives.

#include <gtest/gtest.h>

#include <tuple>

#include "deflate_support.h"
#include "support.h"

namespace wsfuzz::core {
namespace {

using Buffer = std::vector<uint8_t>;

Buffer ToBuffer(std::string_view bytes) { return {bytes.begin(), bytes.end()}; }

auto Contents(const Event& event) {
  return std::tuple(event.type, event.ends_message, event.rule, event.code,
                    event.consumed, Copy(event.payload), event.written,
                    event.room_needed);
}

// Sizes on both sides of every change of loop or of length form.
size_t AnySize(Random& random) {
  constexpr size_t kEdges[] = {1, 8, 16, 32, 64, 126, 128};
  return random.Below(2) == 0 ? kEdges[random.Below(7)] + random.Below(3) - 1
                              : random.Below(300);
}

Bytes AnyText(Random& random) {
  const size_t size = AnySize(random);
  if (random.Below(3) == 0) return random.Text(size);
  Bytes text = random.Binary(size);
  for (char& byte : text) byte &= 0x7F;
  if (size > 0 && random.Below(30) == 0) text[random.Below(size)] = '\x80';
  return text;
}

// Mostly valid messages, with control frames between their fragments.
Bytes AnyStream(Role role, bool compresses, Random& random) {
  Bytes stream;
  const auto add = [&](int first_byte, const Bytes& payload) {
    stream += Frame(role, static_cast<uint8_t>(first_byte), payload,
                    random.Binary(4));
  };
  for (size_t messages = random.Below(14); messages > 0; --messages) {
    int first_byte = random.Below(2) == 0 ? 0x01 : 0x02;
    Bytes rest =
        first_byte == 0x01 ? AnyText(random) : random.Binary(AnySize(random));
    if (compresses && random.Below(3) == 0) {
      first_byte |= 0x40;
      rest = BitStream().Stored(rest).Message();
    }
    for (; random.Below(4) == 0; first_byte = 0x00) {
      const size_t size = random.Below(rest.size() + 1);
      add(first_byte, rest.substr(0, size));
      rest.erase(0, size);
      if (random.Below(4) == 0) add(0x89, random.Binary(random.Below(20)));
    }
    if (random.Below(40) != 0) add(0x80 | first_byte, rest);
    if (random.Below(12) == 0) add(0x8A, random.Binary(random.Below(20)));
    if (random.Below(60) == 0) add(0x88, CloseBody(1000));
  }
  if (!stream.empty() && random.Below(8) == 0) {
    stream[random.Below(stream.size())] = random.Binary(1)[0];
  }
  return stream;
}

class Endpoint {
 public:
  Endpoint(const Connection& fresh, bool compresses)
      : memory_(compresses ? ZlibInflater::kMemorySize : 0),
        connection_(compresses
                        ? DeflateConnection(fresh, {}, inflater_, deflater_)
                        : DeflateConnection(fresh)) {}

  DeflateConnection* operator->() { return &connection_; }

 private:
  Buffer memory_;
  ZlibInflater inflater_{memory_};
  ZlibDeflater deflater_{{}};
  DeflateConnection connection_;
};

// Gives `read` to both, with any capacity and any room in each call.
void ExpectSameEvents(std::string_view read, Endpoint& batched,
                      Endpoint& single, Random& random) {
  Buffer input = ToBuffer(read);
  Buffer single_input = input;
  for (size_t taken = 0; taken < read.size();) {
    std::vector<Event> events(1 + random.Below(6), {.written = 99});
    Buffer output(random.Below(2) == 0 ? kMaxReplySize : random.Below(12));
    Buffer pieces(1 + AnySize(random));
    Buffer single_output = output;
    Buffer single_pieces = pieces;
    const Batch batch = batched->ReceiveBatch(std::span(input).subspan(taken),
                                              output, events, pieces);
    ASSERT_GE(batch.count, 1U);
    ASSERT_LE(batch.count, events.size());

    const size_t end = taken + batch.consumed;
    for (const Event& event : std::span(events).first(batch.count)) {
      ASSERT_EQ(Contents(event),
                Contents(single->Receive(std::span(single_input).subspan(taken),
                                         single_output, single_pieces)));
      ASSERT_TRUE(batch.count == 1 || event.type == EventType::kText ||
                  event.type == EventType::kBinary);
      taken += event.consumed;
    }
    ASSERT_EQ(taken, end);
    ASSERT_EQ(output, single_output);
    ASSERT_EQ(batched->state(), single->state());
    ASSERT_EQ(Copy(std::span(input).subspan(taken)), read.substr(taken));
  }
}

class BatchTest : public testing::TestWithParam<Role> {
 protected:
  static Connection Open(const Options& options = {}) {
    const KeySource keys = {[](void*) { return MaskKey(View(kRfcKey).data()); },
                            nullptr};
    return GetParam() == Role::kServer ? Connection::Server(options)
                                       : Connection::Client(keys, options);
  }
  static Bytes In(uint8_t first_byte, std::string_view payload = "") {
    return Frame(GetParam(), first_byte, payload);
  }

  // How many events each batch of `stream` has.
  std::vector<size_t> Counts(const Bytes& stream, size_t capacity) {
    Buffer input = ToBuffer(stream);
    std::vector<size_t> counts;
    for (std::span<uint8_t> rest = input; !rest.empty();) {
      const Batch batch = connection_.ReceiveBatch(
          rest, output_, std::span(events_).first(capacity));
      rest = rest.subspan(batch.consumed);
      counts.push_back(batch.count);
    }
    return counts;
  }

  Connection connection_ = Open();
  uint8_t output_[kMaxReplySize] = {};
  Event events_[8];
};

INSTANTIATE_TEST_SUITE_P(Roles, BatchTest, testing::ValuesIn(kRoles));

TEST_P(BatchTest, TakesAllWholeDataFramesThatFit) {
  const Bytes stream = In(0x81, "a") + In(0x82, Bytes(200, 'b')) +
                       In(0x01, "c") + In(0x80) + In(0x82);
  EXPECT_EQ(Counts(stream, 8), (std::vector<size_t>{5}));
  EXPECT_EQ(Counts(stream, 2), (std::vector<size_t>{2, 2, 1}));
}

TEST_P(BatchTest, AnyOtherEventComesAlone) {
  const Bytes two = In(0x81, "a") + In(0x82, "b");
  EXPECT_EQ(Counts(two + In(0x89) + In(0x8A) + two + In(0x81, "\xff") + two, 8),
            (std::vector<size_t>{2, 1, 1, 2, 1, 1}));
}

TEST_P(BatchTest, MessageBeforeACloseCanBeAnswered) {
  Buffer input = ToBuffer(In(0x81, "last") + In(0x88));
  ASSERT_EQ(connection_.ReceiveBatch(input, output_, events_).count, 1U);
  EXPECT_EQ(connection_.Send(Opcode::kText, events_[0].payload, output_).status,
            SendStatus::kSent);
}

TEST_P(BatchTest, NoRoomForEventsOrNoInputDoesNothing) {
  Buffer input = ToBuffer(In(0x81, "a"));
  const Batch batch = connection_.ReceiveBatch(input, output_, {});
  EXPECT_EQ(batch.count + batch.consumed, 0U);
  EXPECT_EQ(Copy(input), In(0x81, "a"));

  EXPECT_EQ(connection_.ReceiveBatch({}, output_, events_).count, 1U);
  EXPECT_EQ(Contents(events_[0]), Contents({}));
}

TEST_P(BatchTest, ServerUnmasksACutFrameIntoTheAssembler) {
  const Bytes text = Random(1).Text(500);
  for (const size_t cut : {1U, 7U, 300U}) {
    Buffer message(text.size());
    MessageAssembler assembler(message);
    Buffer input = ToBuffer(In(0x81, text));
    Assembly assembly;
    for (std::span<uint8_t> rest = input; !rest.empty();) {
      const std::span<uint8_t> room = assembler.room();
      const auto read = rest.first(std::min(cut, rest.size()));
      const Batch batch =
          connection_.ReceiveBatch(read, output_, events_, room);
      rest = rest.subspan(batch.consumed);
      if (events_[0].type == EventType::kNone) continue;
      EXPECT_EQ(events_[0].payload.data() == room.data(),
                GetParam() == Role::kServer);
      assembly = assembler.Add(events_[0]);
    }
    EXPECT_EQ(Copy(assembly.message), text);
  }
}

TEST(AssemblerRoomTest, IsEmptyOnceAMessageHasOverflowed) {
  uint8_t buffer[2];
  MessageAssembler assembler(buffer);
  EXPECT_EQ(assembler.Add({.payload = View("abc")}).status,
            Assembly::Status::kIncomplete);
  EXPECT_TRUE(assembler.room().empty());
}

TEST_P(BatchTest, EqualsSingleCallsUnderAnyCutCapacityAndRoom) {
  const std::vector<KernelPath> paths = AvailablePaths();
  for (uint64_t seed = 0; seed < 1500; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const bool compresses = random.Below(4) == 0;
    const Bytes stream = AnyStream(GetParam(), compresses, random);
    const Connection fresh =
        Open({.limit = random.Below(6) == 0 ? AnySize(random) : 1000,
              .kernels = Kernels(paths[random.Below(paths.size())])});
    Endpoint batched(fresh, compresses);
    Endpoint single(fresh, compresses);
    const size_t longest = random.Below(8) == 0 ? 3 : 1 + random.Below(3000);
    for (size_t at = 0; at < stream.size();) {
      const Bytes read = stream.substr(at, 1 + random.Below(longest));
      ASSERT_NO_FATAL_FAILURE(ExpectSameEvents(read, batched, single, random));
      at += read.size();
    }
  }
}

}  // namespace
}  // namespace wsfuzz::core
