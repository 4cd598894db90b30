// The pass over the opening handshake.

#include <bit>

#include "fuzz/minimizer/search.h"

namespace wsfuzz {
namespace {

Handshake& HandshakeIn(Draft& draft) { return *draft.settings.handshake; }

// A short line reads better whole than cut to the bytes that matter.
void ShortenEdit(Search& search, size_t index) {
  constexpr uint64_t kShortLine = 64;
  const auto data = [&]() -> const Data& {
    return search.best().settings.handshake->edits[index].data;
  };
  for (uint64_t length = std::bit_floor(data().size()); length > 0;
       length /= 2) {
    // In a long row of one byte, the first few tries stand for all.
    int misses = 0;
    for (uint64_t start = 0; data().size() > kShortLine &&
                             start + length <= data().size() && misses < 8;) {
      Data shorter = data().Slice(0, start);
      shorter.Add(data().Slice(start + length));
      if (search.Try([&](Draft& draft) {
            HandshakeIn(draft).edits[index].data = shorter;
          })) {
        continue;
      }
      start += std::max(length, data().size() / 8);
      ++misses;
    }
  }
}

}  // namespace

void SimplifyHandshake(Search& search) {
  if (!search.best().settings.handshake ||
      search.Try([](Draft& draft) { draft.settings.handshake.reset(); })) {
    return;
  }
  using Edit = void (*)(Handshake&);
  constexpr Edit kEdits[] = {
      [](Handshake& of) { of.edits.clear(); },
      [](Handshake& of) { of.limit = kDefaultHeadLimit; },
      [](Handshake& of) { of.piece = 0; },
      [](Handshake& of) { of.tail = 0; },
      [](Handshake& of) { of.stop.reset(); },
      [](Handshake& of) { of.is_joined = false; }};
  for (const Edit edit : kEdits) {
    search.Try([&](Draft& draft) { edit(HandshakeIn(draft)); });
  }
  for (size_t i = search.best().settings.handshake->edits.size(); i-- > 0;) {
    const bool is_dropped = search.Try([&](Draft& draft) {
      std::vector<HandshakeEdit>& edits = HandshakeIn(draft).edits;
      edits.erase(edits.begin() + static_cast<ptrdiff_t>(i));
    });
    if (!is_dropped) ShortenEdit(search, i);
  }
}

}  // namespace wsfuzz
