// What one unit needs, launch after launch, for each to be checked and timed.
#pragma once

#include "meter.cuh"
#include "proof.cuh"
#include "unit.cuh"

#include <bench/plain_memory.cuh>

#include <cuda/buffer>

#include <chrono>
#include <optional>
#include <span>
#include <vector>

namespace burn_in {

/// Draws a unit's operands, works out the answer, and puts both on the GPU.
template <class Unit>
auto upload(const sample::context& run, cuda::stream_ref stream, unsigned pattern) {
  std::vector<typename Unit::operands> drawn;
  drawn.emplace_back(run.pattern(pattern));
  const sample::wait_on_throw waiting{stream};
  auto uploaded = cuda::make_buffer<typename Unit::operands>(
      stream, bench::plain_memory{stream.device()}, drawn);
  // If they were lost, the GPU would multiply zeros, and find the answer that it was given: zero.
  const auto bytes = std::as_bytes(std::span{drawn});
  const cuda::std::span on_gpu{reinterpret_cast<const std::uint8_t*>(uploaded.data()),
                               bytes.size()};
  run.expect_data(sample::format("the operands for {}", Unit::name),
                  sample::read_back(stream, on_gpu), bytes.size(),
                  [&](std::size_t i) { return std::to_integer<std::uint8_t>(bytes[i]); });
  return uploaded;
}

template <class Unit>
class load {
public:
  using argument = typename Unit::argument;
  using kernel = void (*)(argument given, unsigned passes, cuda::std::span<unsigned> reports);

  load(const sample::context& run, kernel work, argument input)
      : given{input}, stream{cuda::devices[run.device()]}, blocks{blocks_to_fill_gpu(work)},
        run_{run}, meter_{run, Unit::name, Unit::rate_unit, Unit::work_of_pass(given, blocks)},
        memory_{cuda::make_buffer<unsigned>(stream, bench::plain_memory{stream.device()},
                                            (std::size_t{blocks} * units::threads) + sample::guard,
                                            cuda::no_init)} {}

  /// Times `launch`, which gets the number of passes to do, and where each thread is to report.
  void timed(const auto& launch) {
    const proof::reports& reports = reports_.emplace(run_, stream, memory_);
    queued_ = std::chrono::steady_clock::now();
    began_.record(stream);
    launch(meter_.passes(), reports.span());
    ended_.record(stream);
  }

  /// Waits for the launch. The time of arithmetic counts only if it had the GPU `alone`: otherwise
  /// it includes waiting for the traffic.
  void check(bool last_of_turn, bool alone) {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): it throws if nothing was launched
    reports_.value().expect(Unit::name, meter_.passes(), last_of_turn);
    if (alone || !Unit::is_arithmetic) {
      meter_.add(ended_ - began_, std::chrono::steady_clock::now() - queued_);
    }
    if (last_of_turn) {
      meter_.end_turn();
    }
  }

  [[nodiscard]] const burn_in::meter& meter() const { return meter_; }

  argument given;
  cuda::stream stream;
  unsigned blocks;

private:
  // Traffic takes one block on each SM, which fits beside those of the arithmetic.
  [[nodiscard]] unsigned blocks_to_fill_gpu(kernel work) const {
    int on_one = 1;
    if (Unit::is_arithmetic) {
      sample::check(
          cudaOccupancyMaxActiveBlocksPerMultiprocessor(&on_one, work, units::threads, 0));
    }
    return on_one * stream.device().attribute(cuda::device_attributes::multiprocessor_count);
  }

  sample::context run_;
  burn_in::meter meter_;
  cuda::device_buffer<unsigned> memory_;
  std::chrono::steady_clock::time_point queued_;
  cuda::timed_event began_{stream};
  cuda::timed_event ended_{stream};
  std::optional<proof::reports> reports_;
  sample::wait_on_throw waiting_{stream}; // the operands are freed on another stream
};

/// The architecture that this GPU's copy of the kernel was compiled for. It may be older.
int architecture_of(auto* kernel) {
  cudaFuncAttributes attributes{};
  sample::check(cudaFuncGetAttributes(&attributes, kernel));
  return attributes.ptxVersion;
}

} // namespace burn_in
