#include "tools/command/implementation/implementation.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "fuzz/ipc/environment.h"
#include "tools/command/implementation/adapter_location.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/sockets/relay.h"
#include "tools/command/sockets/url.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

absl::StatusOr<std::string> PresetOf(const Implementation& impl,
                                     Engine engine) {
  const bool is_memory = impl.sanitizer == "memory";
  const bool is_32_bit = impl.arch == "i386";
  if (is_32_bit && std::string_view(kNativeArch) != "x86_64") {
    return Error("--arch i386 needs an x86_64 machine");
  }
  if (is_memory && is_32_bit) {
    return Error("MemorySanitizer has no 32-bit form");
  }
  if (engine == Engine::kAfl) {
    if (is_memory || is_32_bit) {
      return Error("AFL++ runs with --sanitizer address and --arch ",
                   kNativeArch, " only");
    }
    return impl.no_model ? "afl-no-model" : "afl";
  }
  if (is_memory) return "memory";
  if (is_32_bit) return "address-i386";
  return impl.no_model ? "address-no-model" : "address";
}

// Never the environment's, which would waive findings unseen.
Path WaiverFileOf(const Implementation& impl) {
  if (impl.waivers) return absolute(*impl.waivers);
  for (const Path& folder : {Path(), Path(impl.name)}) {
    const Path path = folder / "wsfuzz.waivers";
    if (IsOtherLibrary(impl.name) && exists(path)) {
      return absolute(path);
    }
  }
  return "/dev/null";
}

// Before anything is built, so that a mistake is told at once.
absl::Status CheckUrl(const Implementation& impl, std::string_view module) {
  ASSIGN_OR_RETURN(const Url url, ParseUrl(impl.name));
  RETURN_IF_ERROR(CheckReach(url, impl.socket.allow_remote));
  const Implementation defaults;
  if (module == kCoverageModule) return Error("coverage needs an adapter");
  if (module != Name(Engine::kLibFuzzer) || impl.arch != defaults.arch ||
      impl.sanitizer != defaults.sanitizer) {
    return Error("a URL goes with no other --engine, --sanitizer or --arch");
  }
  return absl::OkStatus();
}

std::string SocketFlags(const SocketOptions& options) {
  std::string flags = Cat(
      options.protocol.empty() ? ""
                               : " --protocol " + ShellWord(options.protocol),
      options.limit ? Cat(" --limit ", *options.limit) : "",
      options.patience == kDefaultPatience
          ? ""
          : " --patience " +
                absl::FormatDuration(absl::Seconds(options.patience)),
      options.no_echo ? " --no-echo" : "",
      options.no_watch ? " --no-watch" : "",
      options.no_handshake ? " --no-handshake" : "",
      options.allow_remote ? " --allow-remote" : "",
      options.command.empty() ? "" : kSpawnFlag);
  for (const std::string& word : options.command) {
    flags += " " + ShellWord(word);
  }
  return flags;
}

// Builds the `wanted` targets, and that `module` of each one's adapter.
absl::StatusOr<std::vector<Programs>> BuildWithAdapters(
    const std::vector<Implementation>& impls, std::string_view preset,
    std::vector<std::string> wanted, std::string_view module) {
  std::vector<Path> libraries;
  const bool has_fuzzers = wanted.size() > 1;
  for (const Implementation& impl : impls) {
    if (IsUrl(impl.name)) {
      RETURN_IF_ERROR(CheckUrl(impl, module));
      libraries.emplace_back();
      continue;
    }
    ASSIGN_OR_RETURN(const AdapterLocation found, LocateAdapter(impl, module));
    if (!found.build_target.empty()) wanted.push_back(found.build_target);
    libraries.push_back(found.library);
  }
  ASSIGN_OR_RETURN(const Path folder, BuildPrograms(preset, wanted));
  std::vector<Programs> built;
  for (size_t i = 0; i < impls.size(); ++i) {
    const std::string choice =
        libraries[i].empty() ? impls[i].name : (folder / libraries[i]).string();
    built.push_back({folder,
                     {{environment::kImplementation, choice},
                      {environment::kWaivers, WaiverFileOf(impls[i])},
                      // The user's own setting would turn the monitors off.
                      {environment::kBaseline, ""}}});
    if (!IsUrl(impls[i].name)) continue;
    Programs& programs = built.back();
    ASSIGN_OR_RETURN(programs.relay,
                     Relay::To(impls[i].name, impls[i].socket, has_fuzzers));
    programs.environment[environment::kImplementation] =
        programs.relay->address();
  }
  return built;
}

}  // namespace

std::string_view Name(Engine engine) {
  return engine == Engine::kAfl ? "afl" : "libfuzzer";
}

