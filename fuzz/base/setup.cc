#include "fuzz/base/setup.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "fuzz/base/strings.h"

namespace wsfuzz {

void ExitOverSetup(std::string_view cause) {
  std::fputs(Cat("wsfuzz: ", cause, "\n").c_str(), stderr);
  std::_Exit(2);
}

void ExitOverFile(std::string_view path) {
  ExitOverSetup(Cat(path, ": ", std::strerror(errno)));
}

std::string ContentsOrExit(const char* path) {
  std::string contents;
  std::FILE* file = std::fopen(path, "rbe");
  char block[1 << 14];
  while (const size_t size =
             file ? std::fread(block, 1, sizeof block, file) : 0) {
    contents.append(block, size);
  }
  if (!file || std::ferror(file) != 0) ExitOverFile(path);
  std::fclose(file);
  return contents;
}

}  // namespace wsfuzz
