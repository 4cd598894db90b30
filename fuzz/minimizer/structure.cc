// The passes over messages, steps, headers and settings.

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "fuzz/minimizer/search.h"
#include "fuzz/scenario/strands.h"

namespace wsfuzz {
namespace {

// A data frame's or a data call's place in its message.
struct FragmentPlace {
  size_t flow;  // From the peer, or from either side's calls.
  Opcode opcode;
  bool fin;
};

std::optional<FragmentPlace> AsFragment(const Step& step) {
  std::optional<FragmentPlace> fragment;
  if (const auto* frame = std::get_if<WireFrame>(&step)) {
    fragment = {0, frame->opcode, frame->fin};
  } else if (const auto* send = std::get_if<Send>(&step)) {
    fragment = {1 + static_cast<size_t>(send->side), send->opcode, send->fin};
  }
  return fragment && !IsControl(fragment->opcode) ? fragment : std::nullopt;
}

void SetFragment(Step& step, Opcode opcode, bool fin) {
  if (auto* frame = std::get_if<WireFrame>(&step)) {
    frame->opcode = opcode;
    frame->fin = fin;
  } else if (auto* send = std::get_if<Send>(&step)) {
    send->opcode = opcode;
    send->fin = fin;
  }
}

void Erase(Draft& draft, size_t first, size_t end) {
  draft.steps.erase(draft.steps.begin() + static_cast<ptrdiff_t>(first),
                    draft.steps.begin() + static_cast<ptrdiff_t>(end));
}

// The places between which steps can go without leaving half a message, or a
// cut without its frame. The first is 0 and the last is the end.
std::vector<size_t> MessageBoundaries(const Draft& draft) {
  std::vector<size_t> boundaries;
  std::array<bool, 3> inside{};
  for (size_t i = 0; i < draft.steps.size(); ++i) {
    const Step& step = draft.steps[i];
    if (i == 0 || (inside == std::array<bool, 3>{} &&
                   !std::holds_alternative<Read>(step))) {
      boundaries.push_back(i);
    }
    if (const auto fragment = AsFragment(step)) {
      inside[fragment->flow] = !fragment->fin;
    }
  }
  boundaries.push_back(draft.steps.size());
  return boundaries;
}

std::vector<size_t> StepBoundaries(const Draft& draft) {
  std::vector<size_t> boundaries(draft.steps.size() + 1);
  for (size_t i = 0; i < boundaries.size(); ++i) boundaries[i] = i;
  return boundaries;
}

// Drops rows of units, halving their length, and from the end so that what is
// left to try keeps its place.
void DropUnits(Search& search,
               std::vector<size_t> (*boundaries_of)(const Draft&)) {
  for (size_t length = std::bit_ceil(boundaries_of(search.best()).size() - 1);
       length > 0; length /= 2) {
    const std::vector<size_t> boundaries = boundaries_of(search.best());
    for (size_t end = boundaries.size() - 1; end > 0 && !search.is_stopped();) {
      const size_t first = end - std::min(end, length);
      const std::vector<Step>& steps = search.best().steps;
      const size_t from = boundaries[first];
      const size_t to = boundaries[end];
      // Within a row of equal steps, one try stands for all.
      const bool is_repeat = end + 1 < boundaries.size() &&
                             2 * to - from <= steps.size() &&
                             std::equal(&steps[from], &steps[to], &steps[to]);
      if (!is_repeat) search.Try([&](Draft& draft) { Erase(draft, from, to); });
      end = first;
    }
  }
}

// For each message, the indices of its fragments.
std::vector<std::vector<size_t>> FragmentsByMessage(const Draft& draft) {
  std::vector<std::vector<size_t>> messages;
  std::array<std::optional<size_t>, 3> unfinished;
  for (size_t i = 0; i < draft.steps.size(); ++i) {
    const std::optional<FragmentPlace> fragment = AsFragment(draft.steps[i]);
    if (!fragment) continue;
    std::optional<size_t>& message = unfinished[fragment->flow];
    if (!message) {
      message = messages.size();
      messages.emplace_back();
    }
    messages[*message].push_back(i);
    if (fragment->fin) message.reset();
  }
  return messages;
}

// The last fragment of `row` takes the data of all. The others go, and with a
// frame go the cuts that follow it. No step before the row moves.
void JoinRow(Draft& draft, std::span<const size_t> row) {
  const Opcode opcode = AsFragment(draft.steps[row.front()])->opcode;
  const size_t last = row.back();
  Data earlier;
  size_t kept = row.front();
  bool drops_cuts = false;
  for (size_t i = row.front(); i < last; ++i) {
    Step& step = draft.steps[i];
    if (i == row.front()) {
      row = row.subspan(1);
      earlier.Add(*DataOf(step));
      drops_cuts = std::holds_alternative<WireFrame>(step);
    } else if (!drops_cuts || !std::holds_alternative<Read>(step)) {
      draft.steps[kept++] = std::move(step);
      drops_cuts = false;
    }
  }
  draft.Splice(last, 0, 0, earlier);
  SetFragment(draft.steps[last], opcode, AsFragment(draft.steps[last])->fin);
  Erase(draft, kept, last);
}

// Lowers a number as far as it goes, by whole powers of two.
template <typename Get>
void Lower(Search& search, Get number_in) {
  Draft current = search.best();
  for (uint64_t step = std::bit_floor(uint64_t{number_in(current)}); step > 0;
       step /= 2) {
    if (number_in(current) < step) continue;
    using Number = std::remove_reference_t<decltype(number_in(current))>;
    const auto lower = static_cast<Number>(number_in(current) - step);
    if (search.Try([&](Draft& draft) { number_in(draft) = lower; })) {
      current = search.best();
    }
  }
}

void SimplifyFrame(Search& search, size_t index) {
  const auto frame_in = [index](Draft& draft) -> WireFrame& {
    return std::get<WireFrame>(draft.steps[index]);
  };
  using Edit = void (*)(WireFrame&);
  constexpr Edit kEdits[] = {
      [](WireFrame& frame) { frame.key.reset(); },
      [](WireFrame& frame) { frame.key = frame.key ? Key{} : frame.key; },
      [](WireFrame& frame) { frame.unmasked = false; },
      [](WireFrame& frame) { frame.length.reset(); },
      [](WireFrame& frame) { frame.form = LengthForm::k7Bit; },
      [](WireFrame& frame) { frame.rsv &= 3; },
      [](WireFrame& frame) { frame.rsv &= 5; },
      [](WireFrame& frame) { frame.rsv &= 6; },
      [](WireFrame& frame) { frame.fin = true; },
      [](WireFrame& frame) {
        if (frame.opcode == Opcode::kContinuation) frame.opcode = Opcode::kText;
      },
      // A length that the header alone gets wrong needs no payload.
      [](WireFrame& frame) {
        frame.length = frame.length.value_or(frame.data.size());
        frame.data = frame.data.size() > 8 ? Data() : frame.data;
      }};
  const auto& original = std::get<WireFrame>(search.best().steps[index]);
  if (original == WireFrame{.opcode = original.opcode}) {
    if (original.opcode != Opcode::kContinuation) return;
  }
  for (const Edit edit : kEdits) {
    search.Try([&](Draft& draft) { edit(frame_in(draft)); });
  }
  if (std::get<WireFrame>(search.best().steps[index]).length) {
    Lower(search,
          [&](Draft& draft) -> uint64_t& { return *frame_in(draft).length; });
  }
}

void SimplifySurrounding(Search& search, size_t index) {
  const Step step = search.best().steps[index];
  if (const auto* block = std::get_if<Block>(&step); block && block->room) {
    if (search.Try([&](Draft& draft) { draft.steps[index] = Block{}; })) return;
    Lower(search, [&](Draft& draft) -> uint64_t& {
      return *std::get<Block>(draft.steps[index]).room;
    });
  } else if (std::holds_alternative<OnMessage>(step)) {
    Lower(search, [&](Draft& draft) -> uint8_t& {
      return std::get<OnMessage>(draft.steps[index]).skipped;
    });
  } else if (const auto* to = std::get_if<Switch>(&step)) {
    // A connection takes a lower number in all its steps at once.
    for (uint8_t lower = 0; lower < to->connection; ++lower) {
      if (search.Try([&](Draft& draft) {
            std::replace(draft.steps.begin(), draft.steps.end(), step,
                         Step(Switch{lower}));
          })) {
        return;
      }
    }
  }
}

bool RepeatsPrevious(const Draft& draft, size_t index) {
  return index > 0 && draft.steps[index] == draft.steps[index - 1];
}

}  // namespace

void JoinReads(Search& search) {
  const auto is_read = [](const Step& step) {
    return std::holds_alternative<Read>(step) ||
           std::holds_alternative<Pass>(step);
  };
  if (search.Try([&](Draft& draft) { std::erase_if(draft.steps, is_read); })) {
    return;
  }
  // That put every call first. The last read before each keeps it in its place.
  search.Try([](Draft& draft) {
    std::vector<Step> kept;
    bool is_before_call = false;
    // NOLINTNEXTLINE(modernize-loop-convert): clang 14 has no views::reverse.
    for (auto step = draft.steps.rbegin(); step != draft.steps.rend(); ++step) {
      if (std::holds_alternative<Read>(*step)) {
        if (!std::exchange(is_before_call, false)) continue;
      } else if (KindOf(*step) == StepKind::kSend ||
                 KindOf(*step) == StepKind::kTransport) {
        is_before_call = true;
      }
      kept.push_back(std::move(*step));
    }
    draft.steps.assign(kept.rbegin(), kept.rend());
  });
}

// Dropping a Switch alone would hand a connection's steps to another.
void DropConnections(Search& search) {
  const std::vector<Step>& steps = search.best().steps;
  if (std::none_of(steps.begin(), steps.end(), LeavesStrand<Step>)) return;
  for (size_t index = Braid(steps).strands.size();
       index-- > 0 && !search.is_stopped();) {
    // The steps of one connection are kept alone, or else dropped.
    for (const bool keeps : {true, false}) {
      const Braid braid(steps);
      if (index >= braid.strands.size()) return;
      search.Try([&](Draft& draft) {
        const Strand& strand = braid.strands[index];
        if (keeps) {
          draft.steps = strand.steps;
          std::erase_if(draft.steps, LeavesStrand<Step>);
          return;
        }
        Braid rest = braid;
        std::erase_if(rest.strands[index].steps,
                      [](const Step& step) { return !LeavesStrand(step); });
        draft.steps = std::move(rest).Join();
      });
    }
  }
}

void DropMessages(Search& search) { DropUnits(search, MessageBoundaries); }

// Where a message's length matters, none of its fragments can be dropped, and
// finding that out takes a try for each. So long rows of them are joined first,
// halving the rows' length. JoinFragments() sees to the few that are left.
void JoinFragmentRows(Search& search) {
  constexpr size_t kShortestRow = 8;
  for (size_t length = std::bit_ceil(search.best().steps.size());
       length >= kShortestRow; length /= 2) {
    auto messages = FragmentsByMessage(search.best());
    for (size_t message = 0; message < messages.size(); ++message) {
      // A message this short waits for a shorter length.
      if (messages[message].size() <= length / 2) continue;
      for (size_t end = messages[message].size();
           end > 1 && !search.is_stopped();) {
        const size_t first = end - std::min(end, length);
        if (search.Try([&](Draft& draft) {
              JoinRow(draft,
                      std::span(messages[message]).subspan(first, end - first));
            })) {
          messages = FragmentsByMessage(search.best());
        }
        end = first;
      }
    }
  }
}

void DropSingleSteps(Search& search) {
  DropUnits(search, StepBoundaries);
  // Two neighbours that need each other may straddle every row tried above.
  for (size_t end = search.best().steps.size(); end >= 2; --end) {
    if (end > search.best().steps.size() ||
        RepeatsPrevious(search.best(), end - 1)) {
      continue;
    }
    search.Try([&](Draft& draft) { Erase(draft, end - 2, end); });
  }
}

void JoinFragments(Search& search) {
  for (size_t second = search.best().steps.size();
       second-- > 1 && !search.is_stopped();) {
    const std::vector<Step>& steps = search.best().steps;
    const std::optional<FragmentPlace> later = AsFragment(steps[second]);
    if (!later || RepeatsPrevious(search.best(), second)) continue;
    size_t first = second - 1;
    const auto is_of_flow = [&](size_t index) {
      const std::optional<FragmentPlace> fragment = AsFragment(steps[index]);
      return fragment && fragment->flow == later->flow;
    };
    while (first > 0 && !is_of_flow(first)) --first;
    if (!is_of_flow(first)) continue;
    const Opcode opcode = AsFragment(steps[first])->opcode;
    // The later one takes the earlier one's place, with its data or without.
    for (const bool keeps_data : {false, true}) {
      if (search.Try([&](Draft& draft) {
            if (keeps_data) {
              draft.Splice(second, 0, 0, *DataOf(draft.steps[first]));
            }
            SetFragment(draft.steps[second], opcode, later->fin);
            Erase(draft, first, first + 1);
          })) {
        break;
      }
    }
  }
}

void SimplifyHeaders(Search& search) {
  for (size_t i = 0; i < search.best().steps.size() && !search.is_stopped();
       ++i) {
    const Step& step = search.best().steps[i];
    if (RepeatsPrevious(search.best(), i)) continue;
    if (std::holds_alternative<WireFrame>(step)) {
      SimplifyFrame(search, i);
    } else if (IsSurrounding(step)) {
      SimplifySurrounding(search, i);
    } else if (std::holds_alternative<Pass>(step)) {
      search.Try(
          [&](Draft& draft) { std::get<Pass>(draft.steps[i]).read = {}; });
    } else if (std::holds_alternative<Send>(step)) {
      using Edit = void (*)(Send&);
      for (const Edit edit : std::array<Edit, 3>{
               [](Send& send) { send.fin = true; },
               [](Send& send) {
                 send = {send.side, send.opcode, send.fin};
               },
               [](Send& send) { send.code = send.code ? 1000 : send.code; }}) {
        search.Try([&](Draft& draft) { edit(std::get<Send>(draft.steps[i])); });
      }
    }
  }
}

void SimplifySettings(Search& search) {
  using Edit = void (*)(Settings&);
  constexpr Edit kEdits[] = {
      [](Settings& settings) { settings.limit = kDefaultLimit; },
      [](Settings& settings) { settings.room.reset(); },
      [](Settings& settings) { settings.keys.clear(); },
      [](Settings& settings) {
        if (!settings.keys.empty()) settings.keys.pop_back();
      },
      [](Settings& settings) { settings.alignment = 0; },
      [](Settings& settings) {
        settings.role = Role::kServer;
        if (settings.target == Target::kClient) {
          settings.target = Target::kServer;
        }
      }};
  for (const Edit edit : kEdits) {
    search.Try([&](Draft& draft) { edit(draft.settings); });
  }
  const Settings settings = search.best().settings;
  if (settings.limit != kDefaultLimit) {
    Lower(search,
          [](Draft& draft) -> uint64_t& { return draft.settings.limit; });
  }
  if (settings.room) {
    Lower(search,
          [](Draft& draft) -> uint64_t& { return *draft.settings.room; });
  }
  Lower(search,
        [](Draft& draft) -> uint8_t& { return draft.settings.alignment; });
}

}  // namespace wsfuzz
