// What the flags of several subcommands have in common.

#ifndef WSFUZZ_TOOLS_COMMAND_COMMANDS_FLAGS_H_
#define WSFUZZ_TOOLS_COMMAND_COMMANDS_FLAGS_H_

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "tools/command/findings/scenario_file.h"
#include "tools/command/implementation/adapter_location.h"

namespace wsfuzz {

inline constexpr double kMostSeconds = 1e9;

// Takes a name from `names`, and hands on its index as an enumeration's value.
inline CLI::Validator Among(std::span<const std::string_view> names) {
  const CLI::Validator member =
      CLI::IsMember(std::vector<std::string>(names.begin(), names.end()));
  return {[=](std::string& word) {
            std::string error = member(word);
            if (error.empty()) word = Cat(*FindByName<size_t>(names, word));
            return error;
          },
          member.get_description()};
}

// CLI11 would wrap a negative number around.
inline CLI::Validator From(int64_t least, int64_t most = INT64_MAX / 16) {
  return CLI::Range(least, most).description("");
}

// Takes seconds, or a duration such as 90s, 1.5m or 1h30m. Hands on seconds.
inline CLI::Validator Seconds(double least = 0) {
  return {
      [=](std::string& word) {
        double seconds = 0;
        absl::Duration duration;
        if (absl::ParseDuration(word, &duration)) {
          seconds = absl::ToDoubleSeconds(duration);
        } else if (!absl::SimpleAtod(word, &seconds) || std::isnan(seconds)) {
          return Cat("`", word,
                     "` is no duration; write it as 90, 90s, 5m or 2h");
        }
        if (seconds < least || seconds > kMostSeconds) {
          return absl::StrFormat("%s is not between %g and %.0f seconds", word,
                                 least, kMostSeconds);
        }
        word = absl::StrFormat("%.17g", seconds);
        return std::string();
      },
      ""};
}

// One subcommand's flags, with those that several share.
class Flags {
 public:
  explicit Flags(CLI::App& app) : app_(app) {}

  template <typename Value>
  CLI::Option& Add(const char* name, Value& value, const char* help,
                   const char* type) {
    return *app_.add_option(name, value, help)->type_name(type);
  }

  void Switch(const char* name, bool& value, const char* help) {
    app_.add_flag(name, value, help);
  }

  void Json(bool& json) { Switch("--json", json, "Print JSON alone"); }

  void Jobs(std::optional<size_t>& jobs) {
    Add("-j,--jobs", jobs, "Use at most N cores (default: all)", "N")
        .check(From(1));
  }

  void Engine(std::string& engine) {
    Add("--engine", engine, "The fuzzing engine (default: libfuzzer)", "")
        .check(CLI::IsMember({"libfuzzer", "afl", "both"}));
  }

  void Targets(const char* name, std::vector<Target>& targets) {
    Add(name, targets, "The targets (default: all)", "")
        .transform(Among(kTargetNames));
  }

  void Build(Implementation& impl) {
    Add("--sanitizer", impl.sanitizer,
        "address (ASan with UBSan, the default) or memory", "")
        .check(CLI::IsMember({"address", "memory"}));
    Add("--arch", impl.arch, "Build 64-bit (the default) or 32-bit code", "")
        .check(CLI::IsMember({kNativeArch, "i386"}));
    Switch("--no-model", impl.no_model,
           "Do without Lean: judge by the monitors alone");
  }

  void Leniency(Implementation& impl) {
    Switch("--strict", impl.strict,
           "Fail also where a library breaks only the strict reading");
    Add("--waivers", impl.waivers,
        "Accept what this file waives (default: a library's wsfuzz.waivers)",
        "FILE");
  }

  void Implementation(Implementation& impl) {
    Add("--impl", impl.name,
        "core (the default), model, mutant:NAME, wslay, beast, websocketpp, "
        "libwebsockets, the folder of a built adapter, a server's ws:// URL, "
        "or a listen:// URL for a client",
        "IMPL")
        .transform(UsualSpelling);
    Build(impl);
    Leniency(impl);
    Socket(impl.socket);
  }

  void Socket(SocketOptions& options) {
    const auto group = [](CLI::Option* option) {
      return option->group("With a URL");
    };
    // CommandLine has taken the command off the line before this is parsed.
    group(app_.add_flag("--spawn",
                        "Start the program that follows `--`, in whose "
                        "arguments {port} and {url} are filled in"));
    group(&Add("--header", options.headers, "Add this line to the handshake",
               "LINE"))
        ->allow_extra_args(false);
    group(&Add("--protocol", options.protocol, "Ask for this subprotocol",
               "NAME"));
    group(&Add("--limit", options.limit,
               "The largest message that the program takes, in bytes", "N"))
        ->check(From(kLongestControlPayload));
    group(&Add("--patience", options.patience,
               "How late an answer may be (default: 1s)", "T"))
        ->transform(Seconds(/*least=*/0.05));
    group(app_.add_flag("--no-echo", options.no_echo,
                        "Do not take its messages for echoes"));
    group(app_.add_flag(
        "--no-watch", options.no_watch,
        "Do not wait for its threads to sleep, as they never do"));
    group(app_.add_flag("--no-handshake", options.no_handshake,
                        "Open each connection with a plain handshake"));
    group(app_.add_flag("--allow-remote", options.allow_remote,
                        "Allow an address other than loopback"));
  }

  void Instrument(struct Implementation& impl) {
    app_.add_flag("--instrument", impl.socket.instrument,
                  "Take the coverage of a spawned Node or Python program")
        ->group("With a URL")
        ->needs("--spawn");
  }

  void Hints(FileHints& hints) {
    Add("--target", hints.target,
        "Play it on this target, whatever the file says", "")
        .transform(Among(kTargetNames));
    Add("--form", hints.form, "Read it in this form, whatever its ending", "")
        .transform(Among(kFormNames));
  }

 private:
  CLI::App& app_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_COMMANDS_FLAGS_H_
