#include "tools/command/subject/implementation.h"

#include "tools/command/subject/mutant_list.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

constexpr std::string_view kMutantPrefix = "mutant:";

bool IsPeer(const std::string& name) {
  return name == "wslay" || name == "beast" || name == "websocketpp";
}

absl::StatusOr<Implementation> FindPeer(const Subject& subject, Engine engine) {
  const std::string& name = subject.implementation;
  if (subject.sanitizer != Subject().sanitizer ||
      subject.arch != Subject().arch) {
    return Error(name, " runs with --sanitizer address and --arch ",
                 kNativeArch, " only");
  }
  const std::string adapter = Cat("peer_", name);
  return Implementation{
      Cat(adapter, "_", Name(engine)),
      Path("../adapters") / adapter / Cat(Name(engine), ".so")};
}

absl::StatusOr<Implementation> FindAdapter(const Path& path, Engine engine) {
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
  return Implementation{.library = absolute(library)};
}

}  // namespace

absl::StatusOr<Implementation> FindImplementation(const Subject& subject,
                                                  Engine engine) {
  const std::string& name = subject.implementation;
  if (IsPeer(name)) return FindPeer(subject, engine);
  if (IsOtherLibrary(name)) return FindAdapter(name, engine);
  if (name.starts_with(kMutantPrefix)) {
    ASSIGN_OR_RETURN(const Mutant mutant,
                     FindMutant(name.substr(kMutantPrefix.size())));
    const std::string target = Cat("mutant_", mutant.name);
    return Implementation{target, Cat(target, ".so")};
  }
  if (name == "model" && !subject.WhyNoModel().empty()) {
    return Error("--impl model cannot be had ", subject.WhyNoModel());
  }
  return Implementation{};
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
