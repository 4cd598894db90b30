#include "tools/command/sockets/process_watch.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>
#include <utility>

#include "tools/command/support/hang_clock.h"

namespace wsfuzz::sockets {
namespace {

// Whether `matches(folder, name)` holds for an entry whose name is a number.
// A folder of /proc can go at any time, and then has none.
template <typename Matches>
bool AnyNumbered(const std::string& path, Matches matches) {
  DIR* folder = opendir(path.c_str());
  if (!folder) return false;
  bool is_found = false;
  for (const dirent* entry = nullptr; !is_found && (entry = readdir(folder));) {
    is_found = entry->d_name[0] >= '0' && entry->d_name[0] <= '9' &&
               matches(dirfd(folder), entry->d_name);
  }
  closedir(folder);
  return is_found;
}

Descriptor OpenToRead(const std::string& path, int folder = AT_FDCWD) {
  return Descriptor(openat(folder, path.c_str(), O_RDONLY | O_CLOEXEC));
}

std::string StartOfFile(const Descriptor& file) {
  char text[4096];
  const ssize_t size = pread(file.get(), text, sizeof text, 0);
  return {text, static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

bool HoldsSocket(pid_t process, const std::string& link) {
  return AnyNumbered(
      Cat("/proc/", process, "/fd"), [&](int folder, const char* number) {
        char text[32] = {};
        return readlinkat(folder, number, text, sizeof text - 1) > 0 &&
               link == text;
      });
}

void AddChildrenOf(pid_t parent, std::vector<pid_t>& processes) {
  AnyNumbered(Cat("/proc/", parent, "/task"),
              [&](int folder, const char* thread) {
                std::istringstream ids(
                    StartOfFile(OpenToRead(Cat(thread, "/children"), folder)));
                for (pid_t child = 0; ids >> child;) processes.push_back(child);
                return false;
              });
}

}  // namespace

void ProcessWatch::WatchDescendantsOf(pid_t root) {
  std::vector<pid_t> ids;
  AddChildrenOf(root, ids);
  for (size_t i = 0; i < ids.size(); ++i) AddChildrenOf(ids[i], ids);
  Watch(ids);
}

void ProcessWatch::WatchHolderOf(uint32_t socket_inode) {
  const std::string link = Cat("socket:[", socket_inode, "]");
  if (!empty() && HoldsSocket(processes_[0].id, link)) return;
  WatchNothing();
  AnyNumbered("/proc", [&](int /*folder*/, const char* name) {
    const pid_t id = std::atoi(name);
    if (HoldsSocket(id, link)) Watch({id});
    return !empty();
  });
}

void ProcessWatch::Watch(const std::vector<pid_t>& ids) {
  std::set<pid_t> added(ids.begin(), ids.end());
  std::erase_if(processes_,
                [&](const Process& of) { return added.erase(of.id) == 0; });
  for (const pid_t id : added) {
    ListThreads(processes_.emplace_back(Process{id}));
  }
}

void ProcessWatch::ListThreads(Process& process) const {
  // Most systems allow a process 1,024 open files.
  constexpr size_t kMostKeptOpen = 400;
  process.threads.clear();
  size_t count = 0;
  for (const Process& each : processes_) count += each.threads.size();
  const std::string tasks = Cat("/proc/", process.id, "/task/");
  AnyNumbered(tasks, [&](int /*folder*/, const char* name) {
    Thread& thread = process.threads.emplace_back(
        Thread{Cat(tasks, name, "/stat"), Descriptor()});
    if (++count <= kMostKeptOpen) thread.stat = OpenToRead(thread.stat_path);
    return false;
  });
}

bool ProcessWatch::MayBeBusy(Process& process) const {
  for (const auto& [path, kept] : process.threads) {
    const std::string stat =
        kept.get() >= 0 ? StartOfFile(kept) : StartOfFile(OpenToRead(path));
    // The name may hold anything. After it come the state, 16 more fields, and
    // the number of threads (proc(5)).
    size_t field = stat.rfind(") ");
    const bool is_there = field != std::string::npos;
    if (is_there && (stat[field + 2] == 'R' || stat[field + 2] == 'D')) {
      return true;
    }
    for (int i = 0; i < 18 && is_there; ++i) field = stat.find(' ', field + 1);
    if (!is_there ||
        std::strtoul(&stat[field + 1], nullptr, 10) != process.threads.size()) {
      ListThreads(process);
      return true;
    }
  }
  return false;
}

bool ProcessWatch::IsAsleep() const {
  // A thread that we have passed may be woken by one that then falls asleep
  // before we come to it. The time that this one used gives it away.
  const absl::Duration before = ProcessorTime();
  const auto busy = std::find_if(processes_.begin(), processes_.end(),
                                 [&](Process& of) { return MayBeBusy(of); });
  if (busy == processes_.end()) return ProcessorTime() == before;
  std::rotate(processes_.begin(), busy, busy + 1);
  return false;
}

absl::Duration ProcessWatch::ProcessorTime() const {
  absl::Duration total;
  for (const Process& process : processes_) {
    total += ProcessorTimeOf(process.id);
  }
  return total;
}

bool Allowance::IsSpent() {
  constexpr absl::Duration kLeastBetweenLooks = absl::Milliseconds(10);
  // One look says little of a longer time, in which we were stopped or busy.
  constexpr absl::Duration kMostBetweenLooks = absl::Milliseconds(200);
  const absl::Time now = absl::Now();
  if (now - last_look_ < kLeastBetweenLooks) return false;
  const absl::Duration gap = now - std::exchange(last_look_, now);
  const absl::Duration passed = std::min(gap, kMostBetweenLooks);
  end_ += gap - passed;
  const absl::Duration total = watch_.ProcessorTime();
  const absl::Duration used =
      total - std::exchange(last_processor_time_, total);
  left_ -= watch_.IsAsleep() ? passed
                             : std::clamp(used, absl::ZeroDuration(), passed);
  return left_ <= absl::ZeroDuration() || now > end_;
}

}  // namespace wsfuzz::sockets
