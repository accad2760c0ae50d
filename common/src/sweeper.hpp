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

class sweeper {
public:
  /// Forks a helper that sleeps until this process is gone and then sweeps, which covers SIGKILL.
  /// Make it before any thread is started, and before CUDA is.
  sweeper();

  /// Sweeps now. Returns the helper, which the caller must kill and reap.
  [[nodiscard]] pid_t dismiss() const;

private:
  [[nodiscard]] std::set<std::filesystem::path> files() const;
  void sweep() const;

  std::string pid_;                          // in hexadecimal
  std::set<std::filesystem::path> not_ours_; // containers may share /dev/shm and repeat a pid
  descriptor alive_;
  pid_t helper_ = 0;
};

} // namespace sample
