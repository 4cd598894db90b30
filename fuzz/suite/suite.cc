#include "fuzz/suite/suite.h"

#include "fuzz/suite/case_list.h"

namespace wsfuzz {

std::vector<SuiteCase> SystematicSuite(Role role, uint64_t limit) {
  suite::CaseList list{role};
  AddValidTraffic(list);
  AddBrokenRules(list, limit);
  AddTexts(list);
  AddCloses(list);
  AddHandshakes(list);
  AddCompression(list, limit);
  return std::move(list.cases);
}

}  // namespace wsfuzz
