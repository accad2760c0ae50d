#include <sample/compare.hpp>

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace sample {

std::optional<difference> compare(const unsigned* actual, std::size_t count,
                                  const pattern& expected) {
  constexpr std::size_t least_share = 1U << 22U; // less is not worth a thread
  const std::size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  const std::size_t share = std::max(least_share, (count / threads) + 1);

  std::vector<std::future<std::optional<difference>>> parts;
  for (std::size_t first = 0; first < count; first += share) {
    parts.push_back(std::async(first == 0 ? std::launch::deferred : std::launch::async, [=] {
      auto found = compare(actual + first, std::min(share, count - first),
                           [&](std::size_t i) { return expected(first + i); });
      if (found) {
        found->index += first;
      }
      return found;
    }));
  }
  std::optional<difference> all;
  for (auto& part : parts) {
    if (const auto found = part.get(); found && all) {
      all->count += found->count;
    } else if (found) {
      all = found;
    }
  }
  return all;
}

} // namespace sample
