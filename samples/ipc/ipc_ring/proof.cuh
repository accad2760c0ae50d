// The batches, a digest that shows if one was lost, repeated or out of order, and the child.
#pragma once

#include "ipc_ring.cuh"

#include <bench/plain_memory.cuh>
#include <sample/sample.cuh>

namespace proof {

enum class role : std::uint8_t { consumer, dying_consumer, dying_producer };

struct plan {
  std::size_t words; // in a batch
  std::size_t batches = 100;
  std::size_t slots = 3;
  unsigned work = 1; // how often the consumer folds each word in; odd, so that no bit is lost
  role child = role::consumer;
};

/// Each batch starts 64 words further along one pinned array.
class batches {
public:
  batches(const sample::context& run, cuda::stream_ref stream, const plan& of)
      : words_{of.words}, all_{stream, bench::plain_pinned_memory{stream.device()},
                               of.words + (64 * of.batches), cuda::no_init} {
    run.pattern(0).write_to(all_.data(), all_.size());
  }

  cuda::std::span<const unsigned> operator()(std::size_t number) const {
    return {all_.data() + (64 * number), words_};
  }

private:
  std::size_t words_;
  cuda::host_buffer<unsigned> all_;
};

struct fold {
  unsigned factor, times;

  __device__ void operator()(const unsigned* batch, cuda::std::span<unsigned> digest) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < digest.size()) {
      const unsigned word = batch[i];
      unsigned value = digest[i];
      for (unsigned done = 0; done < times; ++done) {
        value = (factor * value) + word;
      }
      digest[i] = value;
    }
  }
};

class digest {
public:
  digest(const sample::context& run, cuda::stream_ref stream, const plan& of)
      : run_{run}, stream_{stream}, plan_{of} {}

  void add(ipc::bytes batch) {
    whole_ += batch.size() == plan_.words * sizeof(unsigned) ? 1 : 0;
    cuda::launch(stream_, sample::distribute<256>(plan_.words), fold{factor, plan_.work},
                 reinterpret_cast<const unsigned*>(batch.data()), out_.span());
  }

  void expect() const {
    run_.expect_equal("the number of batches", whole_, plan_.batches);
    unsigned of_digest = 1;
    unsigned of_word = 0;
    for (unsigned done = 0; done < plan_.work; ++done) {
      of_digest *= factor;
      of_word = (factor * of_word) + 1;
    }
    const std::vector<unsigned> all = run_.pattern(0).take(plan_.words + (64 * plan_.batches));
    std::vector<unsigned> wanted(plan_.words, out_.fill * 0x01010101U);
    for (std::size_t number = 0; number < plan_.batches; ++number) {
      std::ranges::transform(
          wanted, std::span{all}.subspan(64 * number), wanted.begin(),
          [=](unsigned value, unsigned word) { return (of_digest * value) + (of_word * word); });
    }
    out_.expect("the digest of all the batches", [&](std::size_t i) { return wanted[i]; });
  }

private:
  static constexpr unsigned factor = 29;
  sample::context run_;
  cuda::stream_ref stream_;
  plan plan_;
  cuda::device_memory_pool pool_{stream_.device()};
  sample::output<unsigned> out_{run_, stream_, pool_.as_ref(), plan_.words};
  std::size_t whole_ = 0;
};

struct last_words {};

/// No destructor runs, as after a crash.
[[noreturn]] inline void die(sample::partner& parent) {
  parent.send(last_words{});
  _exit(0);
}

/// Calls work(socket). If the child fails, its own verdict says more than the ring can.
void with_child(const sample::context& run, const plan& of, const auto& work) {
  std::array<int, 2> ends{};
  sample::check_os(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0,
                   "socketpair");
  sample::partner child{run};
  child.send(of, sample::descriptor{ends[1]});
  bool told = false;
  try {
    work(sample::descriptor{ends[0]});
  } catch (const ipc::peer_gone&) {
    told = true;
  }
  if (of.child == role::consumer) {
    child.join();
    run.expect(!told, "the stream was finished");
    return;
  }
  child.receive<last_words>();
  try {
    child.join();
  } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): it was meant to die
  }
  run.expect(told, "the survivor is told, and does not hang");
}

} // namespace proof
