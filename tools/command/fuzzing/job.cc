#include "tools/command/fuzzing/job.h"

#include <fcntl.h>

#include <csignal>
#include <utility>

#include "fuzz/ipc/environment.h"
#include "fuzz/scenario/engine_form.h"
#include "tools/command/implementation/player.h"

namespace wsfuzz {
namespace {

constexpr absl::Duration kBetweenLooks = absl::Milliseconds(250);
constexpr absl::Duration kLongestStart = absl::Minutes(5);
// AFL++ can meet an exit far faster than the player can confirm it.
constexpr size_t kMostFindsAtOnce = 4;

}  // namespace

absl::StatusOr<Child> StartFuzzer(Launch launch, const Programs& programs,
                                  const Path& log) {
  ASSIGN_OR_RETURN(const Descriptor nothing,
                   Descriptor::Open("/dev/null", O_RDONLY));
  ASSIGN_OR_RETURN(const Descriptor output,
                   Descriptor::Open(log, O_WRONLY | O_CREAT | O_TRUNC));
  launch.environment.insert(programs.environment.begin(),
                            programs.environment.end());
  launch.input = nothing.get();
  launch.output = launch.errors = output.get();
  launch.is_under_test = true;
  return Child::Start(launch);
}

std::string LogEnding(const Path& log) {
  constexpr size_t kShown = 1200;
  std::string text = ReadFile(log).value_or("");
  if (text.size() > kShown) {
    text.erase(0, text.find('\n', text.size() - kShown) + 1);
  }
  return Cat(Shown(log), " ends:\n", Indent(text, "  "));
}

Job::Job(JobPlan plan, Descriptor tally, JournalReader journal, Descriptor log,
         Child child)
    : plan_(std::move(plan)),
      tally_(std::move(tally)),
      journal_(std::move(journal)),
      log_(std::move(log)),
      child_(std::move(child)) {}

absl::StatusOr<Job> Job::Start(const JobPlan& plan) {
  for (const Path& folder :
       {plan.inputs, plan.fresh, plan.folder / kArtifactFolder}) {
    std::filesystem::create_directories(folder);
  }
  const Path tally_path = plan.folder / "tally";
  RETURN_IF_ERROR(WriteFile(tally_path, std::string(sizeof(Tally), '\0')));
  ASSIGN_OR_RETURN(Descriptor tally, Descriptor::Open(tally_path, O_RDONLY));
  ASSIGN_OR_RETURN(Launch launch, plan.engine == Engine::kAfl
                                      ? AflLaunch(plan)
                                      : LibFuzzerLaunch(plan));
  launch.environment[environment::kTally] =
      std::filesystem::absolute(tally_path);
  ASSIGN_OR_RETURN(JournalReader journal, JournalReader::Create());
  launch.environment[environment::kJournal] = journal.path();
  launch.niceness = plan.niceness;
  launch.cores = plan.cores;
  ASSIGN_OR_RETURN(Child child,
                   StartFuzzer(std::move(launch), plan.programs, plan.log()));
  ASSIGN_OR_RETURN(Descriptor log, Descriptor::Open(plan.log(), O_RDONLY));
  return Job(plan, std::move(tally), std::move(journal), std::move(log),
             std::move(child));
}

Tally Job::ReadTally() const {
  Tally tally;
  return pread(tally_.get(), &tally, sizeof tally, 0) == sizeof tally ? tally
                                                                      : Tally();
}

uint64_t Job::ReadCoverage() const {
  return plan_.engine == Engine::kAfl ? AflCoverage(plan_) : news_.coverage;
}

void Job::FollowLog() {
  char block[1 << 14];
  for (ssize_t size = 0; (size = read(log_.get(), block, sizeof block)) > 0;) {
    for (const char c : std::string_view(block, static_cast<size_t>(size))) {
      if (c != '\n') {
        unfinished_line_ += c;
      } else if (plan_.engine == Engine::kAfl) {
        ReadAflLine(std::exchange(unfinished_line_, {}), plan_, news_);
      } else {
        ReadLibFuzzerLine(std::exchange(unfinished_line_, {}), news_);
      }
    }
  }
}

// One that the core and the model get through in a few milliseconds.
bool Job::IsPlayingSmallInput() const {
  const std::vector<JournalEntry> entries = journal_.Entries();
  if (entries.empty()) return false;
  const Scenario scenario =
      DecodeEngineForm(AsBytes(entries.back().input), plan_.target);
  return !scenario.settings.handshake && ExpandedSize(scenario) <= 4096;
}

// The engines' own limits go by the wall clock. libFuzzer's therefore has to be
// generous, so we end it sooner. AFL++ ends its own child.
void Job::WatchForHang() {
  const Journal& journal = journal_.journal();
  const uint64_t position = journal.end;
  if (position == 0 || journal.last_fate() != Journal::Fate::kUnfinished) {
    return;
  }
  if (std::exchange(being_timed_, position) != position) {
    clock_.emplace(journal.process);
  }
  const bool is_afl = plan_.engine == Engine::kAfl;
  const absl::Duration taken = clock_->Read();
  const bool is_core_stuck = !is_afl && plan_.patience < kHangTime &&
                             taken > plan_.patience / 8 &&
                             !clock_->is_blocked() && IsPlayingSmallInput();
  if (taken < (is_afl ? 0.8 * kHangTime : plan_.patience) && !is_core_stuck) {
    return;
  }
  is_blocked_by_hang_[position] = clock_->is_blocked();
  if (!is_afl) child_.Kill();
}

std::vector<Find> Job::NewFindsOfEngine() {
  std::vector<Find> finds = std::exchange(news_.finds, {});
  if (plan_.engine == Engine::kAfl) {
    for (Find& find : AflFinds(plan_)) finds.push_back(std::move(find));
  } else if (has_ended()) {
    finds = LibFuzzerFinds(plan_);
  }
  // An empty file may be one that is not written yet.
  const bool may_be_empty = plan_.engine == Engine::kLibFuzzer && !was_killed_;
  std::erase_if(finds, [&](const Find& find) {
    if (listed_.contains(find.input) ||
        (!may_be_empty && std::filesystem::is_empty(find.input))) {
      return true;
    }
    listed_.insert(find.input);
    const std::string input = ReadFile(find.input).value_or("");
    // The journal may have told of it first.
    return !found_.insert(Digest(input)).second &&
           std::filesystem::remove(find.input);
  });
  return finds;
}

void Job::Explain(const std::vector<JournalEntry>& entries, size_t index,
                  bool is_unreported, Find& find) const {
  const Journal::Trailer& trailer = entries[index].trailer;
  find.earlier = InputsBefore(entries, index);
  find.is_violation = trailer.fate == Journal::Fate::kViolation;
  const auto hang = is_blocked_by_hang_.find(entries[index].end);
  if (hang != is_blocked_by_hang_.end()) {
    // A slow input may be harmless, but a deadlock is not, however rare.
    find.is_hang = !hang->second;
    find.seen = HangCrash(hang->second);
    // Only the core gets less patience, and it keeps no state between inputs.
    if (find.is_hang && plan_.patience < kHangTime) find.earlier.clear();
  } else if (is_unreported && plan_.engine == Engine::kLibFuzzer) {
    find.seen = ExitCrash(*status_);
  } else if (is_unreported) {
    const uint32_t next_start =
        entries[std::min(index + 1, entries.size() - 1)].trailer.started;
    find.is_hang = absl::Seconds(next_start - trailer.started) > kHangTime / 2;
    find.seen = BareCrash(kExitId, "the process ended");
  }
}

absl::Status Job::ConsultJournal(std::vector<Find>& finds) {
  const std::vector<JournalEntry> entries = journal_.Entries();
  for (Find& find : finds) {
    const std::string input = ReadFile(find.input).value_or("");
    std::optional<size_t> match;
    for (size_t i = 0; i < entries.size(); ++i) {
      // AFL++ plays an input again after it has crashed.
      if (entries[i].input == input &&
          (!match ||
           entries[*match].trailer.fate == Journal::Fate::kFinished)) {
        match = i;
      }
    }
    if (match) Explain(entries, *match, /*is_unreported=*/false, find);
  }
  // The last input is under way, or it was we who cut it short.
  const bool has_last_died =
      has_ended() && !was_killed_ &&
      !(plan_.engine == Engine::kAfl && was_asked_to_stop_);
  const uint64_t consulted_before = consulted_to_;
  for (size_t i = 0; i + (has_last_died ? 0 : 1) < entries.size(); ++i) {
    const auto& [end, trailer, input] = entries[i];
    consulted_to_ = end;
    if (end <= consulted_before || trailer.fate != Journal::Fate::kUnfinished ||
        finds.size() >= kMostFindsAtOnce ||
        !found_.insert(Digest(input)).second) {
      continue;
    }
    Find find{plan_.target, plan_.folder / kArtifactFolder / Digest(input),
              plan_.log()};
    RETURN_IF_ERROR(WriteFile(find.input, input));
    Explain(entries, i, /*is_unreported=*/true, find);
    finds.push_back(std::move(find));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Find>> Job::Poll() {
  std::vector<Find> finds;
  if (has_ended()) return finds;
  status_ = child_.Poll();
  if (!has_ended() && absl::Now() < next_look_) return finds;
  next_look_ = absl::Now() + kBetweenLooks;
  if (absl::Now() - start_ > kLongestStart && ReadTally().executions == 0) {
    child_.Kill();
  }
  if (!has_ended()) WatchForHang();
  // AFL++ limits only the address space, of which ASan needs terabytes. It
  // takes this death for a crash.
  if (plan_.engine == Engine::kAfl) {
    child_.LimitDescendants(kMostMegabytes << 20);
  }
  FollowLog();
  finds = NewFindsOfEngine();
  const uint32_t deaths = journal_.journal().silent_deaths;
  if (std::exchange(silent_deaths_seen_, deaths) != deaths || has_failed() ||
      !finds.empty()) {
    RETURN_IF_ERROR(ConsultJournal(finds));
  }
  return finds;
}

bool Job::has_failed() const {
  if (!has_ended() || was_killed_) return false;
  const bool is_done = was_asked_to_stop_ ||
                       (plan_.runs && (plan_.engine == Engine::kAfl ||
                                       ReadTally().executions >= *plan_.runs));
  const bool died_in_an_input =
      journal_.journal().last_fate() == Journal::Fate::kUnfinished &&
      !(plan_.engine == Engine::kAfl && was_asked_to_stop_);
  return *status_ != 0 || !is_done || died_in_an_input;
}

absl::Status Job::Failure() const {
  if (!has_ended() || was_killed_ || !found_.empty()) return absl::OkStatus();
  const bool has_begun = ReadTally().executions > 0;
  if (has_begun && !has_failed()) return absl::OkStatus();
  return Error("the ", Name(plan_.target), " fuzzer ",
               has_begun ? "ended with no finding" : "could not start",
               " (status ", *status_, "). ", LogEnding(plan_.log()));
}

void Job::AskToStop() {
  // Before its first input, an engine may not be handling signals yet.
  if (was_asked_to_stop_ || ReadTally().executions == 0) return;
  // AFL++ would kill the input under way, which may be a hang.
  const uint64_t position = journal_.journal().end;
  if (!first_asked_at_) first_asked_at_ = position;
  if (plan_.engine == Engine::kAfl && position == first_asked_at_) return;
  was_asked_to_stop_ = true;
  child_.Signal(plan_.engine == Engine::kAfl ? SIGINT : SIGUSR1);
}

void Job::Kill() {
  if (child_.Poll()) return;
  was_killed_ = true;
  child_.Kill();
}

}  // namespace wsfuzz
