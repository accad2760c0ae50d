// Chooses the size of a lesson's buffers.
#include <runner/session.hpp>

#include <core/code.hpp>
#include <core/format.hpp>
#include <core/resources.hpp>
#include <runner/gpu.hpp>

#include <cmath>

namespace runner {
namespace {

constexpr double mib = 1024 * 1024;

// What is lacking for `buffers` of `bytes` each; empty if they fit.
std::string shortage(unsigned buffers, std::size_t bytes, std::uint64_t room,
                     std::string_view memory) {
  // Pools reserve memory in steps of this size.
  const double needed = buffers * std::ceil(static_cast<double>(bytes) / (32 * mib)) * 32;
  const double free = std::floor(static_cast<double>(room) / mib);
  return needed <= free ? ""
                        : core::format("needs {:.0f} MiB of {} memory, and {:.0f} MiB is free",
                                       needed, memory, free);
}

[[noreturn]] void refuse_size(const options& chosen, const std::string& lacking) {
  if (chosen.size) {
    throw core::failure{core::verdict_of(
        "usage:size",
        core::format("--size: {} bytes does not fit; this sample then {}", *chosen.size, lacking))};
  }
  throw core::failure{core::verdict_of("out_of_memory:in_use", "this sample " + lacking)};
}

} // namespace

std::size_t session::bytes_that_fit(const sample::footprint& need) {
  const auto bytes = [&] { return options.size.value_or(need.default_bytes >> halvings_); };

  // Later rounds reuse what the first left in pools, which no longer shows as free.
  if (round == 0) {
    const std::uint64_t on_gpu = need.device > 0 ? free_device_memory(device, who.every_gpu) : 0;
    const std::uint64_t on_host = core::available_host_memory();
    const auto lacking = [&] {
      const std::string gpu = shortage(need.device, bytes(), on_gpu, "GPU");
      return gpu.empty() ? shortage(need.host, bytes(), on_host, "host") : gpu;
    };
    while (!lacking().empty()) {
      if (options.size || static_cast<double>(bytes()) <= 32 * mib) {
        refuse_size(options, lacking());
      }
      ++halvings_;
    }
    if (halvings_ > 0) {
      print(core::format("   memory is short, so the size is {} bytes", bytes()));
    }
  }
  return bytes();
}

} // namespace runner
