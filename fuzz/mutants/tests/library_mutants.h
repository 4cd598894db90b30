// The core's mutants as libraries: with their traits, but not EXACT. Build the
// target `mutants` first.

#ifndef WSFUZZ_FUZZ_MUTANTS_TESTS_LIBRARY_MUTANTS_H_
#define WSFUZZ_FUZZ_MUTANTS_TESTS_LIBRARY_MUTANTS_H_

#include <set>
#include <string>
#include <vector>

#include "fuzz/scenario/scenario.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz {

struct LibraryMutant {
  std::string name;
  std::set<std::string> expected_ids;  // As its patch lists them.
  Scenario witness;
  wsfuzz_endpoint table;
};

// Those whose witness is for a connection, and whose fault breaks a property.
std::vector<LibraryMutant> LibraryMutants();

// Whether a patch changes the starter rather than the core.
bool IsOfStarter(const std::string& patch);

// The table of the adapter in this shared object.
wsfuzz_endpoint LoadTable(const std::string& path);

// The witness, and then mutations of it. A witness often stops inside the
// faulty frame, where a library may still wait, so the second has more bytes
// behind it.
std::vector<Scenario> ScenariosNear(Scenario witness, size_t count);

// These corrupt memory once their faulty frame is whole.
bool Crashes(const LibraryMutant& mutant);

bool IsOfHandshakeCode(const LibraryMutant& mutant);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MUTANTS_TESTS_LIBRARY_MUTANTS_H_
