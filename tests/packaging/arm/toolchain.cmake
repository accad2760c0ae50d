# Cross-compiles for 64-bit Arm with this machine's nvcc, for run.sh. CUDA_RUNTIME is the folder that
# holds the Arm build of the CUDA runtime; the headers are the same for both.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR python3 "${CMAKE_CURRENT_LIST_DIR}/adopt_orphans.py")

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CUDA_RUNTIME)
set(CMAKE_CUDA_FLAGS_INIT "--target-directory x86_64-linux -L${CUDA_RUNTIME}")
set(CUDA_cudart_static_LIBRARY "${CUDA_RUNTIME}/libcudart_static.a" CACHE FILEPATH "")

# The programs name their own loader, because tests start them with an empty environment.
set(CMAKE_LIBRARY_PATH /usr/aarch64-linux-gnu/lib)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,--dynamic-linker=${CMAKE_LIBRARY_PATH}/ld-linux-aarch64.so.1 \
-Wl,--disable-new-dtags,-rpath=${CMAKE_LIBRARY_PATH}")
