#include "ledger.hpp"

#include <iterator>
#include <stdexcept>

namespace fault {

ledger::ledger(std::string_view topology)
    : forward_{topology == "both" || topology == "one-way"}, backward_{topology == "both"} {
  if (!forward_ && topology != "none") {
    throw std::invalid_argument{"the topology must be both, one-way or none"};
  }
}

bool ledger::can_access(int from, int to) const {
  return (from == 0 && to == 1 && forward_) || (from == 1 && to == 0 && backward_);
}

void ledger::adopt(const void* handle, int device) {
  const std::scoped_lock lock{mutex_};
  owners_[handle] = device;
  // The driver reuses handles, and a new pool must not inherit the grants of a dead one.
  std::erase_if(grants_, [&](const auto& grant) { return grant.second == handle; });
}

int ledger::owner_of(const void* handle) const {
  const std::scoped_lock lock{mutex_};
  const auto found = owners_.find(handle);
  return found == owners_.end() ? 0 : found->second;
}

bool ledger::set_access(int from, const void* pool, bool allowed) {
  const std::scoped_lock lock{mutex_};
  return allowed ? grants_.emplace(from, pool).second : grants_.erase({from, pool}) == 1;
}

bool ledger::has_access(int from, const void* pool) const {
  const std::scoped_lock lock{mutex_};
  return grants_.contains({from, pool});
}

void ledger::allocate(std::uintptr_t address, const allocation& what) {
  const std::scoped_lock lock{mutex_};
  allocations_[address] = what;
}

void ledger::free(std::uintptr_t address) {
  const std::scoped_lock lock{mutex_};
  allocations_.erase(address);
}

std::optional<ledger::allocation> ledger::find(std::uintptr_t address) const {
  const std::scoped_lock lock{mutex_};
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) {
    return std::nullopt;
  }
  const auto& [start, what] = *std::prev(after);
  return address - start < what.bytes ? std::optional{what} : std::nullopt;
}

bool ledger::may_use(int device, std::uintptr_t address, bool staged) const {
  const auto memory = find(address);
  return !memory || memory->device == device || (staged && memory->pool == nullptr) ||
         has_access(device, memory->pool);
}

} // namespace fault
