// What ipc_tensor.cuh must refuse, on a real driver. The child exports, and the parent imports.
#include <ipc/ipc_tensor/ipc_tensor.cuh>

#include <runner/identity.hpp>
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/memory_pool>

#include <future>

namespace {

constexpr std::size_t bytes = 2U << 20U;
constexpr ipc::layout shape{ipc::element_type::f32, 100, 576, 2560};

template <class Call>
void expect_refusal(const sample::context& run, const std::string& cause, const Call& call) {
  std::string said = "nothing";
  try {
    call();
  } catch (const ipc::error& problem) {
    said = problem.what();
  }
  run.expect(said.find(cause) != std::string::npos, R"("{}" says "{}")", said, cause);
}

void refuse_import(const sample::context& run, const std::string& cause,
                   const ipc::descriptor& tensor) {
  expect_refusal(run, cause, [&] { const ipc::imported_tensor imported{tensor}; });
}

void exporter(const sample::context& run, sample::partner& parent) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const auto refuse = [&](const std::string& cause, void* memory) {
    expect_refusal(run, cause, [&] { ipc::export_tensor(memory, shape); });
  };
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto pooled = cuda::make_buffer<char>(stream, pool.as_ref(), bytes, cuda::no_init);
  stream.sync();
  std::vector<char> heap(bytes);
  sample::owner<char*, cudaFreeHost> pinned;
  sample::owner<char*, cudaFree> managed;
  sample::owner<char*, cudaFree> plain;
  sample::check(cudaMallocHost(pinned.put(), bytes));
  sample::check(cudaMallocManaged(managed.put(), bytes));
  sample::check(cudaMalloc(plain.put(), bytes));

  refuse("pool", pooled.data());
  refuse("host memory", heap.data());
  refuse("host memory", pinned.get());
  refuse("managed memory", managed.get());
  refuse("exceeds its allocation", plain.get() + bytes - 4096);

  const ipc::descriptor tensor = ipc::export_tensor(plain.get() + 4096, shape);
  run.expect_equal("the offset", tensor.offset, 4096U);
  refuse_import(run, "its own tensor", tensor);
  parent.send(tensor);
  parent.receive<bool>();
}

void importer(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute(cuda::device_attributes::ipc_event_support), "CUDA IPC");
  sample::partner child{run};
  const auto tensor = child.receive<ipc::descriptor>();
  {
    const ipc::imported_tensor imported{tensor};
    run.expect_equal("the stride", imported.as<const float>().stride(0), 640U);
    expect_refusal(run, "element type", [&] { static_cast<void>(imported.as<unsigned>()); });
  }
  const auto context_afterwards = [&] {
    {
      const ipc::imported_tensor imported{tensor};
    }
    CUcontext context = nullptr;
    sample::check(SAMPLE_DRIVER(cuCtxGetCurrent)(&context));
    return context;
  };
  run.expect(std::async(std::launch::async, context_afterwards).get() == nullptr,
             "an import leaves a thread that had no context without one");
  ipc::descriptor tall = tensor;
  tall.layout.rows = 1000;
  refuse_import(run, "exceeds its allocation of 2097152 bytes", tall);
  ipc::descriptor elsewhere = tensor;
  elsewhere.device_uuid[3] ^= 1;
  refuse_import(run, "cannot see", elsewhere);

  child.send(true);
  child.join();
  refuse_import(run, "the exporter has gone", tensor);
}

} // namespace

int main(int argc, char** argv) {
  sample::this_program.runner = [](int count, char** words) {
    return runner::run_on_gpu(count, words, {"tensor_gpu", "Tests what ipc_tensor refuses"});
  };
  return sample::main(argc, argv, importer, exporter);
}
