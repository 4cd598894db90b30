#include "fuzz/executors/import_hooks.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "fuzz/base/setup.h"

// The loader's tables hold addresses as numbers.
// NOLINTBEGIN(performance-no-int-to-ptr)

namespace wsfuzz {
namespace {

#if __SIZEOF_POINTER__ == 8
using Relocation = Elf64_Rela;
constexpr int kSymbolShift = 32;
#else
using Relocation = Elf32_Rel;
constexpr int kSymbolShift = 8;
#endif

// One entry of an offset table, and the value that is not in it at present.
struct ImportSlot {
  void** address;
  void* other;
};

struct ImportSlots {
  std::span<const ImportHook> hooks;
  uint64_t loads = 0;  // The loader's count when the slots were found.
  std::vector<ImportSlot> all;
} import_slots;

// The value of a tag of the library's dynamic section, or zero. The loader has
// already made addresses of the offsets there.
uintptr_t DynamicEntry(const dl_phdr_info& library, intptr_t tag) {
  for (const auto& segment : std::span(library.dlpi_phdr, library.dlpi_phnum)) {
    if (segment.p_type != PT_DYNAMIC) continue;
    for (const auto* entry = reinterpret_cast<const ElfW(Dyn)*>(
             library.dlpi_addr + segment.p_vaddr);
         entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == tag) return entry->d_un.d_ptr;
    }
  }
  return 0;
}

// A library that is bound at load time has its table made read-only.
void MakeWritable(uintptr_t address) {
  const auto page = static_cast<uintptr_t>(getpagesize());
  if (mprotect(reinterpret_cast<void*>(address / page * page), page,
               PROT_READ | PROT_WRITE) != 0) {
    ExitOverSetup("a library's offset table cannot be made writable");
  }
}

int FindImportSlots(dl_phdr_info* library, size_t /*size*/, void* /*unused*/) {
  if (*library->dlpi_name == 0) return 0;  // The program itself.
  const auto* symbols =
      reinterpret_cast<const ElfW(Sym)*>(DynamicEntry(*library, DT_SYMTAB));
  const auto* names =
      reinterpret_cast<const char*>(DynamicEntry(*library, DT_STRTAB));
  const std::span relocations(
      reinterpret_cast<const Relocation*>(DynamicEntry(*library, DT_JMPREL)),
      DynamicEntry(*library, DT_PLTRELSZ) / sizeof(Relocation));
  for (const Relocation& relocation : relocations) {
    const std::string_view name =
        names + symbols[relocation.r_info >> kSymbolShift].st_name;
    for (const ImportHook& hook : import_slots.hooks) {
      if (hook.symbol != name) continue;
      const uintptr_t address = library->dlpi_addr + relocation.r_offset;
      MakeWritable(address);
      import_slots.all.push_back(
          {reinterpret_cast<void**>(address), hook.replacement});
    }
  }
  return 0;
}

uint64_t CountLoads() {
  uint64_t loads = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* count) {
        *static_cast<uint64_t*>(count) =
            library->dlpi_adds + library->dlpi_subs;
        return 1;
      },
      &loads);
  return loads;
}

void SwapImportSlots() {
  for (ImportSlot& slot : import_slots.all) {
    std::swap(*slot.address, slot.other);
  }
}

}  // namespace

void InstallImportHooks(std::span<const ImportHook> hooks) {
  if (const uint64_t loads = CountLoads(); loads != import_slots.loads) {
    import_slots = {hooks, loads};
    dl_iterate_phdr(FindImportSlots, nullptr);
  }
  SwapImportSlots();
}

void RemoveImportHooks() { SwapImportSlots(); }

}  // namespace wsfuzz

// NOLINTEND(performance-no-int-to-ptr)
