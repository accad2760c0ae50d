# Everything that a build needs, for a machine with no CUDA Toolkit. Only the driver is not here.
name: shakedown
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The toolkit and the tools.
  - cuda-version>=13.0,<14
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-nvml-dev
  - cuda-nvtx-dev
  - gxx_linux-64>=11,<15
  - cmake>=3.25
  - make
  - ccache
  # The libraries, as in cmake/Pins.cmake. This CCCL is passed over if the toolkit's is newer.
  - cccl>=3.2
  - cli11=2.7.2
  - fmt=12.2.0
  - inja=3.5.0
  - nlohmann_json=3.11.3
  # For egl_frames, runtime_compile, link_time_jit and vulkan_interop.
  - libegl-devel
  - cuda-nvrtc-dev
  - libnvjitlink-dev
  - libvulkan-headers
  # For the topic libraries.
  - dlpack=1.3
  - libcublas-dev
  - libcufft-dev
  - nccl
  # For the tests.
  - cuda-driver-dev
  - cuda-sanitizer-api
  - doctest=2.5.2
  - python>=3.10
