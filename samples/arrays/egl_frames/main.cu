// An EGLStream is a queue of images between two APIs, such as a camera and CUDA. Here CUDA is at
// both ends: the producer presents frames, and the consumer acquires them and releases them.
// A pass proves that every pixel of every frame arrived, in order, and that each frame came back.
#include "egl_stream.hpp"

#include <sample/sample.cuh>

#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda_egl_interop.h>

#include <algorithm>
#include <chrono>
#include <thread>

constexpr unsigned width = 1001; // pixels of four bytes; a row is shorter than its pitch
constexpr unsigned frames = 3;
constexpr unsigned patience_us = 10'000'000;

template <auto Disconnect>
void disconnect(cudaEglStreamConnection connection) {
  Disconnect(&connection);
}

struct paint {
  __device__ void operator()(sample::pattern data, cudaPitchedPtr image) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < width * image.ysize) {
      void* row = static_cast<char*>(image.ptr) + (i / width * image.pitch);
      static_cast<unsigned*>(row)[i % width] = data(i);
    }
  }
};

cudaEglFrame describe(cudaPitchedPtr image) {
  cudaEglFrame frame{};
  frame.frameType = cudaEglFrameTypePitch;
  frame.eglColorFormat = cudaEglColorFormatARGB;
  frame.planeCount = 1;
  frame.frame.pPitch[0] = image;
  cudaEglPlaneDesc& plane = frame.planeDesc[0];
  plane.width = width;
  plane.height = static_cast<unsigned>(image.ysize);
  plane.depth = 1;
  plane.pitch = static_cast<unsigned>(image.pitch);
  plane.numChannels = 4;
  plane.channelDesc = cudaCreateChannelDesc<uchar4>();
  return frame;
}

void consume(const sample::context& run, cudaEglStreamConnection consumer, cudaStream_t stream,
             unsigned height, sample::pattern data) {
  cudaGraphicsResource_t resource = nullptr;
  // This makes the stream wait for the work that the producer queued before it presented.
  sample::check(cudaEGLStreamConsumerAcquireFrame(&consumer, &resource, &stream, patience_us));
  cudaEglFrame frame{};
  sample::check(cudaGraphicsResourceGetMappedEglFrame(&frame, resource, 0, 0));
  const cudaEglPlaneDesc& plane = frame.planeDesc[0];
  run.expect(frame.frameType == cudaEglFrameTypePitch && plane.width == width &&
                 plane.height == height,
             "the frame is pitched, and {} x {}", width, height);

  const std::size_t row = width * sizeof(unsigned);
  std::vector<unsigned> pixels(std::size_t{width} * height);
  sample::check(cudaMemcpy2DAsync(pixels.data(), row, frame.frame.pPitch[0].ptr, plane.pitch, row,
                                  height, cudaMemcpyDefault, stream));
  sample::check(cudaStreamSynchronize(stream));
  sample::check(cudaEGLStreamConsumerReleaseFrame(&consumer, resource, &stream));
  run.expect_data("its pixels", pixels, pixels.size(), data);
}

// The call has no timeout of its own: it says "timeout" at once while no frame has come back.
cudaEglFrame take_back(cudaEglStreamConnection producer, cudaStream_t stream) {
  cudaEglFrame frame = describe({});
  cudaError_t status = cudaEGLStreamProducerReturnFrame(&producer, &frame, &stream);
  for (unsigned us = 0; status == cudaErrorLaunchTimeout && us < patience_us; us += 1000) {
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
    status = cudaEGLStreamProducerReturnFrame(&producer, &frame, &stream);
  }
  sample::check(status);
  return frame;
}

void egl_frames(const sample::context& run) {
  cudaDeviceProp properties{};
  sample::check(cudaGetDeviceProperties(&properties, run.device()));
  EGLDeviceEXT gpu = egl::device_for(properties.uuid.bytes);
  run.require(gpu != nullptr, "libEGL.so.1 and the driver's EGL library",
              "no EGL device for this GPU");
  const egl::display display{gpu};
  run.require(display.has("EGL_KHR_stream_fifo") && display.has("EGL_NV_stream_reset"),
              "EGLStreams");
  const std::size_t n = run.elements<unsigned>({.device = 2, .host = 1});
  const auto height = static_cast<unsigned>(std::min(cuda::ceil_div(n, width), 16384UL));
  const auto config = sample::distribute<256>(std::size_t{width} * height);
  const cuda::stream painting{cuda::devices[run.device()]};
  const cuda::stream reading{cuda::devices[run.device()]};

  // A frame that has been presented must live until the producer has disconnected.
  sample::owner<void*, cudaFree> memory;
  std::size_t pitch = 0;
  sample::check(cudaMallocPitch(memory.put(), &pitch, width * sizeof(unsigned), height));
  const cudaPitchedPtr image{memory.get(), pitch, width * sizeof(unsigned), height};

  run.step("1. Connect the consumer, and then the producer");
  EGLStreamKHR queue = display.make_stream(2);
  sample::owner<cudaEglStreamConnection, disconnect<cudaEGLStreamConsumerDisconnect>> consumer;
  sample::owner<cudaEglStreamConnection, disconnect<cudaEGLStreamProducerDisconnect>> producer;
  sample::check(cudaEGLStreamConsumerConnect(consumer.put(), queue));
  sample::check(
      cudaEGLStreamProducerConnect(producer.put(), queue, width, static_cast<EGLint>(height)));

  const sample::wait_on_throw waiting{painting, reading};
  cudaEglStreamConnection connection = producer.get(); // the call takes both by address
  cudaStream_t stream = painting.get();
  for (unsigned number = 0; number < frames; ++number) {
    run.step("2. Frame {}: paint and present, acquire and release, and get it back", number + 1);
    cuda::launch(painting, config, paint{}, run.pattern(number), image);
    sample::check(cudaEGLStreamProducerPresentFrame(&connection, describe(image), &stream));
    consume(run, consumer.get(), reading.get(), height, run.pattern(number));
    const cudaEglFrame returned = take_back(connection, stream);
    run.expect(returned.frame.pPitch[0].ptr == image.ptr, "the producer has its memory back");
  }
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, egl_frames);
}
