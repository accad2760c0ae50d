// A named span on the timeline of a profiler, such as Nsight Systems. Without one, it does nothing.
#pragma once

#include <cstdint>
#include <string>

namespace runner {

/// Any thread may end it, since any thread may begin a step.
class profiler_range {
public:
  explicit profiler_range(const std::string& name);
  profiler_range(const profiler_range&) = delete;
  profiler_range& operator=(const profiler_range&) = delete;
  ~profiler_range();

private:
  std::uint64_t id_;
};

} // namespace runner
