// The harness's inflater against zlib's and, if it is linked, the model's.

#include <gtest/gtest.h>

#include <map>

#include "fuzz/base/strings.h"
#include "fuzz/harness/configuration.h"
#include "fuzz/harness/tests/free_deflate.h"
#include "fuzz/harness/tests/runs_to_make.h"
#include "fuzz/mutator/streams.h"
#include "fuzz/protocol/inflater.h"
#include "fuzz/scenario/script.h"

namespace wsfuzz {
namespace {

using deflate::Trouble;
using Messages = std::vector<Bytes>;

constexpr uint64_t kMostInflated = 100'000;

// A few payloads, of which the last may be mutated.
Messages AnyStream(Random& random) {
  Messages payloads(random.Between(1, 3));
  History history;
  for (Bytes& payload : payloads) {
    const bool is_last = &payload == &payloads.back();
    deflate::Blocks blocks = AnyBlocks(history, /*is_text=*/false, random);
    if (is_last && random.OneIn(4)) MutateBlocks(blocks, history, random);
    history.size += static_cast<size_t>(deflate::InflatedSize(blocks));
    payload = deflate::Encode(blocks);
    while (is_last && random.OneIn(2)) Damage(payload, random);
  }
  return payloads;
}

// These two give the messages up to the first that is refused.
Messages InflatedByZlib(const Messages& payloads) {
  FreeDeflate zlib({}, {}, 0);
  Messages messages;
  for (const Bytes& payload : payloads) {
    Bytes message;
    if (!zlib.Inflate(payload, /*fin=*/true, kMostInflated, message) ||
        message.size() > kMostInflated) {
      break;
    }
    messages.push_back(std::move(message));
  }
  return messages;
}

Messages InflatedBy(const Executor& endpoint, const Messages& payloads) {
  Scenario scenario;
  scenario.settings.limit = kMostInflated;
  scenario.settings.handshake.emplace().deflate.emplace();
  for (const Bytes& payload : payloads) {
    scenario.steps.emplace_back(WireFrame{
        .opcode = Opcode::kBinary, .rsv = kRsv1, .data = Data(payload)});
  }
  const Script script = Expand(scenario);
  const Trace trace = endpoint.Play(script, script.reads);
  Messages messages;
  for (const Record& record : trace.records()) {
    if (IsMessage(record.event)) {
      messages.push_back(ToBytes(trace.DataOf(record)));
    }
  }
  return messages;
}

TEST(Inflaters, AgreeExceptOnTheDisputedKinds) {
  const Configuration config = ConfigurationFromEnvironment();
  std::map<Trouble, uint64_t> counts;
  for (uint64_t seed = 0; seed < RunsToMake(2000); ++seed) {
    Random random(seed);
    Messages payloads = AnyStream(random);
    deflate::Inflater inflater;
    Messages messages;
    deflate::Inflation last;
    while (messages.size() < payloads.size() &&
           last.trouble == Trouble::kNone) {
      last = inflater.Take(payloads[messages.size()], true, kMostInflated);
      if (last.trouble == Trouble::kNone) {
        messages.push_back(ToBytes(inflater.OutputOf(last)));
      }
    }
    ++counts[last.trouble];
    if (last.trouble >= Trouble::kDisputed) payloads.resize(messages.size());
    ASSERT_EQ(InflatedByZlib(payloads), messages) << seed << " " << last.reason;
    if (!config.model) continue;
    ASSERT_EQ(InflatedBy(*config.model, payloads), messages)
        << seed << " " << last.reason;
  }
  for (const Trouble trouble : {Trouble::kNone, Trouble::kCorrupt,
                                Trouble::kUnfinished, Trouble::kDisputed}) {
    EXPECT_GT(counts[trouble], 0U);
  }
  for (const auto& [trouble, count] : counts) {
    RecordProperty(Cat("trouble_", static_cast<int>(trouble)), Cat(count));
  }
}

TEST(Inflaters, OursReadsWhatZlibMakes) {
  for (uint64_t seed = 0; seed < RunsToMake(2000) / 10; ++seed) {
    Random random(seed);
    const deflate::Window window{random.OneIn(2),
                                 static_cast<uint8_t>(random.Between(8, 15))};
    FreeDeflate zlib(window, {}, seed);
    deflate::Inflater inflater(window);
    for (const Bytes& message : InflatedByZlib(AnyStream(random))) {
      const deflate::Inflation inflation =
          inflater.Take(zlib.Deflate(message, /*fin=*/true), true, UINT64_MAX);
      ASSERT_EQ(inflation.trouble, Trouble::kNone) << seed << inflation.reason;
      ASSERT_EQ(ToBytes(inflater.OutputOf(inflation)), message) << seed;
    }
  }
}

}  // namespace
}  // namespace wsfuzz
