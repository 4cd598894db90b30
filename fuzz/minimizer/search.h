// The state of one minimization, and the passes that advance it.

#ifndef WSFUZZ_FUZZ_MINIMIZER_SEARCH_H_
#define WSFUZZ_FUZZ_MINIMIZER_SEARCH_H_

#include <cstddef>
#include <unordered_set>

#include "fuzz/minimizer/draft.h"
#include "fuzz/minimizer/minimize.h"

namespace wsfuzz {

class Search {
 public:
  Search(const Scenario& scenario, const Reproduces& reproduces,
         const ShouldStop& should_stop);

  const Draft& best() const { return best_; }
  size_t accepted() const { return accepted_; }
  bool is_stopped() const { return should_stop_ && should_stop_(); }

  // Makes the result of `edit` the best draft if it is lighter and reproduces.
  template <typename Edit>
  bool Try(Edit edit) {
    if (is_stopped()) return false;
    Draft candidate = best_;
    edit(candidate);
    return Offer(std::move(candidate));
  }

 private:
  bool Offer(Draft candidate);
  bool Accept(const Draft& candidate);

  const Reproduces& reproduces_;
  const ShouldStop& should_stop_;
  Draft best_;
  Draft::Weight weight_;
  size_t accepted_ = 0;
  std::unordered_set<size_t> refuted_;  // Hashes of the engine form.
};

// structure.cc
void JoinReads(Search& search);
void DropConnections(Search& search);
void DropMessages(Search& search);
void JoinFragmentRows(Search& search);
void DropSingleSteps(Search& search);
void JoinFragments(Search& search);
void SimplifyHeaders(Search& search);
void SimplifySettings(Search& search);

// handshake.cc
void SimplifyHandshake(Search& search);

// compression.cc
void SimplifyCompression(Search& search);

// contents.cc
void ShortenData(Search& search);
void SimplifyData(Search& search);
void DropWireBytes(Search& search);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MINIMIZER_SEARCH_H_
