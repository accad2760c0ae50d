#include <runner/shares.hpp>

#include <sample/compare.hpp>

#include <mutex>

namespace sample {

std::optional<difference> compare_in_shares(std::size_t count, const share_comparer& compare_one) {
  std::mutex lock;
  std::optional<difference> all;
  in_shares(count, [&](std::size_t first, std::size_t size) {
    if (std::optional<difference> found = compare_one(first, size)) {
      const std::scoped_lock held{lock};
      found->index += first;
      const std::size_t wrong = found->count + (all ? all->count : 0);
      if (!all || found->index < all->index) {
        all = found;
      }
      all->count = wrong;
    }
  });
  return all;
}

std::optional<difference> compare(const unsigned* actual, std::size_t count,
                                  const pattern& expected) {
  return compare(actual, count, pure<pattern>{expected});
}

} // namespace sample
