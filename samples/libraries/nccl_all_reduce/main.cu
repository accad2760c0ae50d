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
#include <utility>

bool is_fine(ncclResult_t status) {
  return status == ncclSuccess || status == ncclInProgress;
}

void check(ncclResult_t status) {
  if (!is_fine(status)) {
    throw std::runtime_error{std::string{ncclGetErrorString(status)} + ": " +
                             ncclGetLastError(nullptr)};
  }
}

struct too_late : std::runtime_error {
  using runtime_error::runtime_error;
};

// One thread drives every GPU. Each is a rank, with a stream and a communicator. After an error
// the team is aborted, and cannot be used again.
struct team {
  std::vector<cuda::stream> streams;
  // Destroying one would wait for its peers. Aborting does not, and frees it just as well.
  std::vector<std::unique_ptr<ncclComm, ncclResult_t (*)(ncclComm_t)>> ranks;
  std::chrono::seconds patience{45};

  // It leaves the first GPU as the current device.
  explicit team(const std::vector<cuda::device_ref>& gpus) {
    for (const cuda::device_ref gpu : gpus) {
      streams.emplace_back(gpu);
    }
    ncclUniqueId id{};
    check(ncclGetUniqueId(&id));
    std::vector<ncclComm_t> made(gpus.size());
    std::vector<ncclConfig_t> settings(gpus.size(), ncclConfig_t NCCL_CONFIG_INITIALIZER);
    const ncclResult_t status = for_all_ranks([&](int rank) {
      settings[rank].blocking = 0;
      return cudaSetDevice(gpus[rank].get()) != cudaSuccess
                 ? ncclUnhandledCudaError
                 : ncclCommInitRankConfig(&made[rank], static_cast<int>(gpus.size()), id, rank,
                                          &settings[rank]);
    });
    cudaSetDevice(gpus[0].get());
    for (ncclComm_t one : made) {
      ranks.emplace_back(one, ncclCommAbort);
    }
    finish(status, false);
  }

  // Before NCCL 2.23, the ranks write straight into each other's buffers, which a pool forbids.
  void sum(const std::vector<unsigned*>& in, const std::vector<unsigned*>& out, std::size_t count) {
    const auto queue = [&](int rank) {
      return ncclAllReduce(in[rank], out[rank], count, ncclUint32, ncclSum, ranks.at(rank).get(),
                           streams[rank].get());
    };
    finish(for_all_ranks(queue), false); // only then is it in the streams
  }

  // Use this in place of sync(), which could wait for ever.
  void wait() { finish(ncclSuccess, true); }

private:
  // Outside a group, the first rank's call would wait for the others. A group must always be ended.
  ncclResult_t for_all_ranks(const std::function<ncclResult_t(int)>& call) const {
    ncclResult_t status = ncclGroupStart();
    for (int rank = 0; std::cmp_less(rank, streams.size()) && is_fine(status); ++rank) {
      status = call(rank);
    }
    const ncclResult_t ended = ncclGroupEnd();
    return is_fine(status) ? ended : status;
  }

  // It asks every rank each time, since one rank's failure is what keeps the others waiting.
  void finish(ncclResult_t status, bool also_streams) try {
    check(status);
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (std::string busy = "all"; !busy.empty(); std::this_thread::yield()) {
      busy.clear();
      for (std::size_t rank = 0; rank < streams.size(); ++rank) {
        check(ncclCommGetAsyncError(ranks.at(rank).get(), &status));
        check(status);
        if (status == ncclInProgress || (also_streams && !streams[rank].is_done())) {
          busy += ' ' + std::to_string(streams[rank].device().get());
        }
      }
      if (!busy.empty() && std::chrono::steady_clock::now() > deadline) {
        throw too_late{"NCCL had not finished in time on these GPUs:" + busy};
      }
    }
  } catch (...) {
    ranks.clear(); // which ends its kernels, before any buffer of theirs is freed
    throw;
  }
};

// The test.
void nccl_all_reduce(const sample::context& run) try {
  proof::keep_to_this_host();
  int number = 0;
  const auto version = [&] {
    check(ncclGetVersion(&number));
    return std::to_string(number);
  };
  bench::with_library(run, "NCCL", version, [&] {
    run.require(number >= 22300, "NCCL 2.23 or newer", std::to_string(number));
    const std::vector<cuda::device_ref> gpus = bench::usable_gpus(run);
    const std::size_t n = run.elements<unsigned>({.device = 2, .host = 1});

    run.step("1. Make a communicator of {} rank{}", gpus.size(), gpus.size() == 1 ? "" : "s");
    team all{gpus};

    run.step("2. On each rank a kernel writes, NCCL sums, and a kernel triples the sum");
    const proof::shares shares{run, all, n, 0};
    all.sum(shares.side(0), shares.side(1), n);
    shares.triple();
    all.wait();
    shares.expect(3);
    proof::then(run, all);
  });
} catch (const too_late& late) {
  throw sample::failure{"timeout:collective", late.what()};
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, nccl_all_reduce);
}
