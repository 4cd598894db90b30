#include "tools/command/support/process.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

#include "tools/command/support/files.h"
#include "tools/command/support/subreaper.h"

namespace wsfuzz {
namespace {

// Of a child that something else has waited for.
constexpr int kLostStatus = 255;

std::vector<std::string> EnvironmentWith(const Environment& additions) {
  std::vector<std::string> entries;
  for (const auto& [name, value] : additions) {
    entries.push_back(Cat(name, "=", value));
  }
  for (char** entry = environ; *entry; ++entry) {
    if (!additions.contains(std::string(*entry, std::strcspn(*entry, "=")))) {
      entries.emplace_back(*entry);
    }
  }
  return entries;
}

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

unsigned PersonalityNow() {
  constexpr unsigned kOnlyAsk = 0xffffffff;
  return static_cast<unsigned>(personality(kOnlyAsk));
}

// Runs between fork and exec, so it may not allocate.
void PrepareChild(const Launch& launch, pid_t parent) {
  if (launch.is_guarded) parent = ForkUnderSubreaper(parent);
  // One that has lost its subreaper must end its children itself.
  prctl(PR_SET_PDEATHSIG,
        launch.is_under_test && !launch.is_guarded ? SIGKILL : SIGTERM);
  if (getppid() != parent) _exit(1);
  dup2(launch.input, STDIN_FILENO);
  dup2(launch.output, STDOUT_FILENO);
  dup2(launch.errors, STDERR_FILENO);
  if (launch.is_under_test) {
    setpgid(0, 0);
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    personality(PersonalityNow() | ADDR_NO_RANDOMIZE);
  }
  if (launch.niceness != 0) {
    setpriority(PRIO_PROCESS, 0,
                getpriority(PRIO_PROCESS, 0) + launch.niceness);
  }
  cpu_set_t cores;
  CPU_ZERO(&cores);
  for (const int core : launch.cores) {
    CPU_SET(static_cast<size_t>(core), &cores);
  }
  if (!launch.cores.empty()) sched_setaffinity(0, sizeof cores, &cores);
}

uint64_t ResidentBytesOf(pid_t id) {
  uint64_t size = 0;
  uint64_t resident = 0;
  std::ifstream(Cat("/proc/", id, "/statm")) >> size >> resident;
  return resident * static_cast<uint64_t>(getpagesize());
}

void LimitDescendantsOf(pid_t id, uint64_t resident_bytes) {
  std::ifstream children(Cat("/proc/", id, "/task/", id, "/children"));
  for (pid_t child = 0; children >> child;) {
    LimitDescendantsOf(child, resident_bytes);
    if (ResidentBytesOf(child) > resident_bytes) kill(child, SIGKILL);
  }
}

}  // namespace

absl::StatusOr<Child> Child::Start(const Launch& launch) {
  std::vector<std::string> arguments = launch.arguments;
  std::vector<std::string> environment = EnvironmentWith(launch.environment);
  const std::vector<char*> argv = Pointers(arguments);
  const std::vector<char*> envp = Pointers(environment);
  const auto failure = [&](int code) {
    return Error("cannot start ", Shown(arguments[0]), ": ",
                 std::strerror(code));
  };
  // The pipe closes unwritten if exec succeeds.
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return failure(errno);
  const Descriptor reader(ends[0]);
  std::optional<Descriptor> writer(std::in_place, ends[1]);
  // If it is ignored, as our parent may have left it, no status is kept.
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t parent = getpid();
  const pid_t id = fork();
  if (id < 0) return failure(errno);
  if (id == 0) {
    PrepareChild(launch, parent);
    if (launch.folder.empty() || chdir(launch.folder.c_str()) == 0) {
      execvpe(argv[0], argv.data(), envp.data());
    }
    const int code = errno;
    _exit(write(ends[1], &code, sizeof code) > 0 ? 127 : 126);
  }
  writer.reset();
  Child child(id, launch);
  int code = 0;
  if (read(reader.get(), &code, sizeof code) > 0) return failure(code);
  return child;
}

Child::Child(Child&& other) noexcept
    : id_(other.id_),
      leads_group_(other.leads_group_),
      is_subreaper_(other.is_subreaper_),
      status_(std::exchange(other.status_, 0)) {}

Child::~Child() { Kill(); }

void Child::Kill() {
  if (is_subreaper_) {
    Signal(SIGTERM);
  } else if (!status_) {
    kill(leads_group_ ? -id_ : id_, SIGKILL);
  }
  Wait();
}

void Child::Signal(int signal) const {
  if (!status_) kill(id_, signal);
}

int Child::Wait() {
  while (!Reap(0)) {
  }
  return *status_;
}

std::optional<int> Child::Poll() { return Reap(WNOHANG); }

std::optional<int> Child::Reap(int options) {
  int status = 0;
  const pid_t ended = status_ ? 0 : waitpid(id_, &status, options);
  if (ended == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  } else if (ended < 0 && errno != EINTR) {
    status_ = kLostStatus;
  }
  return status_;
}

uint64_t Child::ResidentBytes() const { return ResidentBytesOf(id_); }

void Child::LimitDescendants(uint64_t resident_bytes) const {
  if (!status_) LimitDescendantsOf(id_, resident_bytes);
}

bool CanFixAddresses() {
  const unsigned before = PersonalityNow();
  return personality(before | ADDR_NO_RANDOMIZE) != -1 &&
         personality(before) != -1;
}

absl::Status RunToEnd(const Launch& launch) {
  ASSIGN_OR_RETURN(Child child, Child::Start(launch));
  const int status = child.Wait();
  if (status == 0) return absl::OkStatus();
  return Error(Shown(Path(launch.arguments[0]).filename()),
               " ended with status ", status);
}

std::vector<int> UsableCores(std::optional<size_t> most) {
  cpu_set_t set;
  CPU_ZERO(&set);
  sched_getaffinity(0, sizeof set, &set);
  std::vector<int> cores;
  for (size_t core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) cores.push_back(static_cast<int>(core));
  }
  std::rotate(cores.begin(),
              std::find(cores.begin(), cores.end(), sched_getcpu()),
              cores.end());
  cores.resize(std::min(cores.size(), most.value_or(SIZE_MAX)));
  return cores;
}

}  // namespace wsfuzz
