// A library that is opened at run time, so that the program also starts where there is none.
#pragma once

#include <bench/hooks.hpp>

#include <dlfcn.h>

namespace bench {

/// Skips the sample if `file` is absent. It is never closed, since it may have started threads.
inline void* open_library(const sample::context& run, const std::string& file) {
  void* library = dlopen(file.c_str(), RTLD_NOW);
  if (library == nullptr) {
    const std::string error = dlerror();
    const bool absent = error.starts_with(file + ':') && error.find("No such") != std::string::npos;
    run.require(!absent, file, "no " + file);
    throw sample::failure{"load_error", sample::format("opening {}: {}", file, error)};
  }
  return library;
}

inline void* find_function(void* library, const char* name) {
  void* found = dlsym(library, name);
  return found != nullptr ? found : throw sample::failure{"load_error", dlerror()};
}

/// The one library that a lesson calls in the ordinary way. Its measure.cu names the file, and
/// defines each function as SAMPLE_LATE(function) before it includes the lesson.
inline struct {
  std::string file;
  void* handle = nullptr;
} late_library;

template <std::array Name, class Result, class... Args>
Result call_late(Args... args) {
  static void* const function = find_function(late_library.handle, Name.data());
  return reinterpret_cast<Result (*)(Args...)>(function)(args...);
}

template <std::array Name, class Result, class... Args>
constexpr auto late_function(Result (* /*declared*/)(Args...)) {
  return &call_late<Name, Result, Args...>;
}

/// Records version(), and runs `work`. A plain std::runtime_error from either is the library's.
void with_library(const sample::context& run, const std::string& name, const auto& version,
                  const auto& work) try {
  if (!late_library.file.empty()) {
    late_library.handle = open_library(run, late_library.file);
  }
  const std::string text = version();
  run.note("{} {}", name, text);
  hooks.observe({.behaviour = {{name + " version", text}}});
  work();
} catch (const std::runtime_error& thrown) {
  if (typeid(thrown) == typeid(std::runtime_error)) {
    throw sample::failure{"library_error", sample::format("{}: {}", name, thrown.what())};
  }
  throw;
}

} // namespace bench

/// SAMPLE_FUNCTION(nvrtc, nvrtcVersion)(...) calls that function of an open library.
#define SAMPLE_FUNCTION(library, name)                                                             \
  reinterpret_cast<decltype(&(name))>(::bench::find_function(library, #name))

#define SAMPLE_LATE(name) ::bench::late_function<std::to_array(#name)>(decltype(&(name)){})
