// A library that is opened at run time, so that the program also starts where there is none.
#pragma once

#include <sample/context.hpp>

#include <dlfcn.h>

namespace bench {

/// Skips the sample if `file` is absent. It is never closed, since it may have started threads.
inline void* open_library(const sample::context& run, const std::string& file) {
  void* library = dlopen(file.c_str(), RTLD_NOW);
  if (library == nullptr) {
    const std::string error = dlerror();
    run.require(error.find("No such file") == std::string::npos, file,
                "no " + error.substr(0, error.find(':')));
    throw sample::failure{"load_error", error};
  }
  return library;
}

inline void* find_function(void* library, const char* name) {
  void* found = dlsym(library, name);
  return found != nullptr ? found : throw sample::failure{"load_error", dlerror()};
}

} // namespace bench

/// SAMPLE_FUNCTION(nvrtc, nvrtcVersion)(...) calls that function of an open library.
#define SAMPLE_FUNCTION(library, name)                                                             \
  reinterpret_cast<decltype(&(name))>(::bench::find_function(library, #name))
