#include "tools/command/implementation/adapter_location.h"

#include "tools/command/implementation/checkout.h"
#include "tools/command/implementation/mutant_list.h"
#include "tools/command/sockets/url.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

constexpr std::string_view kMutantPrefix = "mutant:";

bool IsPeer(const std::string& name) {
  return name == "wslay" || name == "beast" || name == "websocketpp" ||
         name == "libwebsockets";
}

absl::StatusOr<AdapterLocation> FindPeer(const Implementation& impl,
                                         std::string_view module) {
  const std::string& name = impl.name;
  if (impl.sanitizer != Implementation().sanitizer ||
      impl.arch != Implementation().arch) {
    return Error(name, " runs with --sanitizer address and --arch ",
                 kNativeArch, " only");
  }
  const std::string adapter = Cat("peer_", name);
  return AdapterLocation{Cat(adapter, "_", module),
                         Path("../adapters") / adapter / Cat(module, ".so")};
}

absl::StatusOr<AdapterLocation> FindAdapter(const Path& path,
                                            std::string_view module) {
  std::error_code cause;
  if (!std::filesystem::exists(path, cause)) {
    return Error(
        "--impl is core, model, mutant:NAME, wslay, beast, websocketpp, "
        "libwebsockets, a URL or the folder of a built adapter, and there is "
        "no `",
        Shown(path), "`");
  }
  const Path library = is_directory(path) ? path / Cat(module, ".so") : path;
  if (!exists(library) && module == kCoverageModule) {
    const Path folder = canonical(path);
    const Path build = folder.parent_path().parent_path();
    return Error(Shown(path), " has no coverage.so. ",
                 exists(build / "CMakeCache.txt")
                     ? Cat("Make it with: cmake --build ",
                           ShellPath(proximate(build)), " --target ",
                           ShellWord(folder.filename().string()), "_coverage")
                     : "libraries.md says how to build one");
  }
  if (!exists(library)) {
    return Error(Shown(path), " has no ", Shown(library.filename()),
                 ". wsfuzz_add_adapter builds one for each engine, in "
                 "adapters/NAME of the build folder");
  }
  return AdapterLocation{.library = absolute(library)};
}

}  // namespace

absl::StatusOr<AdapterLocation> LocateAdapter(const Implementation& impl,
                                              std::string_view module) {
  const std::string& name = impl.name;
  if (IsPeer(name)) return FindPeer(impl, module);
  if (IsOtherLibrary(name)) return FindAdapter(name, module);
  if (name.starts_with(kMutantPrefix)) {
    ASSIGN_OR_RETURN(const Mutant mutant,
                     FindMutant(name.substr(kMutantPrefix.size())));
    const std::string target = Cat("mutant_", mutant.name);
    return AdapterLocation{target, Cat(target, ".so")};
  }
  if (name == "model" && !impl.WhyNoModel().empty()) {
    return Error("--impl model cannot be had ", impl.WhyNoModel());
  }
  return AdapterLocation{};
}

Path RegressionFolder(const std::string& name) {
  if (!IsOtherLibrary(name) || IsPeer(name)) return InCheckout("seeds");
  // wsfuzz_add_adapter makes this link, and its folder may not exist yet.
  const Path adapter =
      is_directory(Path(name)) ? name : Path(name).parent_path().string();
  const Path link = adapter / "regressions";
  return is_symlink(link) ? proximate(absolute(adapter / read_symlink(link)))
                          : "regressions";
}

bool IsOtherLibrary(const std::string& name) {
  return name != "core" && name != "model" && !name.starts_with(kMutantPrefix);
}

bool IsCore(const std::string& name) {
  if (!name.starts_with(kMutantPrefix)) return name == "core";
  const auto mutant = FindMutant(name.substr(kMutantPrefix.size()));
  return mutant.ok() && !mutant->is_of_starter;
}

bool IsSameAdapter(const std::string& name, const std::string& other) {
  const auto is_path = [](const std::string& word) {
    return IsOtherLibrary(word) && !IsPeer(word) && !IsUrl(word);
  };
  std::error_code missing;
  return is_path(name) && is_path(other) &&
         (UsualSpelling(name) == UsualSpelling(other) ||
          std::filesystem::equivalent(name, other, missing));
}

std::string UsualSpelling(const std::string& name) {
  if (name.find('/') == std::string::npos || IsUrl(name)) return name;
  const std::string path = (Path(name) / "").lexically_normal().parent_path();
  const bool reads_as_a_name = IsPeer(path) || !IsOtherLibrary(path);
  return reads_as_a_name || path.empty() ? Cat("./", path) : path;
}

}  // namespace wsfuzz
