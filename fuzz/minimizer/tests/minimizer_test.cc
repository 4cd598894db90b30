// The minimizer against made-up faults, which judge a scenario's bytes alone.

#include <gtest/gtest.h>

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/minimizer/minimize.h"
#include "fuzz/scenario/compressed.h"
#include "fuzz/scenario/script.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

bool Holds(ByteView bytes, std::string_view part) {
  return AsText(bytes).find(part) != std::string_view::npos;
}

// The first of its faults that a made-up endpoint runs into.
std::string FirstFault(const Scenario& scenario) {
  const Script script = Expand(scenario);
  size_t offset = 0;
  for (ByteCursor wire(script.wire); !wire.empty();) {
    const Header header = ParseHeader(ByteCursor(wire).Rest());
    if (wire.Take(header.size()).size() < header.size()) break;
    Bytes payload;
    AppendMasked(payload, wire.Take(header.length), header.key);
    offset += header.size() + payload.size();
    if ((header.rsv & 1) != 0) return "rsv3";
    if (header.opcode == Opcode::kBinary && Holds(payload, "\x01\x02")) {
      return "magic";
    }
    if (payload.size() > 2000) return "long";
    if (payload.size() == script.settings.limit) return "at the limit";
    if (header.opcode == Opcode::kPong && !script.calls.empty() &&
        std::holds_alternative<EndOfTransport>(script.calls.back().action) &&
        script.calls.back().offset >= offset) {
      return "pong before eof";
    }
  }
  return "";
}

Reproduces Shows(std::string fault) {
  return [fault = std::move(fault)](const Scenario& scenario) {
    return FirstFault(scenario) == fault;
  };
}

// Lines of the text form that show none of those faults.
std::string Traffic(size_t messages, uint64_t seed) {
  Random random(seed);
  std::string text;
  const auto payload = [&] {
    std::string letters(random.Between(1, 40), ' ');
    for (char& c : letters) c = static_cast<char>(random.Between('A', 'Z'));
    return Cat(" \"", letters, "\";");
  };
  for (size_t i = 0; i < messages; ++i) {
    text += random.OneIn(2) ? "recv binary" + payload()
                            : Cat("wire text more key 01020304", payload(),
                                  "read 3*2; wire ping", payload(), "recv cont",
                                  payload(), "send text", payload());
  }
  return text;
}

Scenario Buried(std::string_view settings, std::string_view steps,
                size_t messages = 20) {
  return ScenarioOf(Cat(settings, ";", Traffic(messages, 1), steps, ";",
                        Traffic(messages, 2)));
}

Scenario Smallest(const Scenario& scenario) {
  EXPECT_NE(FirstFault(scenario), "");
  return Minimize(scenario, Shows(FirstFault(scenario)));
}

TEST(Minimize, LeavesOnlyWhatTheFaultNeeds) {
  EXPECT_EQ(Smallest(Buried("role client; limit 900; room 7; align 9; "
                            "keys 01020304; kernels avx2",
                            "recv text more rsv1 rsv3 form 64 6162")),
            ScenarioOf("recv text rsv3"));
  EXPECT_EQ(Smallest(Buried("", "recv binary 77*50 0102 78*50 key 0a0b0c0d")),
            ScenarioOf("recv binary 0102"));
  EXPECT_EQ(Smallest(Buried("", "recv binary 4142434445464748494a4b*900")),
            ScenarioOf("recv binary 61*2001"));
  EXPECT_EQ(Smallest(ScenarioOf(Traffic(20, 1) + "recv pong 00*9; eof")),
            ScenarioOf("recv pong; eof"));
}

TEST(Minimize, SpellsRawBytesAsFrames) {
  EXPECT_EQ(Smallest(ScenarioOf("role client; recv 81 02 6869 82 04 09010209")),
            ScenarioOf("recv binary 0102"));
}

TEST(Minimize, LowersALimitTogetherWithItsPayload) {
  EXPECT_EQ(Smallest(Buried("limit 500", "recv binary 00*500")),
            ScenarioOf("limit 0; recv binary"));
}

TEST(Minimize, KeepsACutThatMatters) {
  const Reproduces cuts_a_header = [](const Scenario& scenario) {
    const Script script = Expand(scenario);
    return script.wire.size() > 1 && script.reads[0].size == 1 &&
           script.wire[0] == 0x89;
  };
  EXPECT_EQ(Minimize(ScenarioOf("wire ping 00*99; read 1*60; recv text 61"),
                     cuts_a_header),
            ScenarioOf("wire ping; read 1; read"));
}

TEST(Minimize, NamesTheKernelPathThatShowsIt) {
  const Reproduces on_wide_path = [](const Scenario& scenario) {
    const KernelPath path = scenario.settings.kernels;
    return (path == KernelPath::kBest || path == KernelPath::kAvx512) &&
           Expand(scenario).wire.size() >= 64;
  };
  EXPECT_EQ(Minimize(ScenarioOf("target mask; recv 0102*500"), on_wide_path),
            ScenarioOf("target mask; kernels avx512; recv 61*64"));
}

