// Compiled before every sample, and linked into none. In a sample, a header that an older CCCL
// lacks would end the compile before any assertion is reached.
#include <cuda/version>

static_assert(CCCL_VERSION >= 3002000,
              "CCCL 3.2 or newer is needed, but an older copy, probably the CUDA Toolkit's own, "
              "comes first on the include path.");
