// Several connections, back-pressure and calls from callbacks: how they are
// played, and what a fault that needs them is called.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <utility>

#include "fuzz/base/strings.h"
#include "fuzz/harness/examine.h"
#include "fuzz/harness/tests/configuration_of.h"
#include "fuzz/harness/timeline.h"
#include "fuzz/minimizer/minimize.h"
#include "fuzz/mutator/generate.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

enum class QueueFault {
  kNone,
  kDropsRest,
  kFailsWhenBlocked,
  kPongJumpsIn,
  kSharesQueue,
  kLosesCallbacksCall,
  kLosesEveryCall,
};

QueueFault queue_fault;

// The core, as a library that queues what the transport does not take.
struct QueuingLibrary : wsfuzz_host {
  QueuingLibrary(const wsfuzz_config* config, wsfuzz_host* given)
      : wsfuzz_host{}, outer(given) {
    report = [](wsfuzz_host* self, const wsfuzz_event* event) {
      Of(self).Report(*event);
    };
    allocate = [](wsfuzz_host* /*self*/, size_t size) {
      return operator new(size);
    };
    release = [](wsfuzz_host* /*self*/, void* memory) {
      operator delete(memory);
    };
    core = Core().connection.open(config, this);
  }
  ~QueuingLibrary() {
    Core().connection.destroy(core);
    unsent().clear();
  }

  static const wsfuzz_endpoint& Core() { return *wsfuzz_get_endpoint(); }
  static QueuingLibrary& Of(void* self) {
    return *static_cast<QueuingLibrary*>(self);
  }

  Bytes& unsent() {
    static Bytes shared;
    return queue_fault == QueueFault::kSharesQueue ? shared : own;
  }

  void Report(const wsfuzz_event& event) {
    if (event.type != WSFUZZ_EVENT_SENT) return outer->report(outer, &event);
    const bool jumps =
        queue_fault == QueueFault::kPongJumpsIn && event.data[0] == 0x8a;
    unsent().insert(jumps ? unsent().begin() : unsent().end(), event.data,
                    event.data + event.size);
    Flush();
  }

  void Flush() {
    Bytes& bytes = unsent();
    const size_t taken = wsfuzz_write(outer, bytes.data(), bytes.size());
    bytes.erase(bytes.begin(), bytes.begin() + static_cast<ptrdiff_t>(taken));
    if (queue_fault == QueueFault::kDropsRest) bytes.clear();
    if (queue_fault == QueueFault::kFailsWhenBlocked && !bytes.empty()) {
      wsfuzz_report_failure(outer);
    }
  }

  static bool Send(void* self, const wsfuzz_call* call) {
    return queue_fault == QueueFault::kLosesEveryCall ||
           Core().send(Of(self).core, call);
  }

  wsfuzz_host* outer;
  void* core;
  Bytes own;
};

wsfuzz_endpoint QueuingEndpoint(QueueFault fault) {
  using Library = QueuingLibrary;
  queue_fault = fault;
  return {.version = WSFUZZ_ENDPOINT_VERSION,
          .size = sizeof(wsfuzz_endpoint),
          .name = "queuing",
          .connection = {[](const wsfuzz_config* config, wsfuzz_host* host)
                             -> void* { return new Library(config, host); },
                         [](void* self, uint8_t* data, size_t size) {
                           Library::Core().connection.receive(
                               Library::Of(self).core, data, size);
                         },
                         [](void* self) { delete &Library::Of(self); }},
          .send = Library::Send,
          .resume_writing = [](void* self) { Library::Of(self).Flush(); },
          .send_from_callback =
              [](void* self, const wsfuzz_call* call) {
                return queue_fault == QueueFault::kLosesCallbacksCall ||
                       Library::Send(self, call);
              }};
}

std::string SignaturesOn(const wsfuzz_endpoint& endpoint,
                         const Scenario& scenario) {
  const Outcome outcome = Examine(ConfigurationOf(endpoint), scenario);
  std::string all;
  for (const Violation& violation : outcome.verdict.violations()) {
    all += Cat(all.empty() ? "" : "; ", violation.Signature());
  }
  return all;
}

TEST(Surroundings, AFaultIsNamedForWhatItNeeds) {
  constexpr std::string_view kBackPressure = "X-06 depends on back-pressure";
  const struct {
    QueueFault fault;
    std::string_view scenario;
    std::string_view signature;
  } cases[] = {
      {QueueFault::kDropsRest, "block 3; send text 616263", kBackPressure},
      {QueueFault::kDropsRest, "block; recv ping", kBackPressure},
      {QueueFault::kDropsRest, "block; recv close 1000", kBackPressure},
      {QueueFault::kDropsRest, "block 1; on message send text; recv text",
       kBackPressure},
      {QueueFault::kDropsRest, "recv text; connection 2; block 1; send text",
       kBackPressure},
      {QueueFault::kFailsWhenBlocked, "block 3; send text 616263",
       kBackPressure},
      {QueueFault::kPongJumpsIn, "block 3; send text 616263; recv ping",
       kBackPressure},
      {QueueFault::kSharesQueue,
       "block 1; send text 61; connection 2; send binary",
       "C-07 depends on another connection"},
      {QueueFault::kLosesCallbacksCall,
       "block 1; recv ping; on message send text; recv text",
       "X-06 depends on a call from a callback"},
      {QueueFault::kLosesEveryCall, "block 1; on message send text; recv text",
       "X-06 message not sent"}};
  for (const auto& [fault, text, signature] : cases) {
    const Scenario scenario = ScenarioOf(text);
    EXPECT_EQ(SignaturesOn(QueuingEndpoint(fault), scenario), signature)
        << text;
    EXPECT_EQ(SignaturesOn(QueuingEndpoint(QueueFault::kNone), scenario), "")
        << text;
  }
}