TEST(Minimize, ShrinksAPairsCalls) {
  const Reproduces client_sends_ff = [](const Scenario& scenario) {
    return std::any_of(scenario.steps.begin(), scenario.steps.end(),
                       [](const Step& step) {
                         const auto* send = std::get_if<Send>(&step);
                         return send && send->side == Role::kClient &&
                                Holds(send->data.Expand(), "\xff");
                       });
  };
  EXPECT_EQ(
      Minimize(ScenarioOf("target pair; server send binary ff; client read 1;"
                          "client send binary more 00*9 ff 00; server read;"
                          "client send cont 01; server send close 1001"),
               client_sends_ff),
      ScenarioOf("target pair; client send binary ff"));
}

TEST(Minimize, StaysOnTheFaultThatShowed) {
  // The later fault has the smaller reproducer, and shows once the first goes.
  const Scenario both = Buried("", "recv binary 00*3000; recv text rsv3");
  ASSERT_EQ(FirstFault(both), "long");
  EXPECT_EQ(Smallest(both), ScenarioOf("recv binary 61*2001"));
}

TEST(Minimize, AsksTheSameQuestionsEachTime) {
  const auto questions = [] {
    std::string asked;
    Minimize(Buried("limit 999", "recv binary 000102"),
             [&](const Scenario& scenario) {
               asked += WriteTextForm(scenario);
               return FirstFault(scenario) == "magic";
             });
    return asked;
  };
  EXPECT_TRUE(questions() == questions());
}

// A fault that needs several scattered things, drawn from `scenario` itself.
Reproduces NeedsPartsOf(const Scenario& scenario, Random& random) {
  std::vector<uint8_t> needed;
  for (const Step& step : scenario.steps) {
    const Data* data = DataOf(step);
    if (data && !data->empty() && std::holds_alternative<Send>(step) &&
        random.OneIn(3)) {
      const Bytes bytes = data->Expand();
      needed.push_back(random.Pick(bytes));
    }
  }
  return [needed](const Scenario& candidate) {
    size_t found = 0;
    for (const Call& call : Expand(candidate).calls) {
      for (const uint8_t byte : std::get<SendCall>(call.action).data) {
        found += found < needed.size() && byte == needed[found] ? 1U : 0U;
      }
    }
    return found == needed.size();
  };
}

TEST(Minimize, LeavesNoStepAndNoByteToDrop) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const Scenario original = ScenarioOf(Traffic(24, seed));
    const Reproduces reproduces = NeedsPartsOf(original, random);
    const Scenario smallest = Minimize(original, reproduces);
    SCOPED_TRACE(WriteTextForm(smallest));
    ASSERT_TRUE(reproduces(smallest));
    EXPECT_EQ(Minimize(smallest, reproduces), smallest);
    for (size_t i = 0; i < smallest.steps.size(); ++i) {
      Scenario less = smallest;
      less.steps.erase(less.steps.begin() + static_cast<ptrdiff_t>(i));
      EXPECT_FALSE(reproduces(less)) << "step " << i;
      const Data* data = DataOf(smallest.steps[i]);
      for (uint64_t at = 0; data && at < data->size(); ++at) {
        less = smallest;
        *DataOf(less.steps[i]) = data->Slice(0, at);
        DataOf(less.steps[i])->Add(data->Slice(at + 1));
        EXPECT_FALSE(reproduces(less)) << "step " << i << ", byte " << at;
      }
    }
  }
}

TEST(Minimize, PlaysLittleMoreThanItsInputAFewTimes) {
  for (const size_t messages : {50U, 500U}) {
    const Scenario scenario = Buried("", "recv binary 000102", messages);
    uint64_t played = 0;
    Minimize(scenario, [&](const Scenario& candidate) {
      played += ExpandedSize(candidate);
      return FirstFault(candidate) == "magic";
    });
    EXPECT_LT(played, 5 * ExpandedSize(scenario)) << messages;
  }
}

// One message of 70,000 bytes in `count` fragments, and two more at its ends.
Scenario Fragmented(size_t count, std::string_view between = "") {
  std::string text = "recv binary more 61;";
  for (size_t i = 0; i < count; ++i) {
    text += Cat("recv cont more ", i % 2 == 0 ? "62*" : "63*", 70'000 / count,
                ";", between);
  }
  return ScenarioOf(text + "recv cont 7a");
}

// As of an endpoint that keeps its place in a message in 16 bits.
bool StartsAFragmentPast64KiB(const Scenario& scenario) {
  const Script script = Expand(scenario);
  uint64_t place = 0;
  for (ByteCursor wire(script.wire); !wire.empty();) {
    const Header header = ParseHeader(ByteCursor(wire).Rest());
    wire.Take(header.size());
    const size_t size = wire.Take(header.length).size();
    if (IsControl(header.opcode)) continue;
    if (header.opcode != Opcode::kContinuation) place = 0;
    if (place > UINT16_MAX && size > 0) return true;
    place = header.fin ? 0 : place + size;
  }
  return false;
}

