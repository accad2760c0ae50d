// Runs a program on the GPU. Streams wait for each other only where two steps share a buffer.
#pragma once

#include "program.hpp"

#include <bench/handles.cuh>

#include <deque>

namespace programs {

using bench::check;

struct blending {
  std::uint8_t* to;
  const std::uint8_t* from;
  std::size_t count;
  std::uint8_t value;

  __host__ __device__ void at(std::size_t i) const { to[i] = blend(to[i], from[i], value); }
};

static __global__ void blend_bytes(blending work) {
  if (const std::size_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < work.count) {
    work.at(i);
  }
}

class machine {
public:
  /// A kind of memory that this GPU lacks is stood in for by the plainest of its side.
  explicit machine(const sample::context& run) : pool_{bench::make_pool(run)} {
    check(cudaMallocHost(pinned_.put(), 2 * buffer_bytes));
    auto* host = static_cast<std::uint8_t*>(pinned_.get());
    auto* device = static_cast<std::uint8_t*>(device_.get());
    check(cudaMallocFromPoolAsync(pooled_.put(), buffer_bytes, pool_.get(), stream(0)));
    check(cudaStreamSynchronize(stream(0)));
    start_ = {host,          host + buffer_bytes,   device,
              pooled_.get(), device + buffer_bytes, device + (2 * buffer_bytes)};
    if (bench::has(run, CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED) &&
        bench::has(run, CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM)) {
      check(cudaHostRegister(pages_->data(), buffer_bytes, cudaHostRegisterMapped));
      start_[1] = *registered_.put() = pages_->data();
    }
    if (bench::has(run, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS)) {
      check(cudaMallocManaged(managed_.put(), buffer_bytes));
      start_[4] = managed_.get();
    }
    if (bench::has(run, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED)) {
      start_[5] = mapped_.emplace(run).get();
    }
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
    for (bench::array_owner& array : arrays_) {
      check(cudaMallocArray(array.put(), &format, widest_array, most_rows));
    }
  }

  machine(const machine&) = delete;
  ~machine() { cudaDeviceSynchronize(); } // after an error, work may still be using the members

  std::size_t updates = 0; // that the driver accepted

  memory run(const program& steps, memory all) {
    for (std::size_t buffer = 0; buffer < buffers; ++buffer) {
      check(cudaMemcpy(start_.at(buffer), all.at(buffer).data(), buffer_bytes, cudaMemcpyDefault));
    }
    check(cudaDeviceSynchronize());
    for_each_stretch(steps, [this](const program& stretch) { run_stretch(stretch); });
    check(cudaStreamSynchronize(stream(0))); // the others have joined it
    for (std::size_t buffer = 0; buffer < buffers; ++buffer) {
      check(cudaMemcpy(all.at(buffer).data(), start_.at(buffer), buffer_bytes, cudaMemcpyDefault));
    }
    execs_.clear();
    host_work_.clear();
    return all;
  }

private:
  struct alignas(65536) pages : std::array<std::uint8_t, buffer_bytes> {};

  [[nodiscard]] cudaStream_t stream(std::size_t number) const { return streams_.at(number).get(); }
  [[nodiscard]] std::uint8_t* at(const place& side) const {
    return static_cast<std::uint8_t*>(start_.at(side.buffer)) + side.offset;
  }

  void run_stretch(const program& steps) {
    if (steps[0].how == manner::direct) {
      fork_and_join(steps);
      return;
    }
    const bool by_update = steps[0].how == manner::updated;
    if (by_update) {
      launch(bench::capture(stream(0), [&] { fork_and_join(earlier(steps)); }), false);
    }
    launch(bench::capture(stream(0), [&] { fork_and_join(steps); }), by_update);
  }

  // An update must leave alone the launch that is still pending.
  void launch(const bench::graph_owner& graph, bool by_update) {
    if (by_update && bench::update(execs_.back().get(), graph.get())) {
      ++updates;
    } else {
      execs_.push_back(bench::instantiate(graph.get()));
    }
    check(cudaGraphLaunch(execs_.back().get(), stream(0)));
  }

  void fork_and_join(const program& steps) {
    for (std::size_t other = 1; other < streams; ++other) {
      bench::order(stream(0), stream(other));
    }
    std::array<std::optional<std::size_t>, buffers> last_used_in{};
    for (const step& one : steps) {
      for (const std::size_t buffer : {one.to.buffer, one.from.buffer}) {
        const std::size_t last =
            std::exchange(last_used_in.at(buffer), one.stream).value_or(one.stream);
        if (last != one.stream) {
          bench::order(stream(last), stream(one.stream));
        }
      }
      queue(one, stream(one.stream));
    }
    for (std::size_t other = 1; other < streams; ++other) {
      bench::order(stream(other), stream(0));
    }
  }

