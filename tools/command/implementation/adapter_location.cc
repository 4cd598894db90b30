#include "tools/command/implementation/adapter_location.h"

#include "tools/command/implementation/mutant_list.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

constexpr std::string_view kMutantPrefix = "mutant:";

bool IsPeer(const std::string& name) {
  return name == "wslay" || name == "beast" || name == "websocketpp";
}

absl::StatusOr<AdapterLocation> FindPeer(const Implementation& impl,
                                         Engine engine) {
  const std::string& name = impl.name;
  if (impl.sanitizer != Implementation().sanitizer ||
      impl.arch != Implementation().arch) {
    return Error(name, " runs with --sanitizer address and --arch ",
                 kNativeArch, " only");
  }
  const std::string adapter = Cat("peer_", name);
  return AdapterLocation{
      Cat(adapter, "_", Name(engine)),
      Path("../adapters") / adapter / Cat(Name(engine), ".so")};
}

absl::StatusOr<AdapterLocation> FindAdapter(const Path& path, Engine engine) {
  std::error_code cause;
  if (!std::filesystem::exists(path, cause)) {
    return Error(
        "--impl is core, model, mutant:NAME, wslay, beast, websocketpp or the "
        "folder of a built adapter, and there is no `",
        Shown(path), "`");
  }
  const Path library =
      is_directory(path) ? path / Cat(Name(engine), ".so") : path;
  if (!exists(library)) {
    return Error(Shown(path), " has no ", Shown(library.filename()),
                 ". wsfuzz_add_adapter builds one for each engine, in "
                 "adapters/NAME of the build folder");
  }
  return AdapterLocation{.library = absolute(library)};
}

}  // namespace

absl::StatusOr<AdapterLocation> LocateAdapter(const Implementation& impl,
                                              Engine engine) {
  const std::string& name = impl.name;
  if (IsPeer(name)) return FindPeer(impl, engine);
  if (IsOtherLibrary(name)) return FindAdapter(name, engine);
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

bool IsOtherLibrary(const std::string& name) {
  return name != "core" && name != "model" && !name.starts_with(kMutantPrefix);
}

bool IsSameAdapter(const std::string& name, const std::string& other) {
  const auto is_path = [](const std::string& word) {
    return IsOtherLibrary(word) && !IsPeer(word);
  };
  std::error_code missing;
  return is_path(name) && is_path(other) &&
         (UsualSpelling(name) == UsualSpelling(other) ||
          std::filesystem::equivalent(name, other, missing));
}

std::string UsualSpelling(const std::string& name) {
  if (name.find('/') == std::string::npos) return name;
  const std::string path = (Path(name) / "").lexically_normal().parent_path();
  const bool reads_as_a_name = IsPeer(path) || !IsOtherLibrary(path);
  return reads_as_a_name || path.empty() ? Cat("./", path) : path;
}

}  // namespace wsfuzz
