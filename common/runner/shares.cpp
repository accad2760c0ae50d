#include <runner/shares.hpp>

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace sample {

void in_shares(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
  constexpr std::size_t least_share = 1U << 22U; // less is not worth a thread
  const std::size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  const std::size_t share = std::max(least_share, (count / threads) + 1);

  std::vector<std::future<void>> parts;
  for (std::size_t first = 0; first < count; first += share) {
    parts.push_back(std::async(first == 0 ? std::launch::deferred : std::launch::async,
                               std::cref(work), first, std::min(share, count - first)));
  }
  for (auto& part : parts) {
    part.get();
  }
}

} // namespace sample
