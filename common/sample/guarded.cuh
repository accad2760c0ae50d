// The proof that a lesson wrote all of a destination, and nothing more.
#pragma once

#include <sample/context.hpp>
#include <sample/current_device.cuh>
#include <sample/read_back.cuh>

#include <cuda/algorithm>
#include <cuda/std/span>
#include <cuda/stream>

#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <type_traits>

namespace sample {

/// A view of memory whose last sample::guard elements are spare; it owns nothing. Making it fills
/// all of the memory with poison, one repeated byte. Afterwards, an element that is
/// still poison was missed, and a spare one that is not was overrun.
template <class T>
class guarded {
public:
  /// The fill, and each download, are queued on `stream`.
  guarded(const context& run, cuda::stream_ref stream, cuda::std::span<T> memory,
          std::uint8_t fill = fresh_poison())
      : run_{run}, stream_{stream}, memory_{memory}, fill_{fill} {
    if (memory.size() <= guard) {
      throw std::logic_error{"guarded memory must be longer than sample::guard"};
    }
    const current_device scope{stream.device()}; // fill_bytes does not choose a device by itself
    cuda::fill_bytes(stream, memory, fill);
  }

  /// The elements before the guard.
  [[nodiscard]] cuda::std::span<T> span() const { return memory_.first(memory_.size() - guard); }

  /// Waits for the stream, and returns a host copy, with the guard.
  [[nodiscard]] auto download() const { return read_back(stream_, memory_); }

  /// Downloads, compares each element with expected(index), and checks the guard.
  template <class Expected>
  void expect(std::string_view what, const Expected& expected) const {
    expect_on_host(what, download(), expected);
  }

  /// The same for what the host can read already: the lesson's own download, or the memory itself.
  template <class Range, class Expected>
  void expect_on_host(std::string_view what, const Range& copy, const Expected& expected) const {
    if (copy.size() != memory_.size()) {
      throw std::logic_error{"the host's copy must have the guard too"};
    }
    run_.expect_data(what, copy, span().size(), expected, fill_);
  }

  /// For memory that data only passes through.
  void expect_guard(std::string_view what) const {
    run_.expect_poison(what, read_back(stream_, memory_.last(guard)), fill_);
  }

private:
  context run_;
  cuda::stream_ref stream_;
  cuda::std::span<T> memory_;
  std::uint8_t fill_;
};

template <class Range, class... Fill>
guarded(const context&, cuda::stream_ref, Range&& memory, Fill...)
    -> guarded<std::remove_reference_t<decltype(*memory.data())>>;

} // namespace sample
