#include "cli/command_line.hpp"
#include "os/standard_output.hpp"

#include <csignal>

int main(int argc, char** argv) {
  shakedown::reserve_standard_descriptors();
  // A closed pipe or a limit on file size must not cost the results.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return shakedown::run_command_line(argc, argv);
}
