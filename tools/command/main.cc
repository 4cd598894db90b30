#include <cstdio>
#include <exception>

#include "tools/command/commands/command_line.h"
#include "tools/command/support/console.h"

int main(int argc, char** argv) {
  wsfuzz::ExitOr exit;
  try {
    exit = wsfuzz::CommandLine().Run(argc, argv);
  } catch (const std::exception& error) {
    // The standard library reports a failing disk or folder this way.
    exit = wsfuzz::Error(wsfuzz::Printable(error.what()));
  }
  wsfuzz::ClearProgress();
  if (std::ferror(stdout)) {
    exit = wsfuzz::Error("cannot write to standard output");
  }
  if (!exit.ok()) wsfuzz::Note(exit.status());
  return static_cast<int>(exit.value_or(wsfuzz::Exit::kTrouble));
}
