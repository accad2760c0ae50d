// A libnvidia-ml.so.1 that lists the GPUs in the opposite order to CUDA's. The settings apply to
// CUDA's GPU 0, and the others are healthy.
#include "settings.hpp"

#include <array>
#include <cstdio>

namespace {

using fake::setting;

struct board {
  unsigned ordinal;
};

std::array<board, 16> boards{};

unsigned board_count() {
  return static_cast<unsigned>(setting("FAKE_BOARDS", setting("FAKE_DEVICES", 1)));
}

template <class T>
int answer(const board* gpu, T* out, const char* name, int healthy) {
  *out = static_cast<T>(gpu->ordinal == 0 ? setting(name, healthy) : healthy);
  return gpu->ordinal == 0 ? setting("FAKE_QUERY_ERROR", 0) : 0;
}

} // namespace

extern "C" {

int nvmlInit_v2() {
  return fake::start("FAKE_NVML_INIT");
}

int nvmlSystemGetDriverVersion(char* version, unsigned length) {
  std::snprintf(version, length, "%d.65.06", setting("FAKE_RELEASE", 580));
  return 0;
}

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = board_count();
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, board** gpu) {
  *gpu = &boards.at(index);
  (*gpu)->ordinal = board_count() - 1 - index;
  return index == 0 ? setting("FAKE_HANDLE_ERROR", 0) : 0;
}

int nvmlDeviceGetName(const board* /*gpu*/, char* name, unsigned length) {
  std::snprintf(name, length, "%s", fake::gpu_name());
  return 0;
}

int nvmlDeviceGetUUID(const board* gpu, char* uuid, unsigned length) {
  const unsigned two = gpu->ordinal * 0x101U;
  std::snprintf(uuid, length, "GPU-%04x%04x-%04x-%04x-%04x-%04x%04x%04x", two, two, two, two, two,
                two, two, two);
  return 0;
}

int nvmlDeviceGetCurrPcieLinkGeneration(const board* gpu, unsigned* generation) {
  return answer(gpu, generation, "FAKE_GENERATION", 5);
}

int nvmlDeviceGetMaxPcieLinkGeneration(const board* gpu, unsigned* generation) {
  return answer(gpu, generation, "FAKE_MAX_GENERATION", 5);
}

int nvmlDeviceGetCurrPcieLinkWidth(const board* gpu, unsigned* width) {
  return answer(gpu, width, "FAKE_WIDTH", 16);
}

int nvmlDeviceGetMaxPcieLinkWidth(const board* gpu, unsigned* width) {
  return answer(gpu, width, "FAKE_MAX_WIDTH", 16);
}

int nvmlDeviceGetTotalEccErrors(const board* gpu, int kind, int lifetime,
                                unsigned long long* count) {
  return answer(gpu, count, kind == 0 ? "FAKE_CORRECTED" : "FAKE_UNCORRECTED", lifetime);
}

int nvmlDeviceGetComputeMode(const board* gpu, unsigned* mode) {
  return answer(gpu, mode, "FAKE_COMPUTE_MODE", 0);
}

int nvmlDeviceGetMigMode(const board* gpu, unsigned* current, unsigned* pending) {
  *pending = 0;
  return answer(gpu, current, "FAKE_MIG", 0);
}

// By the offsets in nvml.h's nvmlGpuFabricInfo_v2_t.
int nvmlDeviceGetGpuFabricInfoV(const board* gpu, unsigned* info) {
  constexpr int version_mismatch = 25;
  answer(gpu, &info[5], "FAKE_FABRIC_STATUS", 0);
  return info[0] == 0x02000024 ? answer(gpu, &info[7], "FAKE_FABRIC", 3) : version_mismatch;
}
}
