// A memory resource is any type with allocate and deallocate, and properties that say who can use
// its memory. Buffers and CUB take yours as they take a pool.
// A pass proves that both allocate through these two, and that reuse by another stream waits.
#include <sample/sample.cuh>

#include <cub/device/device_reduce.cuh>
#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/memory_resource>

#include <map>
#include <numeric>
#include <set>

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status)};
  }
}

// Hands out one block from front to back, and starts again once all has been given back. It is on
// the current device, and is for one thread.
class arena {
public:
  explicit arena(std::size_t bytes) : size_{bytes} { check(cudaMalloc(&block_, bytes)); }
  arena(const arena&) = delete;
  ~arena() { cudaFree(block_); } // which waits for the GPU

  void* allocate(cuda::stream_ref stream, std::size_t bytes, std::size_t alignment = 256) {
    start_again_if_empty();
    for (const auto& [id, freed] : earlier_) {
      if (id != stream.id() && !have_waited_.contains(stream.id())) {
        stream.wait(freed);
      }
    }
    have_waited_.insert(stream.id());
    return take(bytes, alignment);
  }

  // Destructors call this, so it must not throw. An error waits for the next allocation.
  void deallocate(cuda::stream_ref stream, void*, std::size_t, std::size_t = 256) noexcept try {
    latest_.insert_or_assign(stream.id(), stream.record_event());
    --live_;
  } catch (...) {
    error_ = std::current_exception();
  }

  void* allocate_sync(std::size_t bytes, std::size_t alignment = 256) {
    start_again_if_empty();
    for (const auto& [id, freed] : earlier_) {
      freed.sync();
    }
    return take(bytes, alignment);
  }
  void deallocate_sync(void*, std::size_t, std::size_t = 256) noexcept { --live_; }

  // Two resources are equal if each can free what the other allocated.
  bool operator==(const arena& other) const { return this == &other; }
  friend void get_property(const arena&, cuda::mr::device_accessible) {}

private:
  void start_again_if_empty() {
    if (error_) {
      std::rethrow_exception(error_);
    }
    if (live_ == 0 && used_ > 0) {
      earlier_ = std::exchange(latest_, {});
      have_waited_.clear();
      used_ = 0;
    }
  }

  void* take(std::size_t bytes, std::size_t alignment) {
    void* start = block_ + used_;
    std::size_t room = size_ - used_;
    if (std::align(alignment, bytes, start, room) == nullptr) {
      throw std::bad_alloc{};
    }
    used_ = size_ - room + bytes;
    ++live_;
    return start;
  }

  std::byte* block_ = nullptr;
  std::size_t size_, used_ = 0, live_ = 0;
  std::map<cuda::stream_id, cuda::event> latest_, earlier_; // each stream's last free, by round
  std::set<cuda::stream_id> have_waited_;
  std::exception_ptr error_;
};
static_assert(cuda::mr::resource_with<arena, cuda::mr::device_accessible>);

struct counts {
  std::size_t calls = 0, bytes_in_use = 0;
};

// A buffer keeps a copy of its resource, so this one only points to what the copies share.
template <class Upstream>
struct counting {
  Upstream* upstream;
  counts* so_far;

  [[nodiscard]] void* allocate(cuda::stream_ref stream, std::size_t bytes,
                               std::size_t alignment = 256) const {
    return counted(upstream->allocate(stream, bytes, alignment), bytes);
  }
  [[nodiscard]] void* allocate_sync(std::size_t bytes, std::size_t alignment = 256) const {
    return counted(upstream->allocate_sync(bytes, alignment), bytes);
  }
  void deallocate(cuda::stream_ref stream, void* memory, std::size_t bytes,
                  std::size_t alignment = 256) const noexcept {
    upstream->deallocate(stream, memory, bytes, alignment);
    so_far->bytes_in_use -= bytes;
  }
  void deallocate_sync(void* memory, std::size_t bytes,
                       std::size_t alignment = 256) const noexcept {
    upstream->deallocate_sync(memory, bytes, alignment);
    so_far->bytes_in_use -= bytes;
  }

