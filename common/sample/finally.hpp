#pragma once

#include <utility>

namespace sample {

/// Calls `undo`, which must not throw, at the end of the scope. For a handle, see owner.hpp.
template <class Undo>
class finally {
public:
  explicit finally(Undo undo) : undo_{std::move(undo)} {}
  finally(const finally&) = delete;
  finally& operator=(const finally&) = delete;
  ~finally() { undo_(); }

private:
  Undo undo_;
};

} // namespace sample