TEST(Minimize, JoinsFragmentsByHalving) {
  for (const char* between : {"", "recv ping;", "send text 61;"}) {
    const auto tries = [&](size_t fragments) {
      size_t count = 0;
      EXPECT_EQ(Minimize(Fragmented(fragments, between),
                         [&](const Scenario& scenario) {
                           ++count;
                           return StartsAFragmentPast64KiB(scenario);
                         }),
                ScenarioOf("wire binary more 61*65536; recv cont 61"));
      return count;
    };
    const size_t few = tries(300);
    EXPECT_LT(few, 600U) << between;
    EXPECT_LT(tries(3'000), 2 * few) << between;
  }
}

TEST(Minimize, NeverPlaysAMillionFramesWhereAFewDo) {
  uint64_t most_played = 0;
  const Scenario smallest =
      Minimize(ScenarioOf("role client; recv 8900*1000000"),
               [&](const Scenario& scenario) {
                 const Bytes wire = Expand(scenario).wire;
                 most_played = std::max<uint64_t>(most_played, wire.size());
                 return std::count(wire.begin(), wire.end(), 0x89) >= 100;
               });
  // A hundred empty Pings, masked for a server.
  EXPECT_EQ(Expand(smallest).wire.size(), 600U);
  EXPECT_LT(most_played, 1'000U);
}

TEST(Minimize, StopsAtAnyTryWithTheSmallestSoFar) {
  for (size_t budget = 0; budget < 100; budget += 3) {
    const Scenario original = Fragmented(100);
    Bytes smallest = Expand(original).wire;
    size_t tries = 0;
    const Scenario result = Minimize(
        original,
        [&](const Scenario& scenario) {
          ++tries;
          if (!StartsAFragmentPast64KiB(scenario)) return false;
          smallest = Expand(scenario).wire;
          return true;
        },
        [&] { return tries >= budget; });
    EXPECT_EQ(tries, budget);
    EXPECT_TRUE(Expand(result).wire == smallest) << budget;
  }
}

TEST(Minimize, DoesNotWalkThroughItsDataOnceStopped) {
  Random random(1);
  Bytes noise(20'000);
  for (uint8_t& byte : noise) byte = static_cast<uint8_t>(random.Between(0, 9));
  const Scenario original{.steps = {WireFrame{.data = Data(noise)}, Read{}}};
  size_t tries = 0;
  size_t late_polls = 0;
  Minimize(
      original,
      [&](const Scenario& scenario) { return ++tries, scenario == original; },
      [&] { return tries >= 500 && ++late_polls > 0; });
  EXPECT_EQ(tries, 500U);
  EXPECT_LT(late_polls, 200U);
}

TEST(Minimize, ShrinksTheTextAndTheBlocksOfACompressedMessage) {
  const Scenario smallest = Minimize(
      ScenarioOf(
          R"(deflate server_max_window_bits 9; recv text deflate "first"; )"
          R"(recv text more take 9 deflate stored "some " dynamic deep )"
          R"("words" match 7 4 final fixed "an X here" match 30 9; recv cont take rest)"),
      [](const Scenario& scenario) {
        bool shows = false;
        ForEachInflated(scenario.steps, 1000,
                        [&](const CompressedSteps&,
                            const deflate::Inflation& how, ByteView text) {
                          shows |= how.has_final_block && Holds(text, "X");
                        });
        return shows && scenario.settings.compresses();
      });
  EXPECT_EQ(WriteTextForm(smallest),
            "role server\ndeflate\nrecv text deflate final fixed \"X\"\n");
}

TEST(Minimize, DropsCompressionThatTheFaultDoesNotNeed) {
  const Scenario smallest = Minimize(
      ScenarioOf(R"(deflate; recv text deflate "an X" match 30 2)"),
      [](const Scenario& scenario) {
        const Scenario plain = scenario.settings.compresses()
                                   ? WithoutCompression(scenario, 1000)
                                   : scenario;
        return std::any_of(plain.steps.begin(), plain.steps.end(),
                           [](const Step& step) {
                             const auto* frame = std::get_if<WireFrame>(&step);
                             return frame && frame->rsv == 0 &&
                                    Holds(frame->data.Expand(), "X");
                           });
      });
  EXPECT_EQ(WriteTextForm(smallest), "role server\nrecv text \"X\"\n");
}

TEST(Minimize, FindsALengthByBisection) {
  const auto tries = [](uint64_t length) {
    size_t count = 0;
    const Scenario smallest =
        Minimize(ScenarioOf(Cat("recv binary 0001020304050607080900*", length)),
                 [&](const Scenario& scenario) {
                   ++count;
                   return Expand(scenario).wire.size() >= length;
                 });
    EXPECT_EQ(Expand(smallest).wire.size(), length);
    return count;
  };
  EXPECT_LT(tries(20'000), 2 * tries(2'000));
}

}  // namespace
}  // namespace wsfuzz
