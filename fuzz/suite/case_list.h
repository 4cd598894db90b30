// What the groups of the suite are written with.

#ifndef WSFUZZ_FUZZ_SUITE_CASE_LIST_H_
#define WSFUZZ_FUZZ_SUITE_CASE_LIST_H_

#include <string_view>

#include "fuzz/suite/suite.h"

namespace wsfuzz::suite {

using Frames = std::vector<WireFrame>;

struct CaseList {
  // Each frame gets a read of its own.
  Scenario& Add(std::string_view name, std::optional<Id> breaks,
                const Frames& frames);
  // All frames are on the wire before the first read.
  Scenario& AddJoined(std::string_view name, std::optional<Id> breaks,
                      const Frames& frames);

  Role role;
  std::vector<SuiteCase> cases;
};

inline constexpr std::optional<Id> kValid;

// A final frame; one that is not.
WireFrame Final(Opcode opcode, std::string_view payload = "");
WireFrame More(Opcode opcode, std::string_view payload = "");
// A final frame of `size` bytes of ASCII.
WireFrame Filled(Opcode opcode, uint64_t size);
WireFrame CloseWith(uint16_t code, std::string_view reason = "");

// The groups, each in the file of its name.
void AddBrokenRules(CaseList& list, uint64_t limit);
void AddValidTraffic(CaseList& list);
void AddTexts(CaseList& list);
void AddCloses(CaseList& list);
void AddHandshakes(CaseList& list);
void AddCompression(CaseList& list, uint64_t limit);

}  // namespace wsfuzz::suite

#endif  // WSFUZZ_FUZZ_SUITE_CASE_LIST_H_
