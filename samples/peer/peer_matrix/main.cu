// Peer access is one-way, and a pool is private to its GPU until another is let in.
// A pass proves that each link that the driver advertises really carries a kernel's writes.
#include <bench/peers.cuh>
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <algorithm>
#include <string>

void print_row(const sample::context& run, cuda::device_ref from) {
  std::string row;
  bool agrees = true;
  for (const cuda::device_ref to : cuda::devices) {
    if (to == from) {
      row += " self";
      continue;
    }
    const bool there = from.has_peer_access_to(to);
    row += there ? "  yes" : "   no";
    // peers() lists only the GPUs with access in both directions.
    const bool listed = std::ranges::count(from.peers(), to) == 1;
    agrees = agrees && listed == (there && to.has_peer_access_to(from));
  }
  run.note("from GPU {}:{}", from.get(), row);
  run.expect(agrees, "its list of peers agrees");
}

// A kernel on `writer` fills memory of the GPU of `at_owner`, which may be the same one.
void write_across(const sample::context& run, cuda::device_ref writer, cuda::stream_ref at_owner,
                  cuda::std::span<unsigned> memory) {
  const cuda::stream at_writer{writer};
  const sample::wait_on_throw waiting{at_writer};
  const auto target = bench::on_its_gpu(run, "the buffer", at_owner, memory);
  at_owner.sync();
  const sample::pattern data = run.pattern(static_cast<std::uint64_t>(at_writer.id()));
  cuda::launch(at_writer, sample::distribute<256>(memory.size()), sample::write_pattern{}, data,
               target.span());
  at_writer.sync(); // revoking does not wait for kernels that still use the access
  target.expect("what the owner finds", data);
}

void write_plain(const sample::context& run, cuda::device_ref writer, cuda::device_ref owner,
                 std::size_t count) {
  const cuda::stream stream{owner};
  auto memory =
      cuda::make_buffer<unsigned>(stream, bench::plain_memory{owner}, count, cuda::no_init);
  const sample::current_device scope{writer};
  sample::check(cudaDeviceEnablePeerAccess(owner.get(), 0));
  const sample::finally revoke{[&] { cudaDeviceDisablePeerAccess(owner.get()); }};
  write_across(run, writer, stream, memory);
}

void write_pool(const sample::context& run, cuda::device_ref writer, cuda::device_ref owner,
                std::size_t count) {
  // A pool of our own: before CCCL 3.4, device_default_memory_pool gives every GPU the same one.
  cuda::device_memory_pool pool{owner};
  const cuda::stream stream{owner};
  if (writer != owner) {
    run.expect(!pool.is_accessible_from(writer), "a new pool is private");
    pool.enable_access_from(writer);
    run.expect(pool.is_accessible_from(writer), "access is granted");
  }
  auto memory = cuda::make_buffer<unsigned>(stream, pool.as_ref(), count, cuda::no_init);
  write_across(run, writer, stream, memory);
  if (writer != owner) {
    pool.disable_access_from(writer);
    run.expect(!pool.is_accessible_from(writer), "access is revoked");
  }
}

void peer_matrix(const sample::context& run) {
  const std::size_t count = run.elements<unsigned>({.device = 1, .host = 1}) + sample::guard;

  run.step("1. Ask which GPU can access which");
  for (const cuda::device_ref from : cuda::devices) {
    print_row(run, from);
  }

  for (const cuda::device_ref device : bench::usable_gpus(run)) {
    run.step("2. GPU {} writes its own pool", device.get());
    write_pool(run, device, device, count);
  }

  const auto pairs = bench::gpu_pairs(run, true);
  bench::each_pair(run, pairs, bench::memory::plain, [&](auto writer, auto owner) {
    run.step("3. GPU {} writes plain memory of GPU {}", writer.get(), owner.get());
    write_plain(run, writer, owner, count);
  });
  bench::each_pair(run, pairs, bench::memory::pool, [&](auto writer, auto owner) {
    run.step("4. GPU {} writes a pool of GPU {}", writer.get(), owner.get());
    write_pool(run, writer, owner, count);
  });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, peer_matrix);
}