  void queue(const step& one, cudaStream_t in) {
    constexpr auto any = cudaMemcpyDefault;
    std::uint8_t* to = at(one.to);
    std::uint8_t* from = at(one.from);
    switch (one.what) {
    case op::copy:
      check(cudaMemcpyAsync(to, from, one.width, any, in));
      break;
    case op::copy_2d:
      check(
          cudaMemcpy2DAsync(to, one.to.pitch, from, one.from.pitch, one.width, one.rows, any, in));
      break;
    case op::copy_3d: { // a slice for each row
      cudaMemcpy3DParms copy{};
      copy.dstPtr = {to, one.to.pitch, one.width, 1};
      copy.srcPtr = {from, one.from.pitch, one.width, 1};
      copy.extent = {one.width, 1, one.rows};
      copy.kind = any;
      check(cudaMemcpy3DAsync(&copy, in));
      break;
    }
    case op::through_array: {
      cudaArray_t array = arrays_.at(one.stream).get();
      check(cudaMemcpy2DToArrayAsync(array, 0, 0, from, one.from.pitch, one.width, one.rows, any,
                                     in));
      check(
          cudaMemcpy2DFromArrayAsync(to, one.to.pitch, array, 0, 0, one.width, one.rows, any, in));
      break;
    }
    case op::through_pool: {
      void* scratch = nullptr;
      check(cudaMallocFromPoolAsync(&scratch, one.width, pool_.get(), in));
      check(cudaMemcpyAsync(scratch, from, one.width, any, in));
      check(cudaMemcpyAsync(to, scratch, one.width, any, in));
      check(cudaFreeAsync(scratch, in));
      break;
    }
    case op::fill:
      check(cudaMemsetAsync(to, one.value, one.width, in));
      break;
    case op::fill_2d:
      check(cudaMemset2DAsync(to, one.to.pitch, one.value, one.width, one.rows, in));
      break;
    case op::kernel:
      blend_bytes<<<static_cast<unsigned>((one.width + 255) / 256), 256, 0, in>>>(
          {to, from, one.width, one.value});
      check(cudaGetLastError());
      break;
    case op::host_function:
      host_work_.push_back({to, from, one.width, one.value});
      check(cudaLaunchHostFunc(in, blend_on_host, &host_work_.back()));
      break;
    case op::batch:
      queue_batch(one, in);
      break;
    case op::through_pageable: { // such a copy need not wait for its turn in the stream
      std::vector<std::uint8_t> scratch(one.width);
      check(cudaStreamSynchronize(in));
      check(cudaMemcpyAsync(scratch.data(), from, one.width, any, in));
      check(cudaStreamSynchronize(in));
      check(cudaMemcpyAsync(to, scratch.data(), one.width, any, in));
      check(cudaStreamSynchronize(in));
      break;
    }
    }
  }

  static void blend_on_host(void* data) {
    const blending& work = *static_cast<blending*>(data);
    for (std::size_t i = 0; i < work.count; ++i) {
      work.at(i);
    }
  }

  void queue_batch(const step& one, cudaStream_t in) const {
    std::array<void*, most_rows> targets{};
    std::array<const void*, most_rows> sources{};
    std::array<std::size_t, most_rows> sizes{};
    for (std::size_t row = 0; row < one.rows; ++row) {
      targets.at(row) = at(one.to) + (row * one.to.pitch);
      sources.at(row) = at(one.from) + (row * one.from.pitch);
      sizes.at(row) = one.width;
    }
    cudaMemcpyAttributes in_order{};
    in_order.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    std::size_t first = 0;
    check(cudaMemcpyBatchAsync(targets.data(), sources.data(), sizes.data(), one.rows, &in_order,
                               &first, 1, in));
  }

  bench::pool_owner pool_;
  std::array<bench::stream_owner, streams> streams_{bench::make_stream(), bench::make_stream(),
                                                    bench::make_stream()};
  std::unique_ptr<pages> pages_ = std::make_unique<pages>();
  bench::registration registered_;
  bench::pinned_memory pinned_;
  bench::device_memory device_ = bench::allocate(3 * buffer_bytes);
  bench::device_memory pooled_;
  bench::device_memory managed_;
  std::optional<bench::mapped_memory> mapped_;
  std::array<bench::array_owner, streams> arrays_;
  std::array<void*, buffers> start_{};
  std::deque<blending> host_work_; // its elements never move
  std::vector<bench::exec_owner> execs_;
};

} // namespace programs
