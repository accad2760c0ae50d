// Times block sizes and a branch, and then draws this GPU's roofline.
#include "main.cu"

#include <bench/ladder.cuh>

// Each other lesson, with the operations that it must do for each byte that it must move.
constexpr std::array lessons{std::pair{0.125, "prefix_sum"}, std::pair{0.25, "reduction"},
                             std::pair{0.625, "softmax"}, std::pair{683.0, "matmul_fp32"}};

// The bar grows by three marks each time that the rate doubles.
void draw(const sample::context& run, double intensity, double rate) {
  std::string line =
      (std::ostringstream{} << std::setw(9) << intensity << std::fixed << std::setprecision(1)
                            << std::setw(9) << rate / 1e12 << ' ')
          .str();
  line.append(std::clamp(std::lround(3 * std::log2(rate / 1e10)), 1L, 45L), '#');
  for (const auto& [its, name] : lessons) {
    if (const double nearest = std::max(its, 0.25);
        intensity <= nearest && nearest < 2 * intensity) {
      line += sample::format(" {}", name);
    }
  }
  run.note("{}", line);
}

void measure(const sample::context& run) {
  const std::size_t fours =
      run.elements<float4>({.device = 2, .host = 1, .default_bytes = 256U << 20U});
  proof::counters<job> all{run, fours};
  const std::size_t bytes = 2 * fours * sizeof(float4);
  bench::ladder moving{run, all, bench::kind::gpu_rate, bytes};
  for (unsigned threads = 32; threads <= 1024; threads *= 2) {
    all.how = {.steps = 1, .threads = threads};
    moving.climb(sample::format("blocks_of_{}", threads), launch_count);
  }
  moving.report_best();

  const auto rate_of = [&](const std::string& name, job how) {
    all.how = how;
    const std::size_t operations = fours * 4 * 2 * how.steps;
    bench::ladder counting{run, all, bench::kind::flop_rate, operations};
    return static_cast<double>(operations) / core::median(counting.beside(name, launch_count));
  };
  rate_of("divergent", {.steps = 1024, .threads = 256, .alike = 1});
  rate_of("warps_alike", {.steps = 1024, .threads = 256, .alike = 32});
  std::map<unsigned, double> rates;
  for (unsigned steps = 1; steps <= 2048; steps *= 2) {
    rates[steps] = rate_of(sample::format("steps_{}", steps), {.steps = steps, .threads = 256});
  }

  run.step("The roofline");
  run.note("FLOP/byte  TFLOP/s");
  for (const auto& [steps, rate] : rates) {
    draw(run, steps / 4.0, rate);
  }
}

const bench::benchmark registered =
    bench::on_request<measure>("2^26 floats, and draw the roofline");
