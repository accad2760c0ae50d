// A profiler, for NVTX_INJECTION64_PATH. It prints each range's start and end to stderr.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <iostream>

namespace {

nvtxRangeId_t start(const char* name) {
  static nvtxRangeId_t ranges = 0;
  std::cerr << "start " << ++ranges << ' ' << name << '\n';
  return ranges;
}

void end(nvtxRangeId_t range) {
  std::cerr << "end " << range << '\n';
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): NVTX looks for this name
extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
  const auto* exports =
      static_cast<const NvtxExportTableCallbacks*>(get_table(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable hooks = nullptr;
  unsigned size = 0;
  exports->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &hooks, &size);
  *hooks[NVTX_CBID_CORE_RangeStartA] = reinterpret_cast<NvtxFunctionPointer>(start);
  *hooks[NVTX_CBID_CORE_RangeEnd] = reinterpret_cast<NvtxFunctionPointer>(end);
  return 1;
}
