// Redirects the calls that loaded libraries make to functions outside them, by
// rewriting their global offset tables. So an adapter is measured as it was
// built, and at no cost while it is not being measured.

#ifndef WSFUZZ_FUZZ_EXECUTORS_IMPORT_HOOKS_H_
#define WSFUZZ_FUZZ_EXECUTORS_IMPORT_HOOKS_H_

#include <span>
#include <string_view>

namespace wsfuzz {

struct ImportHook {
  std::string_view symbol;
  void* replacement;
};

// `hooks` must be the same in every call. The program's own calls are left
// alone, so a replacement can call the real function.
void InstallImportHooks(std::span<const ImportHook> hooks);
void RemoveImportHooks();

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_IMPORT_HOOKS_H_
