#pragma once

#include <utility>

namespace sample {

/// Owns a handle from the C API, and passes it to Destroy. Give put() to the call that makes it:
///
///   owner<cudaGraph_t, cudaGraphDestroy> graph;
///   check(cudaGraphCreate(graph.put(), 0));
template <class Handle, auto Destroy, Handle None = Handle{}>
class owner {
public:
  owner() = default;
  explicit owner(Handle handle) : handle_{handle} {}
  owner(owner&& other) noexcept : handle_{other.release()} {}
  ~owner() { reset(); }

  [[nodiscard]] Handle get() const { return handle_; }
  [[nodiscard]] Handle release() { return std::exchange(handle_, None); }

  [[nodiscard]] Handle* put() {
    reset();
    return &handle_;
  }

  void reset() {
    if (handle_ != None) {
      Destroy(release());
    }
  }

private:
  Handle handle_ = None;
};

/// Calls `undo`, which must not throw, at the end of the scope.
template <class Undo>
class finally {
public:
  explicit finally(Undo undo) : undo_{std::move(undo)} {}
  finally(const finally&) = delete;
  ~finally() { undo_(); }

private:
  Undo undo_;
};

} // namespace sample
