// The pass over compressed messages. It shrinks their blocks, and with those
// the text that they inflate to.

#include <bit>

#include "fuzz/minimizer/search.h"
#include "fuzz/scenario/compressed.h"
#include "fuzz/scenario/engine_form.h"

namespace wsfuzz {
namespace {

class BlockShrinker {
 public:
  BlockShrinker(Search& search, CompressedSteps message)
      : search_(search),
        message_(std::move(message)),
        blocks_(deflate::Decode(message_.payload)
                    .value_or(deflate::ParseBlocks(message_.payload).blocks)) {}

  void Run() {
    // Bytes that cannot be written as blocks are shrunk as any others are.
    if (!deflate::Decode(message_.payload) && !Try([](deflate::Blocks&) {})) {
      return;
    }
    DropRows(
        blocks_.size(), [](deflate::Blocks & of) -> auto& { return of; });
    for (size_t i = 0; i < blocks_.size() && !search_.is_stopped(); ++i) {
      ShrinkBlock(i);
    }
  }

 private:
  template <typename Edit>
  bool Try(Edit edit) {
    deflate::Blocks blocks = blocks_;
    edit(blocks);
    const bool is_accepted = search_.Try([&](Draft& draft) {
      SetPayload(message_, deflate::Encode(blocks), draft.steps);
    });
    if (is_accepted) blocks_ = std::move(blocks);
    return is_accepted;
  }

  // Drops halves, then quarters, and so on. In a long row, a few tries of each
  // size stand for all.
  template <typename Row>
  void DropRows(size_t size, Row row_of) {
    constexpr size_t kMostTries = 16;
    for (size_t length = std::bit_floor(size); length > 0; length /= 2) {
      for (size_t start = 0; start + length <= size && !search_.is_stopped();) {
        const bool is_dropped = Try([&](deflate::Blocks& of) {
          auto& row = row_of(of);
          const auto first = row.begin() + static_cast<ptrdiff_t>(start);
          row.erase(first, first + static_cast<ptrdiff_t>(length));
        });
        is_dropped ? size -= length
                   : start += std::max(length, size / kMostTries);
      }
    }
  }

  void ShrinkBlock(size_t i) {
    Try([&](deflate::Blocks& of) { of[i].is_final = false; });
    Try([&](deflate::Blocks& of) {
      of[i].type = deflate::BlockType::kFixed;
      of[i].style = 0;
    });
    for (uint8_t style = deflate::kOnes; style > 0; style /= 2) {
      if ((blocks_[i].style & style) == 0) continue;
      Try([&](deflate::Blocks& of) { of[i].style ^= style; });
    }
    DropRows(
        blocks_[i].tokens.size(), [&](deflate::Blocks & of) -> auto& {
          return of[i].tokens;
        });
    for (size_t j = 0; j < blocks_[i].tokens.size(); ++j) {
      ShrinkToken([=](deflate::Blocks & of) -> auto& {
        return of[i].tokens[j];
      });
    }
  }

  template <typename TokenOf>
  void ShrinkToken(TokenOf token_of) {
    const auto lower = [&](size_t deflate::Token::*field, size_t least) {
      for (size_t step = std::bit_floor(token_of(blocks_).*field); step > 0;
           step /= 2) {
        if (token_of(blocks_).*field < least + step) continue;
        Try([&](deflate::Blocks& of) { token_of(of).*field -= step; });
      }
    };
    if (token_of(blocks_).is_match()) {
      lower(&deflate::Token::count, 1);
      lower(&deflate::Token::length, deflate::kShortestMatch);
      return lower(&deflate::Token::distance, 1);
    }
    DropRows(
        token_of(blocks_).literals.size(), [&](deflate::Blocks & of) -> auto& {
          return token_of(of).literals;
        });
    const size_t size = token_of(blocks_).literals.size();
    constexpr size_t kMostSingleTries = 32;
    const size_t length = size <= kMostSingleTries ? 1 : size / 2;
    for (size_t start = 0; start < size; start += length) {
      Try([&](deflate::Blocks& of) {
        std::fill_n(&token_of(of).literals[start],
                    std::min(length, size - start), kPlainByte);
      });
    }
  }

  Search& search_;
  const CompressedSteps message_;
  deflate::Blocks blocks_;
};

}  // namespace

void SimplifyCompression(Search& search) {
  const std::optional<Handshake>& handshake = search.best().settings.handshake;
  if (!handshake) return;
  if (handshake->deflate) {
    using Edit = void (*)(std::optional<deflate::Parameters>&);
    constexpr Edit kEdits[] = {
        [](auto& of) { of->server.no_context_takeover = false; },
        [](auto& of) { of->client.no_context_takeover = false; },
        [](auto& of) { of->server.bits = 0; },
        [](auto& of) { of->client.bits = 0; }, [](auto& of) { of.reset(); }};
    for (const Edit edit : kEdits) {
      search.Try(
          [&](Draft& draft) { edit(draft.settings.handshake->deflate); });
    }
  }
  for (CompressedSteps& message : FindCompressed(search.best().steps)) {
    BlockShrinker(search, std::move(message)).Run();
  }
  if (!search.best().settings.compresses()) return;
  search.Try([](Draft& draft) {
    draft = Draft::Of(WithoutCompression(draft.ToScenario(), kEngineFormBound));
  });
}

}  // namespace wsfuzz
