#include "fuzz/mutants/tests/oracle.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace wsfuzz {

Oracle::Oracle(std::string program) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  char* arguments[] = {program.data(), nullptr};
  posix_spawn(&child_, program.c_str(), &actions, nullptr, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  socket_ = ends[0];
  answers_ = fdopen(socket_, "r");
}

Oracle::~Oracle() {
  if (answers_) std::fclose(answers_);
  if (child_ > 0) waitpid(child_, nullptr, 0);
}

std::string Oracle::Ask(const std::string& line) {
  const std::string question = line + "\n";
  char answer[1024];
  if (send(socket_, question.data(), question.size(), MSG_NOSIGNAL) < 0 ||
      !std::fgets(answer, sizeof answer, answers_)) {
    return "";
  }
  return answer;
}

}  // namespace wsfuzz
