// What add_sample() builds: the lesson if DLPack's header is there, and otherwise a skip.
#include <sample/sample.cuh>

#if __has_include(<dlpack/dlpack.h>)

#include "main.cu"

#else

int main(int argc, char** argv) {
  return sample::main(argc, argv, [](const sample::context& run) {
    run.require(false, "DLPack's header when it is built", "no <dlpack/dlpack.h>");
  });
}

#endif