std::string_view Implementation::WhyNoModel() const {
  if (sanitizer == "memory") return "under MemorySanitizer";
  if (arch == "i386") return "in a 32-bit build";
  return no_model ? "with --no-model" : "";
}

std::string Implementation::Describe() const {
  if (IsUrl(name)) {
    return socket.command.empty()
               ? Printable(name)
               : Printable(Cat("`", absl::StrJoin(socket.command, " "), "` at ",
                               name));
  }
  std::string build =
      Cat(Printable(name), arch == "i386" ? " as 32-bit code" : "",
          sanitizer == "memory" ? " with MSan" : " with ASan and UBSan");
  if (!IsCore(name)) return build;
  return WhyNoModel().empty() ? Cat(build, ", against the model")
                              : Cat(build, ", by the monitors alone (no model ",
                                    WhyNoModel(), ")");
}

std::string Implementation::Flags() const {
  const Implementation defaults;
  const auto flag = [](std::string_view key, const std::string& value,
                       const std::string& usual) {
    return value == usual ? "" : Cat(" --", key, " ", ShellWord(value));
  };
  return Cat(flag("impl", name, defaults.name),
             flag("sanitizer", sanitizer, defaults.sanitizer),
             flag("arch", arch, defaults.arch), no_model ? " --no-model" : "",
             IsUrl(name) ? SocketFlags(socket) : "");
}

absl::Status SettleModel(Implementation& impl) {
  // A wrong call is the subcommand's to report, and is worth no download.
  const std::string_view module = Name(Engine::kLibFuzzer);
  const bool is_wanted = IsUrl(impl.name) ? CheckUrl(impl, module).ok()
                                          : LocateAdapter(impl, module).ok();
  if (!impl.WhyNoModel().empty() || !is_wanted) return absl::OkStatus();
  ASSIGN_OR_RETURN(const bool is_built, BuildModel());
  if (is_built) return absl::OkStatus();
  if (impl.name == "model") {
    return Error("the model cannot be built here");
  }
  Note("The model cannot be built here, so this goes on as with --no-model.");
  impl.no_model = true;
  return absl::OkStatus();
}

Path Programs::player() const { return folder / "wsfuzz_player"; }

Path Programs::code_under_test() const {
  const Path choice = environment.at(environment::kImplementation);
  return choice.is_absolute() ? choice : player();
}

Path Programs::fuzzer(Target target) const {
  return folder / Cat(Name(target), "_fuzzer");
}

absl::StatusOr<std::vector<Programs>> BuildImplementations(
    const std::vector<Implementation>& impls,
    const std::vector<Target>& targets, Engine engine) {
  ASSIGN_OR_RETURN(std::string preset, PresetOf(impls.at(0), engine));
  if (targets.empty() &&
      std::all_of(impls.begin(), impls.end(),
                  [](const Implementation& of) { return IsUrl(of.name); })) {
    preset = "command";
  }
  std::vector<std::string> wanted;
  if (engine == Engine::kLibFuzzer) wanted.push_back(Programs().player());
  // A running program has one role, so one fuzzer is enough.
  const absl::StatusOr<Url> url = ParseUrl(impls[0].name);
  for (const Target target : url.ok() && !targets.empty()
                                 ? std::vector{ConnectionTarget(url->role)}
                                 : targets) {
    wanted.push_back(Programs().fuzzer(target));
  }
  return BuildWithAdapters(impls, preset, wanted, Name(engine));
}

absl::StatusOr<Programs> BuildImplementation(const Implementation& impl,
                                             const std::vector<Target>& targets,
                                             Engine engine) {
  ASSIGN_OR_RETURN(auto built, BuildImplementations({impl}, targets, engine));
  return built[0];
}

absl::StatusOr<Programs> BuildForCoverage(const Implementation& impl) {
  std::string preset = "coverage";
  if (IsOtherLibrary(impl.name)) {
    ASSIGN_OR_RETURN(preset, PresetOf(impl, Engine::kLibFuzzer));
  } else if (impl.name != "core") {
    return Error("coverage is of the core or of another library, not of ",
                 Printable(impl.name));
  }
  ASSIGN_OR_RETURN(auto built,
                   BuildWithAdapters({impl}, preset, {Programs().player()},
                                     kCoverageModule));
  return built[0];
}

std::vector<Target> TargetsOrAll(const std::vector<Target>& named) {
  std::vector<Target> targets(kAllTargets.begin(), kAllTargets.end());
  std::erase_if(targets, [&](Target target) {
    return !named.empty() &&
           std::count(named.begin(), named.end(), target) == 0;
  });
  return targets;
}

}  // namespace wsfuzz
