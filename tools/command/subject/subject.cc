#include "tools/command/subject/subject.h"

#include <algorithm>

#include "fuzz/targets/environment.h"
#include "tools/command/subject/checkout.h"
#include "tools/command/subject/implementation.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

absl::StatusOr<std::string> PresetOf(const Subject& subject, Engine engine) {
  const bool is_memory = subject.sanitizer == "memory";
  const bool is_32_bit = subject.arch == "i386";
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
    return subject.no_model ? "afl-no-model" : "afl";
  }
  if (is_memory) return "memory";
  if (is_32_bit) return "address-i386";
  return subject.no_model ? "address-no-model" : "address";
}

// Never the environment's, which would waive findings unseen.
Path WaiverFileOf(const Subject& subject) {
  if (subject.waivers) return absolute(*subject.waivers);
  for (const Path& folder : {Path(), Path(subject.implementation)}) {
    const Path path = folder / "wsfuzz.waivers";
    if (IsOtherLibrary(subject.implementation) && exists(path)) {
      return absolute(path);
    }
  }
  return "/dev/null";
}

}  // namespace

std::string_view Name(Engine engine) {
  return engine == Engine::kAfl ? "afl" : "libfuzzer";
}

std::string_view Subject::WhyNoModel() const {
  if (sanitizer == "memory") return "under MemorySanitizer";
  if (arch == "i386") return "in a 32-bit build";
  return no_model ? "with --no-model" : "";
}

std::string Subject::Describe() const {
  std::string build =
      Cat(Printable(implementation), arch == "i386" ? " as 32-bit code" : "",
          sanitizer == "memory" ? " with MSan" : " with ASan and UBSan");
  if (implementation == "model" || IsOtherLibrary(implementation)) return build;
  return WhyNoModel().empty() ? Cat(build, ", against the model")
                              : Cat(build, ", by the monitors alone (no model ",
                                    WhyNoModel(), ")");
}

std::string Subject::Flags() const {
  const Subject defaults;
  const auto flag = [](std::string_view name, const std::string& value,
                       const std::string& usual) {
    return value == usual ? "" : Cat(" --", name, " ", ShellWord(value));
  };
  return Cat(flag("impl", implementation, defaults.implementation),
             flag("sanitizer", sanitizer, defaults.sanitizer),
             flag("arch", arch, defaults.arch), no_model ? " --no-model" : "");
}

absl::Status SettleModel(Subject& subject) {
  // A wrong call is the subcommand's to report, and is worth no download.
  if (!subject.WhyNoModel().empty() ||
      !FindImplementation(subject, Engine::kLibFuzzer).ok()) {
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const bool is_built, BuildModel());
  if (is_built) return absl::OkStatus();
  if (subject.implementation == "model") {
    return Error("the model cannot be built here");
  }
  Note("The model cannot be built here, so this goes on as with --no-model.");
  subject.no_model = true;
  return absl::OkStatus();
}

Path Programs::player() const { return folder / "wsfuzz_player"; }

Path Programs::fuzzer(Target target) const {
  return folder / Cat(Name(target), "_fuzzer");
}

absl::StatusOr<std::vector<Programs>> BuildSubjects(
    const std::vector<Subject>& subjects, const std::vector<Target>& targets,
    Engine engine) {
  ASSIGN_OR_RETURN(const std::string preset, PresetOf(subjects.at(0), engine));
  std::vector<std::string> wanted;
  if (engine == Engine::kLibFuzzer) wanted.push_back(Programs().player());
  for (const Target target : targets) {
    wanted.push_back(Programs().fuzzer(target));
  }
  std::vector<Path> libraries;
  for (const Subject& subject : subjects) {
    ASSIGN_OR_RETURN(const Implementation found,
                     FindImplementation(subject, engine));
    if (!found.build_target.empty()) wanted.push_back(found.build_target);
    libraries.push_back(found.library);
  }
  ASSIGN_OR_RETURN(const Path folder, BuildPrograms(preset, wanted));
  std::vector<Programs> built;
  for (size_t i = 0; i < subjects.size(); ++i) {
    const std::string choice = libraries[i].empty()
                                   ? subjects[i].implementation
                                   : (folder / libraries[i]).string();
    built.push_back({folder,
                     {{environment::kImplementation, choice},
                      {environment::kWaivers, WaiverFileOf(subjects[i])},
                      // The user's own setting would turn the monitors off.
                      {environment::kBaseline, ""}}});
  }
  return built;
}

absl::StatusOr<Programs> BuildSubject(const Subject& subject,
                                      const std::vector<Target>& targets,
                                      Engine engine) {
  ASSIGN_OR_RETURN(auto built, BuildSubjects({subject}, targets, engine));
  return built[0];
}

std::vector<Target> AllTargets() {
  std::vector<Target> targets(kTargetNames.size());
  for (size_t i = 0; i < targets.size(); ++i) {
    targets[i] = static_cast<Target>(i);
  }
  return targets;
}

std::vector<Target> TargetsOrAll(const std::vector<Target>& named) {
  std::vector<Target> targets = AllTargets();
  std::erase_if(targets, [&](Target target) {
    return !named.empty() &&
           std::count(named.begin(), named.end(), target) == 0;
  });
  return targets;
}

}  // namespace wsfuzz
