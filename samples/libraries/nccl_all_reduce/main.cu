// An all-reduce leaves on every GPU the sum of what each had. NCCL queues it in your streams, and
// picks the route. A rank that fails would hang the others, so every wait here has a deadline.
// A pass proves the exact sum on every rank, and that NCCL kept to the order of the streams.
#include "proof.cuh"

#include <bench/shared_library.hpp>
#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/stream>
#include <nccl.h>

#include <chrono>
#include <thread>

void check(ncclResult_t status) {
  if (status != ncclSuccess && status != ncclInProgress) {
    throw std::runtime_error{std::string{ncclGetErrorString(status)} + ": " +
                             ncclGetLastError(nullptr)};
  }
}

// One thread drives every GPU. Each is a rank, with a stream and a communicator.
struct team {
  std::vector<cuda::stream> streams;
  // Destroying one would wait for its peers. Aborting does not, and frees it just as well.
  std::vector<std::unique_ptr<ncclComm, ncclResult_t (*)(ncclComm_t)>> ranks;
  std::chrono::seconds patience{45};

  explicit team(const std::vector<cuda::device_ref>& gpus) {
    ncclUniqueId id{};
    check(ncclGetUniqueId(&id));
    std::vector<ncclComm_t> made(gpus.size());
    std::vector<ncclConfig_t> settings(gpus.size(), ncclConfig_t NCCL_CONFIG_INITIALIZER);
    check(ncclGroupStart()); // or the first rank's call would wait for the others
    for (std::size_t rank = 0; rank < gpus.size(); ++rank) {
      streams.emplace_back(gpus[rank]);
      if (const cudaError_t status = cudaSetDevice(gpus[rank].get()); status != cudaSuccess) {
        throw cuda::cuda_error{status, cudaGetErrorName(status)};
      }
      settings[rank].blocking = 0;
      check(ncclCommInitRankConfig(&made[rank], static_cast<int>(gpus.size()), id,
                                   static_cast<int>(rank), &settings[rank]));
    }
    const ncclResult_t ended = ncclGroupEnd();
    for (ncclComm_t one : made) {
      ranks.emplace_back(one, ncclCommAbort);
    }
    check(ended);
    until([](std::size_t) { return true; });
  }

  void sum(const std::vector<unsigned*>& in, const std::vector<unsigned*>& out,
           std::size_t count) const {
    check(ncclGroupStart());
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
      check(ncclAllReduce(in[rank], out[rank], count, ncclUint32, ncclSum, ranks[rank].get(),
                          streams[rank].get()));
    }
    check(ncclGroupEnd());
    until([](std::size_t) { return true; }); // only then is it in the streams
  }

  // Use this in place of sync(), which could wait for ever.
  void wait() const {
    until([&](std::size_t rank) { return streams[rank].is_done(); });
  }

  // Waits until no rank has a call in progress, and done(rank) holds for each.
  void until(const std::function<bool(std::size_t)>& done) const {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (std::size_t rank = 0; rank < ranks.size(); std::this_thread::yield()) {
      ncclResult_t state = ncclSuccess;
      for (const auto& any : ranks) { // one rank's failure is what keeps another waiting
        ncclResult_t its = ncclSuccess;
        check(ncclCommGetAsyncError(any.get(), &its));
        check(its);
        state = its == ncclSuccess ? state : its;
      }
      if (state == ncclSuccess && done(rank)) {
        ++rank;
      } else if (std::chrono::steady_clock::now() > deadline) {
        throw std::runtime_error{"rank " + std::to_string(rank) + " did not finish in time"};
      }
    }
  }
};

// The test.
void nccl_all_reduce(const sample::context& run) {
  proof::keep_to_this_host();
  int number = 0;
  const auto version = [&] {
    check(ncclGetVersion(&number));
    return std::to_string(number);
  };
  bench::with_library(run, "NCCL", version, [&] {
    run.require(number >= 21900, "NCCL 2.19 or newer", std::to_string(number));
    const std::vector<cuda::device_ref> gpus = bench::usable_gpus(run);
    const std::size_t n = run.elements<unsigned>({.device = 2, .host = 1});

    run.step("1. Make a communicator of {} rank{}", gpus.size(), gpus.size() == 1 ? "" : "s");
    team all{gpus};

    run.step("2. On each rank a kernel writes, NCCL sums, and a kernel triples the sum");
    const proof::shares shares{run, all, n, 0};
    all.sum(shares.side(0), shares.side(1), n);
    for (std::size_t rank = 0; rank < gpus.size(); ++rank) {
      cuda::launch(all.streams[rank], sample::distribute<256>(n), sample::triple{},
                   cuda::std::span{shares.side(1)[rank], n});
    }
    all.wait();
    shares.expect(3);
    proof::then(run, all);
  });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, nccl_all_reduce);
}
