#include <runner/shares.hpp>

#include <future>
#include <thread>

namespace runner {

void in_shares(std::size_t count, const sample::share& work) {
  constexpr std::size_t least = 1U << 22U; // less is not worth a thread
  const std::size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  const std::size_t each = std::max(least, (count / threads) + 1);
  std::vector<std::future<void>> others;
  for (std::size_t first = each; first < count; first += each) {
    others.push_back(std::async(std::launch::async, work, first, std::min(first + each, count)));
  }
  work(0, std::min(each, count));
  std::ranges::for_each(others, &std::future<void>::get);
}

} // namespace runner
