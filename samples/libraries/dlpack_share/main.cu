// DLPack describes a tensor by its address, shape and strides, and says who frees it. With that,
// two libraries in one process share GPU memory with no copy. Here both of them are C++.
// A pass proves strided views, the order between two streams, and who frees what.
#include "dlpack_share.cuh"

#include <bench/numbers.cuh>
#include <sample/sample.cuh>

// The test.
void dlpack_share(const sample::context& run) {
  const cuda::device_ref gpu = cuda::devices[run.device()];
  const auto rows =
      static_cast<std::int64_t>(std::sqrt(run.elements<float>({.device = 2, .host = 1})));
  const std::int64_t columns = rows + 2;
  const std::size_t count = rows * columns;
  const bench::whole_numbers numbers{run.pattern(0), 1'000'000};
  const auto producer = std::make_shared<home>(gpu);
  const auto consumer = std::make_shared<home>(gpu);

  run.step("1. Give a buffer away, while its kernel is still queued");
  auto buffer = cuda::make_buffer<float>(producer->stream, producer->pool.as_ref(),
                                         count + sample::guard, cuda::no_init);
  const float* const address = buffer.data();
  cuda::launch(producer->stream, sample::distribute<256>(buffer.size()), bench::tabulate{},
               buffer.data(), count, numbers);
  tensor_ptr tensor = give(producer, std::move(buffer), rows, columns);
  hand_over(*producer, consumer->stream.get());
  run.expect(view_of(*tensor, gpu).data == address, "the tensor is the buffer itself");

  run.step("2. Take it as a view: transposed, and without its first column");
  DLManagedTensorVersioned turned = *tensor;
  std::array shape{columns - 1, rows};
  std::array strides{std::int64_t{1}, columns};
  turned.dl_tensor.shape = shape.data();
  turned.dl_tensor.strides = strides.data();
  turned.dl_tensor.byte_offset = sizeof(float);
  tensor_ptr result = doubled(consumer, turned);
  run.expect_data("the doubled view",
                  sample::read_back(consumer->stream,
                                    cuda::std::span{view_of(*result, gpu).data, count - rows}),
                  count - rows, [&](std::size_t i) {
                    return 2 * numbers((i % rows * columns) + 1 + (i / rows));
                  });

  run.step("3. Refuse a tensor of another kind");
  turned.dl_tensor.dtype.bits = 64;
  bool refused = false;
  try {
    doubled(consumer, turned);
  } catch (const std::invalid_argument&) {
    refused = true;
  }
  run.expect(refused, "doubles are refused");

  run.step("4. Call the deleter");
  const auto in_use = [&] {
    return producer->pool.attribute(cuda::memory_pool_attributes::used_mem_current);
  };
  run.expect(in_use() >= count * sizeof(float), "the memory lasts until then");
  for (tensor_ptr* one : {&tensor, &result}) {
    one->reset();
    check(cudaGetLastError()); // a deleter has no other way to report one
  }
  producer->stream.sync();
  run.expect_equal("the memory in use afterwards", in_use(), 0U);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, dlpack_share);
}
