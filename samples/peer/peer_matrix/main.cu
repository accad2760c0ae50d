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

// A kernel on `writer` fills a buffer on `owner`, which may be the same GPU.
void write_across(const sample::context& run, cuda::device_ref writer, cuda::device_ref owner,
                  std::size_t n, sample::pattern data) {
  // A pool of our own: before CCCL 3.4, device_default_memory_pool gives every GPU the same one.
  cuda::device_memory_pool pool{owner};
  const cuda::stream at_owner{owner};
  const cuda::stream at_writer{writer};
  const bool remote = writer != owner;

  if (remote) {
    run.expect(!pool.is_accessible_from(writer), "a new pool is private");
    pool.enable_access_from(writer);
    run.expect(pool.is_accessible_from(writer), "access is granted");
  }

  auto memory =
      cuda::make_buffer<unsigned>(at_owner, pool.as_ref(), n + sample::guard, cuda::no_init);
  const sample::wait_on_throw waiting{at_writer};
  bench::expect_on_gpu(run, "the buffer", memory.data(), owner.get());
  const sample::guarded target{run, at_owner, memory};

  at_owner.sync();

  cuda::launch(at_writer, sample::distribute<256>(n), sample::write_pattern{}, data, target.span());
  at_writer.sync(); // revoking does not wait for kernels that still use the access

  if (remote) {
    pool.disable_access_from(writer);
    run.expect(!pool.is_accessible_from(writer), "access is revoked");
  }
  target.expect("what the owner finds", data);
}

void peer_matrix(const sample::context& run) {
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});

  run.step("1. Ask which GPU can access which");
  for (const cuda::device_ref from : cuda::devices) {
    print_row(run, from);
  }

  unsigned number = 0;
  for (const cuda::device_ref device : cuda::devices) {
    run.step("2. GPU {} writes its own pool", device.get());
    write_across(run, device, device, n, run.pattern(number++));
  }

  run.harness.suspect_peer_link = true;
  for (const auto& [writer, owner] : bench::gpu_pairs(run)) {
    if (writer.has_peer_access_to(owner)) {
      run.step("3. GPU {} writes a pool of GPU {}", writer.get(), owner.get());
      write_across(run, writer, owner, n, run.pattern(number++));
    }
  }
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, peer_matrix);
}
