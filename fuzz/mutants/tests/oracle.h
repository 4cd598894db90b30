#ifndef WSFUZZ_FUZZ_MUTANTS_TESTS_ORACLE_H_
#define WSFUZZ_FUZZ_MUTANTS_TESTS_ORACLE_H_

#include <sys/types.h>

#include <cstdio>
#include <string>

namespace wsfuzz {

// The Lean model's oracle, as a child process (docs/oracle.md).
class Oracle {
 public:
  explicit Oracle(std::string program);
  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;
  ~Oracle();

  // Its answer to one line. Empty if it is not running.
  std::string Ask(const std::string& line);

 private:
  pid_t child_ = 0;
  int socket_ = -1;
  std::FILE* answers_ = nullptr;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MUTANTS_TESTS_ORACLE_H_
