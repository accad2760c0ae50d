// Runs a lesson under the contract in docs/samples.md: flags, watchdog, verdict, exit code, JSON.
#pragma once

#include <sample/context.hpp>
#include <sample/gpu.hpp>
#include <sample/identity.hpp>
#include <sample/partner.hpp>

#include <exception>
#include <span>
#include <string>
#include <vector>

namespace sample {

using lesson = void (*)(const context& run);
using child_lesson = void (*)(const context& run, partner& parent);

/// A flag that only one sample has. context::flag gives its value.
struct flag {
  std::string name{};       // such as "--export"
  std::string value_name{}; // such as "PATH"; empty for a switch
  std::string help{};
  std::string excludes{}; // an earlier flag that may not be given with it
};

/// The status of a cuda::cuda_error, and 0 for any other exception. The sample supplies it, since
/// only the sample knows which copy of CCCL it has.
using cuda_error_reader = int (*)(const std::exception& thrown);

struct program {
  sample::identity identity{};
  gpu (*start)(int ordinal){}; // called once the options are known to be good
  lesson parent{};
  child_lesson child{};
  std::vector<flag> flags{};
  cuda_error_reader cuda_error_in = [](const std::exception& /*thrown*/) { return 0; };
};

/// Returns the exit code. A process calls it once.
int run_program(int argc, char** argv, const program& what);

/// Starts the driver and makes the GPU current, or throws the diagnosis. `kernel` is any kernel of
/// the program, and `architectures` is its __CUDA_ARCH_LIST__.
gpu start_gpu(int ordinal, const void* kernel, std::span<const int> architectures);

} // namespace sample
