// What the harness notices of an endpoint beyond its reports.

#include "fuzz/executors/session.h"

#include <gtest/gtest.h>
#include <sanitizer/asan_interface.h>

#include <cstdlib>

#include "fuzz/executors/harness_heap.h"
#include "fuzz/scenario/tests/support.h"

namespace wsfuzz {
namespace {

using Receive = decltype(wsfuzz_receiver::receive);

// Keeps the compiler from dropping an allocation or a read.
void* volatile escaped_memory;
volatile uint8_t escaped_byte;

// Its connection is just the host.
wsfuzz_endpoint TinyEndpoint(Receive receive) {
  return {
      .name = "tiny",
      .traits = WSFUZZ_TRAIT_NO_HEAP,
      .connection = {.open = [](const wsfuzz_config*,
                                wsfuzz_host* host) -> void* { return host; },
                     .receive = receive,
                     .destroy = [](void*) {}}};
}

Trace TraceOf(Receive receive, std::string_view scenario = "recv 81") {
  const Script script = Expand(ScenarioOf(scenario));
  return InProcessExecutor(TinyEndpoint(receive)).Play(script, script.reads);
}

void Report(void* self, const wsfuzz_event& event) {
  auto* host = static_cast<wsfuzz_host*>(self);
  host->report(host, &event);
}

TEST(Session, SeesMallocAndNew) {
  const Receive with_malloc = [](void*, uint8_t*, size_t) {
    escaped_memory = std::malloc(1);
    std::free(escaped_memory);
  };
  const Receive with_new = [](void*, uint8_t*, size_t) {
    escaped_memory = new char;
    delete static_cast<char*>(escaped_memory);
  };
  EXPECT_TRUE(TraceOf(with_malloc).allocated);
  EXPECT_TRUE(TraceOf(with_new).allocated);
}

TEST(Session, DoesNotCountTheHostsAllocations) {
  const Receive with_host = [](void* self, uint8_t*, size_t) {
    auto* host = static_cast<wsfuzz_host*>(self);
    host->release(host, host->allocate(host, 100));
  };
  EXPECT_FALSE(TraceOf(with_host).allocated);
}

TEST(Session, SeesAStall) {
  const Receive stalling = [](void* self, uint8_t*, size_t) {
    Report(self, {.type = WSFUZZ_EVENT_STALLED});
  };
  EXPECT_TRUE(TraceOf(stalling).stalled);
}

TEST(Session, DatesEventsByTheirByteOrElseByTheEndOfTheRead) {
  const wsfuzz_endpoint endpoint =
      TinyEndpoint([](void* self, uint8_t*, size_t) {
        Report(self, {.type = WSFUZZ_EVENT_PING, .consumed = 1});
        Report(self, {.type = WSFUZZ_EVENT_PONG});
      });
  const Script script = Expand(ScenarioOf("wire 00*6; read 3*2"));
  const Trace trace = InProcessExecutor(endpoint).Play(script, script.reads);
  std::vector<size_t> offsets;
  for (const Record& record : trace.records()) {
    offsets.push_back(record.at.offset);
  }
  EXPECT_EQ(offsets, (std::vector<size_t>{1, 3, 4, 6}));
}

TEST(Session, RecordsALibrarysWritesFrameByFrame) {
  const wsfuzz_endpoint endpoint = TinyEndpoint([](void* self, uint8_t*,
                                                   size_t) {
    for (const std::string_view piece : {"\x81", "\x01x\x82\x02", "yz\x89"}) {
      wsfuzz_report(static_cast<wsfuzz_host*>(self), WSFUZZ_EVENT_SENT,
                    piece.data(), piece.size());
    }
  });
  const Script script = Expand(ScenarioOf("recv 81"));
  const Trace trace = InProcessExecutor(endpoint).Play(script, script.reads);
  std::vector<size_t> sizes;
  for (const Record& record : trace.records()) {
    sizes.push_back(record.data_size);
  }
  EXPECT_EQ(sizes, (std::vector<size_t>{3, 4, 1}));
}

TEST(Session, MakesNoCallOfALibraryThatHasSentACloseUnasked) {
  wsfuzz_endpoint endpoint = TinyEndpoint([](void* self, uint8_t*, size_t) {
    wsfuzz_report(static_cast<wsfuzz_host*>(self), WSFUZZ_EVENT_SENT,
                  "\x88\x02\x03\xf1", 4);
  });
  endpoint.send = [](void*, const wsfuzz_call*) {
    ADD_FAILURE();
    return true;
  };
  const Script script = Expand(ScenarioOf("recv 82; send text"));
  const Trace trace = InProcessExecutor(endpoint).Play(script, script.reads);
  EXPECT_TRUE(trace.First(Event::kRefused));
}

TEST(Session, AlignsReadsAsTheScenarioSays) {
  const Receive noting = [](void*, uint8_t* data, size_t) {
    escaped_memory = data;
  };
  TraceOf(noting, "align 37; recv 81");
  EXPECT_EQ(reinterpret_cast<uintptr_t>(escaped_memory) % 64, 37U);
}

#if __has_feature(address_sanitizer)
TEST(SessionDeathTest, AReadOneByteTooFarDies) {
  const Receive overreading = [](void*, uint8_t* data, size_t size) {
    escaped_byte = data[size];
  };
  const wsfuzz_endpoint endpoint = TinyEndpoint(overreading);
  for (const char* scenario : {"recv 81", "align 5; recv 81", R"(recv "")"}) {
    const Script script = Expand(ScenarioOf(scenario));
    EXPECT_DEATH(InProcessExecutor(endpoint).Play(script, script.reads),
                 "AddressSanitizer")
        << scenario;
  }
}

TEST(SessionDeathTest, APointerKeptIntoAnEarlierReadOfTheSameSizeDies) {
  static const uint8_t* kept = nullptr;
  const Receive keeping = [](void*, uint8_t* data, size_t) {
    if (!kept) kept = data;
    if (data[0] == 0xff) escaped_byte = *kept;
  };
  for (const char* scenario :
       {"wire 00ff; read 1*2", "recv 00; recv ff", "wire 00*200 ff; read 1*201",
        "wire 00*600 ff*600; read 600*2"}) {
    EXPECT_DEATH(TraceOf(keeping, scenario), "use-after-(poison|free)")
        << scenario;
  }
}

TEST(SessionDeathTest, AReportOfMoreDataThanThereIsDies) {
  const Receive exaggerating = [](void* self, uint8_t* data, size_t size) {
    Report(self, {.type = WSFUZZ_EVENT_PING, .data = data, .size = size + 1});
  };
  EXPECT_DEATH(TraceOf(exaggerating), "heap-buffer-overflow");
}

TEST(ExactBuffer, OnlyItsOwnBytesMayBeTouchedAndOnlyWhileItLives) {
  for (size_t alignment = 0; alignment < kAlignments; ++alignment) {
    for (size_t size = 0; size < 600; size += size < 40 ? 1 : 13) {
      std::optional<ExactBuffer> buffer(std::in_place, size, alignment);
      uint8_t* const data = buffer->data();
      ASSERT_FALSE(__asan_region_is_poisoned(data, size));
      ASSERT_TRUE(__asan_address_is_poisoned(data + size));
      // ASan cannot forbid the start of eight bytes and allow their end.
      ASSERT_TRUE(__asan_address_is_poisoned(data - alignment % 8 - 1));
      buffer.reset();
      for (size_t i = 0; i < size; ++i) {
        ASSERT_TRUE(__asan_address_is_poisoned(data + i));
      }
    }
  }
}

TEST(SessionDeathTest, TheCodeUnderTestGetsNoneOfTheHarnessesIdleBlocks) {
  const Receive dangling = [](void*, uint8_t*, size_t) {
    void* const block = operator new(24);
    escaped_memory = block;
    std::allocator<uint8_t>().deallocate(static_cast<uint8_t*>(block), 24);
    escaped_byte = *static_cast<uint8_t*>(escaped_memory);
  };
  EXPECT_DEATH((ReuseHarnessBlocks(), TraceOf(dangling)), "use-after-free");
}
#endif

}  // namespace
}  // namespace wsfuzz
