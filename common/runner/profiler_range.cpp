#include <runner/profiler_range.hpp>

#include <nvtx3/nvToolsExt.h>

namespace runner {

profiler_range::profiler_range(const std::string& name) : id_{nvtxRangeStartA(name.c_str())} {}

profiler_range::~profiler_range() {
  nvtxRangeEnd(id_);
}

} // namespace runner