TEST(Surroundings, TheCoreIsCleanAsItIsAndBehindAQueue) {
  for (uint64_t seed = 0; seed < 600; ++seed) {
    Random random(seed);
    const Scenario scenario =
        GenerateSurrounded(static_cast<Target>(seed % 2), random);
    ASSERT_EQ(SignaturesOn(QueuingLibrary::Core(), scenario), "")
        << WriteTextForm(scenario);
    ASSERT_EQ(SignaturesOn(QueuingEndpoint(QueueFault::kNone), scenario), "")
        << WriteTextForm(scenario);
  }
}

TEST(Surroundings, AnExactEndpointMustDoJustWhatItDoesAlone) {
  static void* newest;
  wsfuzz_endpoint endpoint = QueuingLibrary::Core();
  endpoint.connection.open = [](const wsfuzz_config* config,
                                wsfuzz_host* host) {
    return newest = QueuingLibrary::Core().connection.open(config, host);
  };
  endpoint.send = [](void* self, const wsfuzz_call* call) {
    return self == newest && QueuingLibrary::Core().send(self, call);
  };
  EXPECT_EQ(SignaturesOn(endpoint, ScenarioOf("connection 2; send text")), "");
  EXPECT_EQ(SignaturesOn(endpoint,
                         ScenarioOf("connection 2; connection 1; send text")),
            "C-07 depends on another connection");
}

TEST(Surroundings, ShowInTheTimeline) {
  const std::vector<Side> sides =
      InProcessExecutor(QueuingEndpoint(QueueFault::kNone))
          .PlaySurrounded(ScenarioOf(
              "block 3; on message 2 send text 616263; wire text; recv binary; "
              "connection 2; recv ping; reopen"));
  ASSERT_EQ(sides.size(), 3U);
  EXPECT_THAT(
      Timeline(sides[0], {}),
      testing::ContainsRegex(
          "block 3.* = text.* = binary.*on message send text.*"
          "sent 810361.*takes no more.*connection 2.*unblock.*sent \"bc\""));
  EXPECT_THAT(Timeline(sides[1], {}),
              testing::ContainsRegex("sent pong.*reopen"));
}

TEST(Surroundings, ThatAnAdapterLacksAreNotPlayed) {
  wsfuzz_endpoint endpoint = QueuingEndpoint(QueueFault::kDropsRest);
  endpoint.resume_writing = nullptr;
  endpoint.send_from_callback = nullptr;
  const Outcome outcome = Examine(
      ConfigurationOf(endpoint),
      ScenarioOf("block 1; on message send close; recv text; send text"));
  EXPECT_TRUE(outcome.verdict.clean());
  const auto& [script, trace] = outcome.sides[0];
  EXPECT_EQ(Hex(trace.sent()), "8100");
  ASSERT_EQ(script.unplayed.size(), 2U);
  EXPECT_EQ(script.unplayed[0].reason, "its adapter has no `resume_writing`");
  EXPECT_EQ(script.unplayed[1].reason,
            "its adapter has no `send_from_callback`");
}

TEST(Surroundings, AreKeptByLifting) {
  const InProcessExecutor executor(QueuingEndpoint(QueueFault::kNone));
  const auto all_sent = [&](const Scenario& scenario) {
    std::string text;
    for (const auto& [script, trace] : executor.PlaySurrounded(scenario)) {
      text += Cat(Hex(script.wire), ">", Hex(trace.sent()), " ");
    }
    return text;
  };
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const Scenario scenario = GenerateSurrounded(Target::kServer, random);
    ASSERT_EQ(all_sent(Lift(scenario)), all_sent(scenario))
        << WriteTextForm(scenario);
  }
}

TEST(Surroundings, AreMinimized) {
  const auto minimized = [](QueueFault fault, std::string_view text) {
    const wsfuzz_endpoint endpoint = QueuingEndpoint(fault);
    const std::string signature = SignaturesOn(endpoint, ScenarioOf(text));
    return Minimize(ScenarioOf(text), [&](const Scenario& candidate) {
      return SignaturesOn(endpoint, candidate) == signature;
    });
  };
  EXPECT_EQ(
      minimized(
          QueueFault::kPongJumpsIn,
          "recv text 61*9; reopen; connection 3; recv binary 62; block 7; "
          "send binary 63*40; connection 1; recv ping; connection 3; "
          "recv ping 64; block 2; unblock"),
      ScenarioOf("block 1; send binary; recv ping"));
  EXPECT_EQ(minimized(QueueFault::kLosesCallbacksCall,
                      "block 9; connection 2; on message send text 6162; recv "
                      "ping; recv text 61"),
            ScenarioOf("on message send text; recv text"));
  EXPECT_EQ(minimized(QueueFault::kSharesQueue,
                      "recv text 61; block 1; send text 6162; connection 4; "
                      "recv text; send binary 63"),
            ScenarioOf("block 0; send text; connection 2; send binary"));
}

}  // namespace
}  // namespace wsfuzz
