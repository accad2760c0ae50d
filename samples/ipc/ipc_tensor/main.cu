// Hands a pitched, typed slice of device memory to another process. An IPC handle names a whole
// allocation, so a descriptor adds the offset, shape, pitch, element type and the GPU's UUID.
// A pass proves that the importer read the slice and changed it, and changed nothing round it.
#include "ipc_tensor.cuh"
#include "tensor_socket.hpp"

#include <sample/sample.cuh>

#include <cuda/cmath>
#include <cuda/launch>

// The slice has rows of 2304 bytes, at row 2 and column 16 of an image whose pitch is 2560.
constexpr std::size_t columns = 576;
constexpr std::size_t stride = 640;
constexpr std::size_t start = (2 * stride) + 16;

struct paint {
  __device__ void operator()(sample::pattern data, ipc::view<unsigned> slice) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < slice.size()) {
      slice(i / slice.extent(1), i % slice.extent(1)) = data(i);
    }
  }
};

struct invert {
  __device__ void operator()(ipc::view<unsigned> slice) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < slice.size()) {
      slice(i / slice.extent(1), i % slice.extent(1)) ^= ~0U;
    }
  }
};

// Returns once the importer has closed its mapping.
void lend(const sample::context& run, const ipc::encoded& tensor) {
  if (const auto path = run.flag("--export")) {
    const ipc::listener socket{*path};
    run.harness.remove_at_exit(*path);
    run.note("waiting for an importer at {}", *path);
    socket.lend(tensor);
  } else {
    sample::partner child{run};
    child.send(tensor);
    child.join();
  }
}

void exporter(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t rows =
      cuda::ceil_div(run.elements<unsigned>({.device = 2, .host = 3}), columns);
  const ipc::layout shape{ipc::element_type::u32, rows, columns, stride * sizeof(unsigned)};
  const sample::pattern data = run.pattern(0);
  const cuda::stream stream{device};

  run.step("1. Exporter: paint a slice of a poisoned image");
  sample::owner<unsigned*, cudaFree> memory; // whole 2 MiB blocks, so that no neighbour is shared
  const std::size_t count = (rows + 3) * stride;
  sample::check(cudaMalloc(memory.put(), cuda::round_up(count * sizeof(unsigned), 2U << 20U)));
  const cuda::std::span image{memory.get(), count};
  cuda::fill_bytes(stream, image, sample::poison);
  cuda::launch(stream, sample::distribute<256>(rows * columns), paint{}, data,
               ipc::make_view(&image[start], shape));
  stream.sync(); // a descriptor orders nothing

  run.step("2. Exporter: describe the slice, and lend it");
  lend(run, ipc::encode(ipc::export_tensor(&image[start], shape)));

  run.step("5. Exporter: look at the whole image");
  run.expect_data("the inverted slice, and the poison round it", sample::read_back(stream, image),
                  count, [&](std::size_t i) {
                    const std::size_t row = (i - start) / stride;
                    const std::size_t column = (i - start) % stride;
                    const bool inside = i >= start && row < rows && column < columns;
                    return inside ? ~data((row * columns) + column) : sample::poison_word;
                  });
}

void importer(const sample::context& run, const ipc::descriptor& described) {
  run.step("3. Importer: map the tensor, and read it");
  const ipc::imported_tensor tensor{described};
  const ipc::view<unsigned> slice = tensor.as<unsigned>();
  const sample::current_device scope{tensor.device()};
  const cuda::stream stream{tensor.device()};
  const sample::wait_on_throw waiting{stream};
  std::vector<unsigned> packed(slice.size());
  const std::size_t row = slice.extent(1) * sizeof(unsigned);
  sample::check(cudaMemcpy2D(packed.data(), row, slice.data_handle(), described.layout.pitch, row,
                             slice.extent(0), cudaMemcpyDefault));
  run.expect_data("the slice", packed, packed.size(), run.pattern(0));

  run.step("4. Importer: invert it in place");
  cuda::launch(stream, sample::distribute<256>(slice.size()), invert{}, slice);
  stream.sync(); // the kernel must end before the mapping is closed
}

void parent(const sample::context& run) try {
  if (const auto path = run.flag("--import")) {
    ipc::borrow(*path, [&](const ipc::descriptor& described) { importer(run, described); });
  } else {
    exporter(run);
  }
} catch (const ipc::error& problem) {
  throw sample::failure{"tensor_refused", problem.what()};
}

void child(const sample::context& run, sample::partner& from) {
  importer(run, ipc::decode(from.receive<ipc::encoded>()));
}

int main(int argc, char** argv) {
  return sample::main(
      argc, argv, parent, child,
      {{"--export", "PATH", "Only export, and wait at a new socket for an importer"},
       {"--import", "PATH", "Only import, from that socket", "--export"}});
}
