// All of this runs after fork and without exec, so it may not allocate.

#include "tools/command/support/subreaper.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <ctime>

namespace wsfuzz {
namespace {

int WaitForWard(pid_t ward, const sigset_t& signals) {
  int status = 0;
  while (waitpid(ward, &status, WNOHANG) == 0) {
    const int signal = sigwaitinfo(&signals, nullptr);
    if (signal == SIGINT) kill(ward, SIGINT);
    if (signal == SIGTERM) kill(ward, SIGKILL);
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

// Orphans become our children, so each death may bring further ones.
void KillOrphans() {
  do {
    char ids[4096];
    const int list = open("/proc/thread-self/children", O_RDONLY);
    const ssize_t size = read(list, ids, sizeof ids);
    close(list);
    if (size < 0) return;
    for (const char* at = ids; at < ids + size; ++at) {
      pid_t id = 0;
      at = std::from_chars(at, ids + size, id).ptr;
      if (id > 0 && at < ids + size) kill(id, SIGKILL);
    }
  } while (wait(nullptr) > 0);
}

// System V shared memory stays until the next boot if its maker is killed.
void RemoveSharedMemoryOf(pid_t ward, std::time_t since) {
  shmid_ds segment{};
  const int last = shmctl(0, SHM_INFO, &segment);
  for (int index = 0; index <= last; ++index) {
    const int id = shmctl(index, SHM_STAT, &segment);
    if (id >= 0 && segment.shm_cpid == ward && segment.shm_ctime >= since) {
      shmctl(id, IPC_RMID, nullptr);
    }
  }
}

}  // namespace

pid_t ForkUnderSubreaper(pid_t parent) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  setpgid(0, 0);
  prctl(PR_SET_NAME, "subreaper");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) _exit(1);

  const std::time_t start = std::time(nullptr);
  const pid_t subreaper = getpid();
  const pid_t ward = fork();
  if (ward < 0) _exit(1);
  if (ward == 0) {
    sigprocmask(SIG_SETMASK, &before, nullptr);
    return subreaper;
  }
  closefrom(0);
  const int status = WaitForWard(ward, all);
  KillOrphans();
  RemoveSharedMemoryOf(ward, start);
  _exit(status);
}

}  // namespace wsfuzz
