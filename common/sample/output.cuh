// The proof that a lesson wrote all of a destination, and nothing more.
#pragma once

#include <sample/c_api.cuh>
#include <sample/context.hpp>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/memory_pool>

namespace sample {

/// Waits for the stream and returns a host copy to compare. The copy starts as zeros, which are
/// neither data nor poison, so a lost download shows.
template <class Range>
auto read_back(cuda::stream_ref stream, const Range& source) {
  // Leaked on purpose if a call throws: the copy may still be running, and would corrupt the heap.
  auto* host = new std::vector<std::remove_cvref_t<decltype(*source.data())>>(source.size());
  cuda::copy_bytes(stream, source, *host, {.src_access_order = cuda::source_access_order::stream});
  stream.sync();
  return std::move(*std::unique_ptr<std::remove_pointer_t<decltype(host)>>{host});
}

/// A view of memory whose last sample::guard elements are spare. Making it fills all with poison.
/// Afterwards, an element that is still poison was missed, and a spare one that is not was overrun.
template <class T>
class guarded {
public:
  /// The fill, and each download, are queued on `stream`.
  guarded(const context& run, cuda::stream_ref stream, cuda::std::span<T> memory,
          std::uint8_t byte = fresh_poison())
      : fill{byte}, run_{run}, stream_{stream}, memory_{memory} {
    if (memory.size() <= guard) {
      throw std::logic_error{"guarded memory must be longer than sample::guard"};
    }
    const current_device scope{stream.device()}; // fill_bytes does not choose a device by itself
    cuda::fill_bytes(stream, memory, fill);
  }

  [[nodiscard]] cuda::std::span<T> span() const { return memory_.first(memory_.size() - guard); }
  [[nodiscard]] T* data() const { return memory_.data(); }
  [[nodiscard]] cuda::std::span<T> with_guard() const { return memory_; }

  /// Waits for the stream, and returns a host copy, with the guard.
  [[nodiscard]] auto download() const { return read_back(stream_, memory_); }

  /// Downloads, compares each element with expected(index), and checks the guard.
  void expect(std::string_view what, const auto& expected) const {
    expect_on_host(what, download(), expected);
  }

  /// The same for what the host can read already: the lesson's own download, or the memory itself.
  void expect_on_host(std::string_view what, const auto& copy, const auto& expected) const {
    if (copy.size() != memory_.size()) {
      throw std::logic_error{"the host's copy must have the guard too"};
    }
    run_.expect_data(what, copy, span().size(), expected, fill);
  }

  /// For memory that data only passes through.
  void expect_guard(std::string_view what) const {
    run_.expect_poison(what, read_back(stream_, memory_.last(guard)), fill);
  }

  std::uint8_t fill;

private:
  context run_;
  cuda::stream_ref stream_;
  cuda::std::span<T> memory_;
};

template <class Range, class... Fill>
guarded(const context&, cuda::stream_ref, Range&& memory, Fill...)
    -> guarded<std::remove_reference_t<decltype(*memory.data())>>;

/// The same over a buffer of its own: `count` elements from `pool`, and the guard.
template <class T>
class output : public guarded<T> {
public:
  output(const context& run, cuda::stream_ref stream, cuda::device_memory_pool_ref pool,
         std::size_t count)
      : output{run, stream, cuda::device_buffer<T>{stream, pool, count + guard, cuda::no_init}} {}

private:
  output(const context& run, cuda::stream_ref stream, cuda::device_buffer<T> buffer)
      : guarded<T>{run, stream, buffer}, buffer_{std::move(buffer)} {}

  cuda::device_buffer<T> buffer_;
};

} // namespace sample
