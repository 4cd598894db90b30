// libstdc++ links the nodes of a set, a map or a list in compiled code, which
// MemorySanitizer does not see. These stand in front of it, and say so.

#include <list>
#include <set>

#if __has_feature(memory_sanitizer) && defined(__GLIBCXX__)

#include <dlfcn.h>
#include <sanitizer/msan_interface.h>

#define WSFUZZ_TREE_INSERT \
  "_ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_"
#define WSFUZZ_LIST_HOOK "_ZNSt8__detail15_List_node_base7_M_hookEPS0_"

namespace wsfuzz {

[[gnu::weak]] void InsertTreeNode(bool is_left, void* node, void* parent,
                                  void* header) asm(WSFUZZ_TREE_INSERT);
[[gnu::weak]] void HookListNode(void* node, void* next) asm(WSFUZZ_LIST_HOOK);

void InsertTreeNode(bool is_left, void* node, void* parent, void* header) {
  static const auto kReal = reinterpret_cast<decltype(&InsertTreeNode)>(
      dlsym(RTLD_NEXT, WSFUZZ_TREE_INSERT));
  __msan_unpoison(node, sizeof(std::_Rb_tree_node_base));
  kReal(is_left, node, parent, header);
}

void HookListNode(void* node, void* next) {
  static const auto kReal = reinterpret_cast<decltype(&HookListNode)>(
      dlsym(RTLD_NEXT, WSFUZZ_LIST_HOOK));
  __msan_unpoison(node, sizeof(std::__detail::_List_node_base));
  kReal(node, next);
}

}  // namespace wsfuzz

#undef WSFUZZ_LIST_HOOK
#undef WSFUZZ_TREE_INSERT

#endif
