#include "tools/command/fuzzing/findings.h"

#include <span>

#include "fuzz/scenario/engine_form.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"

namespace wsfuzz {
namespace {

// A state that takes many inputs to reach cannot be had with few, and each try
// plays them all.
constexpr size_t kMostParts = 16;
constexpr absl::Duration kTimeToDropInputs = absl::Seconds(30);

class Confirmer {
 public:
  Confirmer(Player& player, const Find& find, const Confirmation& how)
      : player_(player), find_(find), how_(how) {}

  absl::StatusOr<Finding> Run() {
    ASSIGN_OR_RETURN(const std::string input, ReadFile(find_.input));
    const Scenario scenario = Decode(input);
    player_.Restart();
    ASSIGN_OR_RETURN(const Examination alone, Examine(scenario));
    if (const std::optional<CrashSignature> fault = FatalFault(alone)) {
      return Finding{{scenario, *fault}};
    }
    // The violation has become known since the fuzzer started.
    if (alone.crash && (find_.is_violation || find_.earlier.empty())) {
      return Finding{{scenario, *alone.crash}};
    }
    ASSIGN_OR_RETURN(std::optional<Finding> finding, PlayWithEarlier(scenario));
    if (finding) return *std::move(finding);
    const std::string log = ReadFile(find_.log).value_or("");
    if (player_.is_relayed() && find_.seen) {
      const std::optional<CrashSignature> fault = ReadProgramFault(log);
      if (!fault) {
        return Error("the fuzzer lost the program. ", LogEnding(find_.log));
      }
      return Finding{{scenario, *fault}, /*is_flaky=*/true};
    }
    const CrashSignature seen =
        find_.seen ? *find_.seen
                   : ReadReport(log).value_or(BareCrash(
                         "crash", "the fuzzer stopped on this input"));
    return Finding{{scenario, seen}, /*is_flaky=*/true};
  }

 private:
  Scenario Decode(std::string_view input) const {
    Scenario scenario = DecodeEngineForm(AsBytes(input), find_.target);
    if (how_.forced_kernels) scenario.settings.kernels = *how_.forced_kernels;
    return scenario;
  }

  absl::StatusOr<Examination> Examine(const Scenario& scenario) {
    return player_.Examine(scenario, RequestKind::kVerdict, how_.hang_time);
  }

  // One that would have stopped a fuzzer.
  std::optional<CrashSignature> FatalFault(
      const Examination& examination) const {
    for (const CrashSignature& fault : examination.Faults()) {
      if (!fault.is_waived && !how_.is_known(fault.signature)) return fault;
    }
    return examination.has_ended_player() ? examination.crash : std::nullopt;
  }

  // Plays them in a fresh process, up to the first that has a fatal fault.
  absl::StatusOr<std::optional<Finding>> PlayInTurn(
      std::span<const Scenario> scenarios) {
    player_.Restart();
    for (auto at = scenarios.begin(); at != scenarios.end(); ++at) {
      if (Interrupted()) break;
      ASSIGN_OR_RETURN(const Examination examination, Examine(*at));
      if (const std::optional<CrashSignature> fault = FatalFault(examination)) {
        return Finding{.reproducer = {*at, *fault},
                       .earlier = {scenarios.begin(), at}};
      }
      ShowProgress("Playing a find again, after the inputs before it");
    }
    return std::nullopt;
  }

  // The state mostly comes from the last few inputs, so those go first.
  absl::StatusOr<std::optional<Finding>> PlayWithEarlier(const Scenario& last) {
    const std::span<const std::string> inputs = find_.earlier;
    for (size_t count = 0; count < inputs.size();) {
      count = std::min(std::max<size_t>(16 * count, 16), inputs.size());
      std::vector<Scenario> scenarios;
      for (const std::string& input : inputs.last(count)) {
        scenarios.push_back(Decode(input));
      }
      scenarios.push_back(last);
      ASSIGN_OR_RETURN(std::optional<Finding> finding, PlayInTurn(scenarios));
      if (!finding) continue;
      if (!how_.is_known(finding->reproducer.crash.signature)) {
        RETURN_IF_ERROR(DropNeedlessInputs(*finding));
      }
      return finding;
    }
    return std::nullopt;
  }

  // Drops all of the earlier inputs, then halves, quarters and so on.
  absl::Status DropNeedlessInputs(Finding& finding) {
    const absl::Time deadline = absl::Now() + kTimeToDropInputs;
    for (size_t part = finding.earlier.size();
         part > 0 && finding.earlier.size() <= kMostParts * part;
         part = part == 1 ? 0 : (part + 1) / 2) {
      for (size_t start = 0;
           start < finding.earlier.size() && absl::Now() < deadline;) {
        std::vector<Scenario> fewer = finding.earlier;
        const auto at = [&](size_t index) {
          return fewer.begin() +
                 static_cast<ptrdiff_t>(std::min(index, fewer.size()));
        };
        fewer.erase(at(start), at(start + part));
        fewer.push_back(finding.reproducer.scenario);
        ASSIGN_OR_RETURN(std::optional<Finding> again, PlayInTurn(fewer));
        if (again && again->reproducer.crash.signature ==
                         finding.reproducer.crash.signature) {
          finding = *std::move(again);
        } else {
          start += part;
        }
      }
    }
    return absl::OkStatus();
  }

  Player& player_;
  const Find& find_;
  const Confirmation& how_;
};

}  // namespace

absl::StatusOr<Finding> Confirm(Player& player, const Find& find,
                                const Confirmation& how) {
  return Confirmer(player, find, how).Run();
}

}  // namespace wsfuzz