  bool operator==(const counting&) const = default;
  template <class Property>
    requires cuda::has_property<Upstream, Property>
  friend auto get_property(const counting& self, Property property) {
    return get_property(*self.upstream, property);
  }

private:
  void* counted(void* memory, std::size_t bytes) const {
    *so_far = {so_far->calls + 1, so_far->bytes_in_use + bytes};
    return memory;
  }
};
static_assert(cuda::mr::resource_with<counting<arena>, cuda::mr::device_accessible>);
static_assert(!cuda::has_property<counting<arena>, cuda::mr::host_accessible>);

void add_up(cuda::stream_ref stream, auto resource, cuda::std::span<const unsigned> in,
            unsigned* sum) {
  const cuda::std::execution::env environment{
      stream, cuda::std::execution::prop{cuda::mr::get_memory_resource, resource}};
  check(cub::DeviceReduce::Sum(in.data(), sum, in.size(), environment));
}

// The test.
struct slow_copy { // its first block reads 20 ms late, as one far down a queue would
  __device__ void operator()(cuda::std::span<const unsigned> in,
                             cuda::std::span<unsigned> out) const {
    for (int millisecond = 0; millisecond < 20 && blockIdx.x == 0; ++millisecond) {
      __nanosleep(1'000'000);
    }
    sample::multiply_add<1, 0>{}(in, out);
  }
};

void custom_resource(const sample::context& run) {
  using buffer = cuda::device_buffer<unsigned>;
  const std::size_t n = run.elements<unsigned>({.device = 2, .host = 1});
  const auto config = sample::distribute<256>(n);
  const std::size_t room = ((n + (4 * sample::guard)) * sizeof(unsigned)) + (1U << 20U);
  const cuda::stream first{cuda::devices[run.device()]};
  const cuda::stream second{cuda::devices[run.device()]};
  arena block{room};
  counts so_far;
  const counting<arena> resource{&block, &so_far};
  sample::owner<unsigned*, cudaFree> elsewhere;
  check(cudaMalloc(elsewhere.put(), (n + sample::guard) * sizeof(unsigned)));
  const sample::guarded seen{run, first, cuda::std::span{elsewhere.get(), n + sample::guard}};

  run.step("1. A buffer from the arena, which is freed while its kernels are still queued");
  buffer early{first, resource, n, cuda::no_init};
  const unsigned* const address = early.data();
  run.expect_equal("the number of bytes in use", so_far.bytes_in_use, n * sizeof(unsigned));
  cuda::launch(first, config, sample::write_pattern{}, run.pattern(0), early);
  cuda::launch(first, config, slow_copy{}, early, seen.span());
  early.destroy();

  run.step("2. Another stream gets the same memory, and must wait for those kernels");
  {
    buffer late{second, resource, n, cuda::no_init};
    run.expect(late.data() == address, "the memory is reused");
    cuda::launch(second, config, sample::write_pattern{}, run.pattern(1), late);
    seen.expect("what the first stream read", run.pattern(0));

    run.step("3. CUB takes its scratch from it");
    const sample::guarded sum{run, second, seen.with_guard().first(1 + sample::guard)};
    add_up(second, resource, late, sum.data());
    const std::vector<unsigned> words = run.pattern(1).take(n);
    sum.expect("the sum", [&](std::size_t) { return std::reduce(words.begin(), words.end()); });
    run.expect_equal("the number of allocations", so_far.calls, 3U);
  }
  run.expect_equal("the number of bytes in use", so_far.bytes_in_use, 0U);

  run.step("4. Ask for more than it has");
  bool refused = false;
  try {
    block.allocate_sync(room + 1);
  } catch (const std::bad_alloc&) {
    refused = true;
  }
  run.expect(refused, "that is refused");
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, custom_resource);
}
