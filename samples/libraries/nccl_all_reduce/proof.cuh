// Each rank's share of the data, and the settings that keep the test off the network.
#pragma once

#include <bench/peers.cuh>

#include <deque>

struct team;

namespace proof {

inline void (*then)(const sample::context& run, team& all) = [](const sample::context&, team&) {};

/// These replace a site's own, which are for jobs that span nodes.
inline void keep_to_this_host() {
  for (const auto& [name, value] : {std::pair{"NCCL_SOCKET_IFNAME", "=lo"},
                                    {"NCCL_SOCKET_FAMILY", "AF_INET"},
                                    {"NCCL_NET", "Socket"},
                                    {"NCCL_NET_PLUGIN", "none"},
                                    {"NCCL_IB_DISABLE", "1"},
                                    {"NCCL_OOB_NET_ENABLE", "0"},
                                    {"NCCL_MNNVL_ENABLE", "0"},
                                    {"NCCL_RAS_ENABLE", "0"}}) {
    setenv(name, value, 1);
  }
  unsetenv("NCCL_COMM_ID");
}

struct total {
  sample::pattern data;
  std::size_t n, ranks;
  unsigned factor;

  __host__ __device__ unsigned operator()(std::size_t i) const {
    unsigned sum = 0;
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      sum += data((rank * n) + i);
    }
    return 3 * factor * sum;
  }
};

struct write_share {
  __device__ void operator()(sample::pattern data, std::size_t first,
                             cuda::std::span<unsigned> out) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < out.size()) {
      out[i] = data(first + i);
    }
  }
};

/// Two buffers on each rank: side 0 has its share, and side 1 is poisoned.
template <class Team>
class shares {
public:
  shares(const sample::context& run, Team& all, std::size_t n, unsigned number)
      : run_{run}, all_{all}, n_{n}, data_{run.pattern(number)} {
    for (const cuda::stream& stream : all.streams) {
      const cuda::device_memory_pool_ref pool = pools_.emplace_back(stream.device()).as_ref();
      const std::size_t first = inputs_.size() * n;
      auto& in = inputs_.emplace_back(stream, pool, n, cuda::no_init);
      outputs_.emplace_back(run, stream, pool, n);
      cuda::launch(stream, sample::distribute<256>(n), write_share{}, data_, first, in);
      // Loading a kernel at its first launch can wait for NCCL's, so that must not be later.
      cuda::launch(stream, sample::distribute<256>(n), sample::triple{}, in);
    }
  }

  [[nodiscard]] std::vector<unsigned*> side(unsigned which) const {
    std::vector<unsigned*> all;
    all.reserve(inputs_.size());
    for (std::size_t rank = 0; rank < inputs_.size(); ++rank) {
      all.push_back(which == 0 ? inputs_[rank].data() : outputs_[rank].data());
    }
    return all;
  }

  void triple() const {
    for (std::size_t rank = 0; rank < outputs_.size(); ++rank) {
      cuda::launch(all_.streams[rank], sample::distribute<256>(n_), sample::triple{},
                   outputs_[rank].span());
    }
  }

  /// Side 1 must be `factor` times the sum of the shares.
  void expect(std::size_t factor) const {
    for (std::size_t rank = 0; rank < outputs_.size(); ++rank) {
      bench::expect_in_place(run_, sample::format("the sum on rank {}", rank).c_str(),
                             all_.streams[rank], outputs_[rank],
                             total{data_, n_, outputs_.size(), static_cast<unsigned>(factor)});
    }
  }

private:
  sample::context run_;
  Team& all_;
  std::size_t n_;
  sample::pattern data_;
  std::deque<cuda::device_memory_pool> pools_;
  mutable std::deque<cuda::device_buffer<unsigned>> inputs_;
  std::deque<sample::output<unsigned>> outputs_;
};

} // namespace proof
