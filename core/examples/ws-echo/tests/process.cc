#include "process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace wsfuzz::echo {

Process::Process(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), WS_ECHO_PROGRAM);
  std::vector<char*> argv(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();

  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw std::runtime_error("no pipe");
  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("no process");
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    execv(argv[0], argv.data());
    _exit(127);
  }
  close(ends[1]);
  output_ = ends[0];
}

Process::~Process() {
  if (pid_ > 0) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  close(output_);
}

std::string Process::ReadLine() {
  std::string line;
  while (!line.ends_with('\n')) {
    pollfd wanted = {.fd = output_, .events = POLLIN};
    if (poll(&wanted, 1, kPatienceMs) != 1) {
      throw std::runtime_error("the server neither writes nor ends");
    }
    char next;
    if (read(output_, &next, 1) != 1) break;
    line += next;
  }
  return line;
}

int Process::Wait() {
  while (!ReadLine().empty()) continue;
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

size_t Process::Mebibytes(const std::string& name) const {
  std::ifstream status("/proc/" + std::to_string(pid_) + "/status");
  for (std::string word; status >> word;) {
    if (size_t kib; word == name + ":" && status >> kib) return kib >> 10;
  }
  throw std::runtime_error("no " + name);
}

RunningServer::RunningServer(const char* handshake_ms, const char* close_ms)
    : Process({"--port", "0", "--handshake-timeout-ms", handshake_ms,
               "--close-timeout-ms", close_ms}) {
  constexpr std::string_view kPrefix = "Listening on ws://127.0.0.1:";
  const std::string line = ReadLine();
  if (!line.starts_with(kPrefix)) throw std::runtime_error("it said: " + line);
  port_ = std::stoi(line.substr(kPrefix.size()));
}

}  // namespace wsfuzz::echo
