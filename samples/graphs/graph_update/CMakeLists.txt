cmake_minimum_required(VERSION 3.25)
project(graph_update LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(graph_update TOPIC graphs ORDER 610
  REQUIRES memory_pools
  SUMMARY "Change a graph without instantiating it again, clone and nest it, and let it own things")

add_mistake(still_disabled SUMMARY "Expect an update to enable the node that was disabled"
  REPLACE "sample::check(cudaGraphNodeSetEnabled(runnable.get(), first.last, 1));" WITH ""
  GIVES mismatch SAYS "3 b")

add_mistake(other_stream SUMMARY "Launch into another stream than the one that is being captured"
  REPLACE "safety{stream};\n  sample::check(cudaStreamBeginCapture(stream.get(),"
  WITH "safety{stream};
        const cuda::stream other{stream.device()};
        const sample::end_capture_on_throw other_safety{other};
        sample::check(cudaStreamBeginCapture(other.get(),"
  GIVES mismatch SAYS "the capture ends in")
