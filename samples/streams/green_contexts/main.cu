// A green context is a share of a GPU's multiprocessors (SMs). Kernels in its streams run only
// there, so one job cannot crowd out another. Memory is still shared.
// A pass proves that each kernel's data is right, and that the two ran on separate SMs.
#include <sample/driver.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda/ptx>

#include <cuda/experimental/green_context.cuh>
#include <cuda/experimental/stream.cuh>

#include <algorithm>
#include <array>
#include <set>

namespace {

namespace cudax = cuda::experimental;

// The SM's id goes into both halves of the word, so that damage cannot pass for another id.
constexpr unsigned both_halves = 0x10001;

struct sign {
  __device__ void operator()(sample::pattern data, cuda::std::span<unsigned> out) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < out.size()) {
      out[i] = data(i) ^ (cuda::ptx::get_sreg_smid() * both_halves);
    }
  }
};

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
  run.require(device.attribute(cuda::device_attributes::memory_pools_supported), "memory pools");
  const unsigned sms = device.attribute(cuda::device_attributes::multiprocessor_count);
  const std::size_t n = run.elements<unsigned>({.device = 2, .host = 1});
  const auto config =
      cuda::make_config(cuda::grid_dims(cuda::ceil_div(n, 256)), cuda::block_dims<256>());

  run.step("1. Split off two groups of SMs");
  CUdevResource all{};
  std::array<CUdevResource, 2> shares{};
  unsigned made = shares.size();
  sample::check(SAMPLE_DRIVER(cuDeviceGetDevResource)(device.get(), &all, CU_DEV_RESOURCE_TYPE_SM));
  // The count is a minimum: the driver rounds it up to what the hardware can separate.
  sample::check(SAMPLE_DRIVER(cuDevSmResourceSplitByCount)(shares.data(), &made, &all, nullptr, 0,
                                                           std::max(sms / 4, 1U)));
  run.require(made == shares.size(), "enough SMs for two groups", sample::format("{}", sms));

  run.step("2. Make a context and a stream for each, and launch on both");
  cuda::device_memory_pool pool{device};
  const auto left_context = make_context(shares[0], device.get());
  const auto right_context = make_context(shares[1], device.get());
  const cudax::stream left{cudax::logical_device{left_context}};
  const cudax::stream right{cudax::logical_device{right_context}};
  const cuda::stream ordinary{device};

  const auto poisoned = [&] {
    auto buffer =
        cuda::make_buffer<unsigned>(ordinary, pool.as_ref(), n + sample::guard, cuda::no_init);
    cuda::fill_bytes(ordinary, buffer, sample::poison);
    return buffer;
  };
  std::array out{poisoned(), poisoned()};
  ordinary.sync();
  cuda::launch(left, config, sign{}, run.pattern(0), cuda::std::span{out[0].data(), n});
  cuda::launch(right, config, sign{}, run.pattern(1), cuda::std::span{out[1].data(), n});
  left.sync();
  right.sync();

  run.step("3. See where each kernel ran");
  std::array<std::set<unsigned>, 2> used;
  for (unsigned side = 0; side < 2; ++side) {
    const sample::pattern data = run.pattern(side);
    const auto seen = sample::read_back(ordinary, out.at(side));
    const auto sm_of = [&](std::size_t i) { return (seen[i] ^ data(i)) & 0xFFFFU; };
    run.expect_data("the data", seen, n,
                    [&](std::size_t i) { return data(i) ^ (sm_of(i) * both_halves); });
    for (std::size_t i = 0; i < n; i += 256) { // a block stays on one SM
      used.at(side).insert(sm_of(i));
    }
    run.expect(used.at(side).size() <= shares.at(side).sm.smCount, "it ran on {} of its {} SMs",
               used.at(side).size(), shares.at(side).sm.smCount);
  }
  run.expect(std::ranges::none_of(used[0], [&](unsigned sm) { return used[1].contains(sm); }),
             "no SM ran both");
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, green_contexts);
}
