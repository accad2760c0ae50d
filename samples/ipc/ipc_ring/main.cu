// A producer uploads batches into a ring of slots, and a consumer in another process works on them
// there. Each runs ahead until the ring is full or empty, and notices if the other dies.
// A pass proves that every batch arrived once and in order, through many laps of the ring.
#include "ipc_ring.cuh"
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cuda/algorithm>

void produce(ipc::producer& ring, cuda::stream_ref stream, std::size_t count, const auto& batch) {
  for (std::size_t number = 0; number < count; ++number) {
    const cuda::std::span from = batch(number);
    cuda::copy_bytes(stream, from, ring.acquire()); // from pinned memory, so it returns at once
    ring.publish(from.size_bytes());
  }
}

// `use` queues work on a batch, in the ring's stream.
void consume(ipc::consumer& ring, const auto& use) {
  while (const std::optional batch = ring.next()) {
    use(*batch);
    ring.release();
  }
}

// The test.
void stream_to_child(const sample::context& run, const proof::plan& plan, const auto& around) {
  const cuda::stream stream{cuda::devices[run.device()]};
  const proof::batches batches{run, stream, plan};
  proof::with_child(run, plan, [&](sample::descriptor socket) {
    ipc::producer ring{std::move(socket), stream, plan.slots, plan.words * sizeof(unsigned)};
    around([&](std::size_t first, std::size_t count) {
      produce(ring, stream, count, [&](std::size_t number) { return batches(first + number); });
    });
    ring.finish();
  });
}

void in_child(const sample::context& run, sample::partner& parent) {
  sample::descriptor socket;
  const auto plan = parent.receive<proof::plan>(socket.put());
  const cuda::stream stream{cuda::devices[run.device()]};
  if (plan.child == proof::role::dying_producer) {
    const ipc::producer ring{std::move(socket), stream, plan.slots, sizeof(unsigned)};
    proof::die(parent);
  }
  ipc::consumer ring{std::move(socket), stream};
  if (plan.child == proof::role::dying_consumer) {
    proof::die(parent);
  }
  run.step("1. Consumer: fold each batch into a digest");
  proof::digest digest{run, stream, plan};
  consume(ring, [&](ipc::bytes batch) { digest.add(batch); });
  digest.expect();
}

void ipc_ring(const sample::context& run) {
  proof::plan plan{
      .words = run.elements<unsigned>({.device = 4, .host = 2, .default_bytes = 1'000'012})};
  const auto all_at_once = [&](const auto& send) { send(0, plan.batches); };

  run.step("1. Stream {} batches through {} slots", plan.batches, plan.slots);
  stream_to_child(run, plan, all_at_once);

  run.step("2. The consumer dies");
  plan.child = proof::role::dying_consumer;
  const cuda::stream stream{cuda::devices[run.device()]};
  proof::with_child(run, plan, [&](sample::descriptor socket) {
    ipc::producer ring{std::move(socket), stream, plan.slots, sizeof(unsigned)};
    ring.finish();
  });

  run.step("3. The producer dies");
  plan.child = proof::role::dying_producer;
  proof::with_child(run, plan, [&](sample::descriptor socket) {
    ipc::consumer ring{std::move(socket), stream};
    consume(ring, [](ipc::bytes) {});
  });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, ipc_ring, in_child);
}
