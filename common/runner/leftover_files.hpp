// The driver keeps a process's interprocess events in /dev/shm/cuda.shm.<uid>.<pid>.<n>, and leaves
// those files behind even after a clean exit. They cannot go before the run ends, since each child
// opens them by name.
#pragma once

#include <sample/child_process.hpp>

#include <sys/types.h>

#include <filesystem>
#include <set>
#include <string>

namespace runner {

/// Does nothing for 0.
void kill_and_reap(pid_t pid);

class leftover_files {
public:
  /// Forks a helper that sleeps until this process is gone and then removes them, which covers
  /// SIGKILL. Make it before any thread is started, and before CUDA is.
  leftover_files();

  leftover_files(const leftover_files&) = delete;
  leftover_files& operator=(const leftover_files&) = delete;

  /// Removes them now, and ends the helper.
  ~leftover_files();

  /// A file of the sample's own, to go with the driver's.
  void add(const std::string& path);

  /// A child, whose files go too.
  void add_process(pid_t pid);

private:
  void note(const std::string& message);
  void remove() const;

  std::set<std::string> pids_;               // in hexadecimal, after a dot
  std::set<std::filesystem::path> not_ours_; // containers may share /dev/shm and repeat a pid
  std::set<std::string> added_;
  sample::descriptor alive_;
  pid_t helper_ = 0;
};

} // namespace runner
