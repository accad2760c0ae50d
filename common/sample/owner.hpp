#pragma once

#include <utility>

namespace sample {

/// Owns a handle from the C API, and passes it to Destroy. Give put() to the call that makes it:
///
///   owner<cudaGraph_t, cudaGraphDestroy> graph;
///   check(cudaGraphCreate(graph.put(), 0));
template <class Handle, auto Destroy>
class owner {
public:
  owner() = default;
  owner(owner&& other) noexcept : handle_{std::exchange(other.handle_, {})} {}
  owner& operator=(owner&&) = delete;
  ~owner() { reset(); }

  [[nodiscard]] Handle get() const { return handle_; }

  [[nodiscard]] Handle* put() {
    reset();
    return &handle_;
  }

  void reset() {
    if (handle_ != Handle{}) {
      Destroy(std::exchange(handle_, {}));
    }
  }

private:
  Handle handle_{};
};

} // namespace sample
