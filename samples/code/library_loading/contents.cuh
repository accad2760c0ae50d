// What a library holds. The driver's lists take two calls: one for the size, and one for the items.
#pragma once

#include <sample/c_api.cuh>

#include <set>
#include <string>
#include <vector>

inline std::set<std::string> kernel_names(CUlibrary library) {
  unsigned count = 0;
  sample::check(SAMPLE_DRIVER(cuLibraryGetKernelCount)(&count, library));
  std::vector<CUkernel> kernels(count);
  sample::check(SAMPLE_DRIVER(cuLibraryEnumerateKernels)(kernels.data(), count, library));
  std::set<std::string> names;
  for (CUkernel kernel : kernels) {
    const char* name = nullptr;
    sample::check(SAMPLE_DRIVER(cuKernelGetName)(&name, kernel));
    names.insert(name);
  }
  return names;
}

/// In the current context, a library is a module and its kernels are functions. Listing them does
/// not load them.
inline std::vector<CUfunction> functions_of(CUlibrary library) {
  CUmodule module = nullptr;
  sample::check(SAMPLE_DRIVER(cuLibraryGetModule)(&module, library));
  unsigned count = 0;
  sample::check(SAMPLE_DRIVER(cuModuleGetFunctionCount)(&count, module));
  std::vector<CUfunction> functions(count);
  sample::check(SAMPLE_DRIVER(cuModuleEnumerateFunctions)(functions.data(), count, module));
  return functions;
}

inline bool is_loaded(CUfunction function) {
  CUfunctionLoadingState state{};
  sample::check(SAMPLE_DRIVER(cuFuncIsLoaded)(&state, function));
  return state == CU_FUNCTION_LOADING_STATE_LOADED;
}
