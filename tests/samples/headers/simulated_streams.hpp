// A backend for basic_mirror whose streams run nothing until something waits for it. A missing wait
// therefore reorders the work, and shows as wrong data.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <new>
#include <span>
#include <vector>

namespace simulated {

struct queue {
  std::deque<std::function<void()>> work;
  std::size_t done = 0;

  void run_until(std::size_t position) {
    while (done < position) {
      work[done++]();
    }
  }
};

struct event {
  queue* in;
  std::size_t position;
  void sync() const { in->run_until(position); }
};

struct stream_ref {
  queue* in;
  void enqueue(std::function<void()> work) const { in->work.push_back(std::move(work)); }
  [[nodiscard]] event record_event() const { return {in, in->work.size()}; }
  void sync() const { record_event().sync(); }
  void wait(stream_ref other) const {
    enqueue([reached = other.record_event()] { reached.sync(); });
  }
  bool operator==(const stream_ref&) const = default;
};

struct machine {
  std::deque<queue> queues;
  std::deque<std::vector<unsigned>> blocks; // kept to the end; a free only spoils them
  std::vector<std::span<unsigned>> device_blocks;
  std::size_t crossings = 0; // copies between the host and the device
  std::size_t late_uses = 0;
  bool out_of_memory = false;

  static constexpr unsigned freed = 0xDEADDEAD;

  stream_ref make_stream() { return {&queues.emplace_back()}; }

  [[nodiscard]] bool on_device(const unsigned* address) const {
    return std::ranges::any_of(device_blocks, [&](std::span<unsigned> block) {
      return std::less_equal{}(block.data(), address) &&
             std::less{}(address, block.data() + block.size());
    });
  }
};

struct backend {
  template <class U>
  using span = std::span<U>;
  using stream_ref = simulated::stream_ref;
  using event = simulated::event;

  struct memory {
    span<unsigned> host;
    span<unsigned> device;
    stream_ref side_stream;
    stream_ref frees_in;

    ~memory() {
      frees_in.enqueue([a = host, b = device] {
        std::ranges::fill(a, machine::freed);
        std::ranges::fill(b, machine::freed);
      });
    }
  };

  stream_ref stream;
  machine* on;

  [[nodiscard]] std::unique_ptr<memory> allocate(std::size_t size) const {
    if (on->out_of_memory) {
      throw std::bad_alloc{};
    }
    const span<unsigned> host = on->blocks.emplace_back(size, 1);
    const span<unsigned> device = on->device_blocks.emplace_back(on->blocks.emplace_back(size, 2));
    return std::make_unique<memory>(host, device, on->make_stream(), stream);
  }

  // Backwards or forwards, whichever spoils an overlap.
  void copy(stream_ref in, span<const unsigned> from, span<unsigned> to) const {
    if (from.empty()) {
      return;
    }
    on->crossings += on->on_device(from.data()) == on->on_device(to.data()) ? 0 : 1;
    in.enqueue([from, to, all = on] {
      all->late_uses += from[0] == machine::freed || to[0] == machine::freed ? 1 : 0;
      for (std::size_t i = 0; i < from.size(); ++i) {
        const std::size_t at = std::less{}(from.data(), to.data()) ? i : from.size() - 1 - i;
        to[at] = from[at];
      }
    });
  }

  void copy_overlapping(span<const unsigned> from, span<unsigned> to) const {
    stream.enqueue([=] { std::ranges::copy(std::vector(from.begin(), from.end()), to.begin()); });
  }

  static void wait_quietly(stream_ref other) { other.sync(); }
};

} // namespace simulated
