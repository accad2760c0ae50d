// The driver keeps a process's interprocess events in /dev/shm/cuda.shm.<uid>.<pid>.<n>, and leaves
// those files behind even after a clean exit. They cannot go before the run ends, since each child
// opens them by name.
#pragma once

#include <sample/partner.hpp>

#include <sys/types.h>

#include <filesystem>
#include <set>
#include <string>

namespace sample {

/// Does nothing for 0.
void kill_and_reap(pid_t pid);

class sweeper {
public:
  /// Forks a helper that sleeps until this process is gone and then sweeps, which covers SIGKILL.
  /// Make it before any thread is started, and before CUDA is.
  sweeper();

  sweeper(const sweeper&) = delete;
  sweeper& operator=(const sweeper&) = delete;

  /// Sweeps now, and ends the helper.
  ~sweeper();

  /// A file of the sample's own, to go with the driver's.
  void add(const std::string& path);

private:
  [[nodiscard]] std::set<std::filesystem::path> files() const;
  void sweep() const;

  std::string pid_;                          // in hexadecimal
  std::set<std::filesystem::path> not_ours_; // containers may share /dev/shm and repeat a pid
  std::set<std::string> added_;
  descriptor alive_;
  pid_t helper_ = 0;
};

} // namespace sample
