// A flag says "the data is ready" only if it is stored with release and loaded with acquire, at a
// scope that holds both sides. Otherwise the reader may see the flag, and the old data in a cache.
// A pass proves that no payload was stale in thousands of hand-overs, to a block and to the host.
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/atomic>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda/std/chrono>

#include <algorithm>
#include <future>

// Whoever sees this value with await() also sees all that this thread wrote before.
template <cuda::thread_scope Scope>
__host__ __device__ void announce(unsigned& flag, unsigned value) {
  cuda::atomic_ref<unsigned, Scope>{flag}.store(value, cuda::memory_order_release);
}

// It gives up after 10 s: a kernel that waits for ever takes the GPU with it.
template <cuda::thread_scope Scope>
__host__ __device__ bool await(unsigned& flag, unsigned value) {
  using clock = cuda::std::chrono::system_clock; // the GPU has one too
  const auto deadline = clock::now() + cuda::std::chrono::seconds{10};
  while (cuda::atomic_ref<unsigned, Scope>{flag}.load(cuda::memory_order_acquire) != value) {
    if (clock::now() > deadline) {
      return false;
    }
  }
  return true;
}

// The test.
constexpr unsigned payload_words = 32;

struct mailbox {
  alignas(128) unsigned written; // the number of the last turn; ~0 before the first
  alignas(128) unsigned payload[payload_words];
};

// Two players take turns to read the payload and replace it. `fresh` counts the right words.
template <cuda::thread_scope Scope>
__host__ __device__ void play(unsigned player, mailbox& box, sample::pattern data,
                              cuda::std::span<unsigned> fresh) {
  for (unsigned turn = player; turn < fresh.size() && await<Scope>(box.written, turn - 1);
       turn += 2) {
    unsigned right = 0;
    for (unsigned word = 0; word < payload_words; ++word) {
      const std::size_t place = (std::size_t{turn} * payload_words) + word;
      right += turn == 0 || box.payload[word] == data(place) ? 1 : 0;
      box.payload[word] = data(place + payload_words);
    }
    fresh[turn] = right;
    announce<Scope>(box.written, turn);
  }
}

template <cuda::thread_scope Scope>
struct play_in_blocks {
  __device__ void operator()(mailbox* box, sample::pattern data,
                             cuda::std::span<unsigned> fresh) const {
    play<Scope>(cuda::block.rank_as<unsigned>(cuda::grid), *box, data, fresh);
  }
};

void memory_ordering(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute(cuda::device_attributes::cooperative_launch), "cooperative launch");
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 2, .default_bytes = 16'012});
  const std::size_t turns = std::clamp<std::size_t>(n, 2, 100'000);
  const auto all_fresh = [](std::size_t /*turn*/) { return payload_words; };

  cuda::pinned_memory_pool pinned;
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};

  run.step("1. Between two blocks, at device scope");
  auto box = cuda::make_buffer<mailbox>(stream, pool.as_ref(), 1, cuda::no_init);
  const sample::output<unsigned> fresh{run, stream, pool.as_ref(), turns};
  cuda::fill_bytes(stream, box, 0xFF);
  // Only a cooperative launch promises that both blocks run at once.
  const auto pair =
      cuda::make_config(cuda::grid_dims<2>(), cuda::block_dims<1>(), cuda::cooperative_launch{});
  cuda::launch(stream, pair, play_in_blocks<cuda::thread_scope_device>{}, box.data(),
               run.pattern(0), fresh.span());
  fresh.expect("the fresh words of each turn", all_fresh);

  run.step("2. Between a block and a host thread, at system scope, in pinned memory");
  auto shared_box = cuda::make_buffer<mailbox>(stream, pinned.as_ref(), 1, cuda::no_init);
  auto shared =
      cuda::make_buffer<unsigned>(stream, pinned.as_ref(), turns + sample::guard, cuda::no_init);
  const sample::guarded both{run, stream, shared};
  cuda::fill_bytes(stream, shared_box, 0xFF);
  stream.sync();
  // On a thread of its own, since a launch may block, as it does under a debugger.
  auto host = std::async(std::launch::async, [&] {
    play<cuda::thread_scope_system>(1, *shared_box.data(), run.pattern(1), both.span());
  });
  const auto single = cuda::make_config(cuda::grid_dims<1>(), cuda::block_dims<1>());
  cuda::launch(stream, single, play_in_blocks<cuda::thread_scope_system>{}, shared_box.data(),
               run.pattern(1), both.span());
  stream.sync();
  host.get();
  both.expect_on_host("the fresh words of each turn", shared, all_fresh);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, memory_ordering);
}
