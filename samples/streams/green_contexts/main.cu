// A green context is a share of a GPU's multiprocessors (SMs). Kernels in its streams keep to
// that share, so one job cannot crowd out another. Memory is still shared.
// A pass proves that each kernel's data is right, and that the two ran on separate SMs.
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <cuda/experimental/green_context.cuh>
#include <cuda/experimental/stream.cuh>

#include <algorithm>
#include <array>

namespace cudax = cuda::experimental;

// CCCL 3.2 cannot choose the SMs, so the driver API makes the context and CCCL adopts it.
cudax::green_context make_context(CUdevResource share, CUdevice device) {
  CUdevResourceDesc description = nullptr;
  CUgreenCtx context = nullptr;
  sample::check(SAMPLE_DRIVER(cuDevResourceGenerateDesc)(&description, &share, 1));
  sample::check(
      SAMPLE_DRIVER(cuGreenCtxCreate)(&context, description, device, CU_GREEN_CTX_DEFAULT_STREAM));
  return cudax::green_context::from_native_handle(context);
}

void green_contexts(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const unsigned sms = device.attribute(cuda::device_attributes::multiprocessor_count);
  const std::size_t n = run.elements<unsigned>({.device = 2, .host = 1});
  const auto config = sample::distribute<256>(n);

  run.step("1. Split off two groups of SMs");
  CUdevice gpu = 0;
  sample::check(SAMPLE_DRIVER(cuDeviceGet)(&gpu, device.get()));
  CUdevResource all{};
  std::array<CUdevResource, 2> shares{};
  unsigned made = shares.size();
  sample::check(SAMPLE_DRIVER(cuDeviceGetDevResource)(gpu, &all, CU_DEV_RESOURCE_TYPE_SM));
  // The count is a minimum: the driver rounds it up to what the hardware can separate.
  sample::check(SAMPLE_DRIVER(cuDevSmResourceSplitByCount)(shares.data(), &made, &all, nullptr, 0,
                                                           std::max(sms / 4, 1U)));
  run.require(made == shares.size(), "enough SMs for two groups", sample::format("{}", sms));

  run.step("2. Make a context and a stream for each, and launch on both");
  cuda::device_memory_pool pool{device};
  const auto left_context = make_context(shares[0], gpu);
  const auto right_context = make_context(shares[1], gpu);
  const cudax::stream left{cudax::logical_device{left_context}};
  const cudax::stream right{cudax::logical_device{right_context}};
  const cuda::stream ordinary{device};

  const sample::wait_on_throw waiting{left, right};
  const sample::output<unsigned> left_out{run, ordinary, pool.as_ref(), n};
  const sample::output<unsigned> right_out{run, ordinary, pool.as_ref(), n};
  ordinary.sync();
  cuda::launch(left, config, proof::sign{}, run.pattern(0), left_out.span());
  cuda::launch(right, config, proof::sign{}, run.pattern(1), right_out.span());
  left.sync();
  right.sync();

  run.step("3. See where each kernel ran");
  const auto left_sms = proof::signers(left_out, run.pattern(0));
  const auto right_sms = proof::signers(right_out, run.pattern(1));
  if (device.attribute<cudaDevAttrMpsEnabled>() != 0) {
    run.note("under MPS, a kernel may use more SMs than its share");
    return;
  }
  proof::expect_at_most(run, left_sms, shares[0].sm.smCount);
  proof::expect_at_most(run, right_sms, shares[1].sm.smCount);
  run.expect(std::ranges::find_first_of(left_sms, right_sms) == left_sms.end(), "no SM ran both");
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, green_contexts);
}
