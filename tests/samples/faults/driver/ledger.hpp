// Which of two simulated GPUs owns each allocation, and which may use it. No CUDA in here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

namespace fault {

class ledger {
public:
  /// "both", "one-way" (GPU 0 can access GPU 1) or "none". Throws std::invalid_argument.
  explicit ledger(std::string_view topology);

  [[nodiscard]] bool can_access(int from, int to) const;

  /// Streams, events and pools. One that was never adopted belongs to GPU 0.
  void adopt(const void* handle, int device);
  [[nodiscard]] int owner_of(const void* handle) const;

  /// `pool` is null for plain allocations, which are granted all at once. Returns whether this
  /// changed anything.
  bool set_access(int from, const void* pool, bool allowed);
  [[nodiscard]] bool has_access(int from, const void* pool) const;

  struct allocation {
    std::size_t bytes;
    int device;
    const void* pool;
  };

  void allocate(std::uintptr_t address, const allocation& what);
  void free(std::uintptr_t address);
  [[nodiscard]] std::optional<allocation> find(std::uintptr_t address) const;

  /// Memory that is not in the ledger is the host's, which both may use. A `staged` copy needs no
  /// access to a plain allocation, but still does to a pool.
  [[nodiscard]] bool may_use(int device, std::uintptr_t address, bool staged = false) const;

private:
  bool forward_;
  bool backward_;
  mutable std::mutex mutex_;
  std::map<const void*, int> owners_;
  std::set<std::pair<int, const void*>> grants_;
  std::map<std::uintptr_t, allocation> allocations_;
};

} // namespace fault
