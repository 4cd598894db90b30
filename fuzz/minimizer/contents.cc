// The passes over bytes.

#include <algorithm>
#include <bit>

#include "fuzz/minimizer/search.h"
#include "fuzz/scenario/script.h"

namespace wsfuzz {
namespace {

constexpr size_t kLongestCharacter = 4;

Data Plain(uint64_t size) { return Data({&kPlainByte, 1}, size); }

const Data& DataAt(const Search& search, size_t index) {
  return *DataOf(search.best().steps[index]);
}

template <typename Pass>
void ForEachData(Search& search, Pass pass) {
  for (size_t i = 0; i < search.best().steps.size() && !search.is_stopped();
       ++i) {
    const std::vector<Step>& steps = search.best().steps;
    if (DataOf(steps[i]) && (i == 0 || steps[i] != steps[i - 1])) {
      pass(search, i);
    }
  }
}

// Where the plain bytes from `start` on end.
uint64_t EndOfPlain(const Data& data, uint64_t start) {
  const Data rest = data.Slice(start);
  for (const Data::Run& run : rest.runs()) {
    for (const uint8_t byte : run.bytes) {
      if (byte != kPlainByte) return start;
      ++start;
    }
    start += run.bytes.size() * (run.count - 1);
  }
  return start;
}

void DropRanges(Search& search, size_t index, uint64_t length) {
  // A character need not begin at a multiple of its length.
  const uint64_t stride = length <= kLongestCharacter ? 1 : length;
  for (uint64_t start = 0; start + length <= DataAt(search, index).size() &&
                           !search.is_stopped();) {
    if (search.Try(
            [&](Draft& draft) { draft.Splice(index, start, length, {}); })) {
      continue;
    }
    // Within plain bytes, one try stands for all but the last.
    const uint64_t plain_end = EndOfPlain(DataAt(search, index), start);
    start = std::max(start + stride, plain_end - std::min(plain_end, length));
  }
}

bool MakePlain(Search& search, size_t index, uint64_t start, uint64_t length) {
  return search.Try(
      [&](Draft& draft) { draft.Splice(index, start, length, Plain(length)); });
}

// Halves a range that cannot be made plain as a whole.
void MakeRangesPlain(Search& search, size_t index) {
  const uint64_t size = DataAt(search, index).size();
  const auto visit = [&](uint64_t length, uint64_t stride) {
    for (uint64_t start = 0; start < size && !search.is_stopped();
         start += stride) {
      start = EndOfPlain(DataAt(search, index), start) / stride * stride;
      if (start < size) {
        MakePlain(search, index, start, std::min(length, size - start));
      }
    }
  };
  for (uint64_t length = std::bit_ceil(size); length > kLongestCharacter;
       length /= 2) {
    // Sliding the edges lets them fall between characters.
    for (uint64_t slack = 0; slack < kLongestCharacter; ++slack) {
      visit(length - slack, length - slack);
    }
  }
  for (uint64_t length = kLongestCharacter; length > 0; --length) {
    visit(length, 1);
  }
}

// Text of a length that matters is quickest made plain character by character,
// all at once.
void MakeAllButEndsPlain(Search& search, size_t index) {
  const uint64_t size = DataAt(search, index).size();
  for (uint64_t head = 0; head <= 2 && head < size; head += 2) {
    for (uint64_t tail = 0; tail <= kLongestCharacter && head + tail < size;
         ++tail) {
      if (MakePlain(search, index, head, size - head - tail)) return;
    }
  }
}

}  // namespace

void ShortenData(Search& search) {
  ForEachData(search, [](Search& self, size_t index) {
    self.Try([&](Draft& draft) {
      draft.Splice(index, 0, DataAt(self, index).size(), {});
    });
    MakeAllButEndsPlain(self, index);
    // The end and the start go by bisection, which leaves little to scan.
    for (uint64_t length = std::bit_floor(DataAt(self, index).size());
         length > 0; length /= 2) {
      const uint64_t size = DataAt(self, index).size();
      if (length > size) continue;
      self.Try([&](Draft& draft) {
        draft.Splice(index, size - length, length, {});
      });
    }
    for (uint64_t length = std::bit_floor(DataAt(self, index).size());
         length > kLongestCharacter; length /= 2) {
      for (uint64_t slack = 0; slack < kLongestCharacter; ++slack) {
        if (length - slack > DataAt(self, index).size()) continue;
        self.Try(
            [&](Draft& draft) { draft.Splice(index, 0, length - slack, {}); });
      }
    }
  });
}

void SimplifyData(Search& search) {
  ForEachData(search, [](Search& self, size_t index) {
    MakeRangesPlain(self, index);
    for (uint64_t length = std::bit_floor(DataAt(self, index).size());
         length > kLongestCharacter; length /= 2) {
      DropRanges(self, index, length);
    }
    for (uint64_t length = kLongestCharacter; length > 0; --length) {
      DropRanges(self, index, length);
    }
  });
}

// What a faulty parser takes for a frame need not be one to us. So bytes are
// dropped across the structure too, and the rest is read anew.
void DropWireBytes(Search& search) {
  constexpr uint64_t kLongestStep = 40;
  if (!Plays(search.best().settings.target, WireBytes{})) return;
  for (size_t i = 0; i < search.best().steps.size() && !search.is_stopped();
       ++i) {
    const Draft& best = search.best();
    if (!std::holds_alternative<WireFrame>(best.steps[i]) ||
        WireSize(best.steps[i], best.settings.role) > kLongestStep ||
        (i > 0 && best.steps[i] == best.steps[i - 1])) {
      continue;
    }
    const Bytes wire = Expand({best.settings, {best.steps[i]}}).wire;
    for (size_t start = 0; start < wire.size(); ++start) {
      for (const size_t length : {wire.size() - start, start, size_t{1}}) {
        if (search.Try([&](Draft& draft) {
              draft.steps[i] = WireBytes{Data(wire)};
              draft.Splice(i, length == start ? 0 : start, length, {});
              draft = Draft::Of(draft.ToScenario());
            })) {
          return;
        }
      }
    }
  }
}

}  // namespace wsfuzz
