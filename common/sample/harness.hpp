// What a lesson runs under. By itself it gets these defaults, and add_sample() puts the runner in
// their place.
#pragma once

#include <sample/pattern.hpp>

#include <cstdio>
#include <map>
#include <stdexcept>

namespace sample {

/// Ends a lesson. `code` is a stable word for scripts, from the index of error codes.
struct failure : std::runtime_error {
  failure(const char* key, const std::string& reason, difference wrong = {})
      : runtime_error{reason}, code{key}, found{std::move(wrong)} {}

  const char* code;
  difference found;
};

/// How many buffers of --size bytes a lesson holds at once.
struct footprint {
  unsigned device{};
  unsigned host{};
  std::size_t default_bytes = 4'000'012; // 1,000,003 words: no block size divides that
};

struct harness {
  int device = 0;
  std::uint64_t seed = 1;
  std::uint64_t round = 0;
  std::map<std::string, std::string> flags;
  std::atomic<std::uint64_t> checks = 0;

  virtual ~harness() = default;
  virtual void print(const std::string& line) const {
    std::puts(line.c_str());
    std::fflush(stdout); // a child shares it
  }
  virtual void begin_step(const std::string& text) { print(text); }
  virtual std::size_t bytes_that_fit(const footprint& need) { return need.default_bytes; }
  [[nodiscard]] virtual bool is_mig_instance(int /*ordinal*/) const { return false; }
  [[nodiscard]] virtual bool is_confidential() const { return false; }
  virtual void remove_at_exit(const std::string& /*path*/) {} // even after a timeout or SIGKILL
};

/// Returns the NUMA node for a pinned pool, given cudaDevAttrHostNumaId. The runner also keeps the
/// thread on that node's CPUs, as numactl would: copies from a far socket cross a slower link.
inline int (*run_on_numa_node)(int node) = [](int node) { return node < 0 ? 0 : node; };

struct context;
class partner;
using lesson = void (*)(const context& run);

/// A flag that only one sample has.
struct flag {
  std::string name{};       // such as "--export"
  std::string value_name{}; // such as "PATH"; empty for a switch
  std::string help{};
  std::string excludes{}; // an earlier flag that may not be given with it
};

/// What sample::main, a benchmark and add_sample() each say about the program.
inline struct program {
  lesson test{};
  lesson benchmark = [](const context& /*run*/) {};
  void (*child)(const context& run, partner& parent){};
  std::vector<flag> flags{};
  const void* kernel{}; // it has code for a GPU exactly when the lesson does
  std::vector<int> architectures{};
  // Only the lesson knows its copy of CCCL.
  int (*cuda_error_in)(const std::exception&) = [](const std::exception& /*thrown*/) { return 0; };
  int (*runner)(int argc, char** argv){};
} this_program;

} // namespace sample
