// The runtime, CCCL and most frameworks open libcuda, take cuGetProcAddress from it with dlsym, and
// take everything else from that. So this library stands in for those two. It leaves the private
// tables of cuGetExportTable alone.
#include "census.hpp"
#include "hook.hpp"
#include "injector.hpp"
#include "peers.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

namespace fault {
namespace {

using dlsym_type = void* (*)(void*, const char*);

dlsym_type real_dlsym() {
  static const auto function = [] {
    void* found = nullptr;
    for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"}) {
      found = found != nullptr ? found : dlvsym(RTLD_NEXT, "dlsym", version);
    }
    return reinterpret_cast<dlsym_type>(found);
  }();
  return function;
}

template <class Matches>
void* wrap(void* function, bool with_peers, bool per_thread_stream, const Matches& matches) {
  static const bool slowed = std::getenv("FAULT_SLOW") != nullptr;
  static const bool buggy = std::getenv("FAULT_BUG") != nullptr;
  for (const auto& [each, wanted] : {std::pair{layer::slowdowns, slowed},
                                     {layer::bugs, buggy},
                                     {layer::faults, true},
                                     {layer::peers, with_peers}}) {
    for (const entry& one : entries(each)) {
      if (function != nullptr && wanted && matches(one)) {
        function = one.bind(function, per_thread_stream);
      }
    }
  }
  return function;
}

template <bool WithPeers>
CUresult get_proc_address(const char* name, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* found);

// Before CUDA 12 there was no last argument.
template <bool WithPeers>
CUresult get_proc_address_v1(const char* name, void** function, int version, cuuint64_t flags) {
  return get_proc_address<WithPeers>(name, function, version, flags, nullptr);
}

template <bool WithPeers>
void* resolver(bool v2) {
  return v2 ? reinterpret_cast<void*>(&get_proc_address<WithPeers>)
            : reinterpret_cast<void*>(&get_proc_address_v1<WithPeers>);
}

template <bool WithPeers>
CUresult get_proc_address(const char* name, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* found) {
  static const auto real = reinterpret_cast<decltype(&cuGetProcAddress)>(
      counted("cuGetProcAddress", real_symbol(FAULT_SYMBOL(cuGetProcAddress_v2))));
  const CUresult status = real(name, function, version, flags, found);
  if (status != CUDA_SUCCESS || *function == nullptr) {
    return status;
  }
  const std::string_view wanted = name;
  const bool per_thread_stream = (flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != 0;
  *function =
      wanted == "cuGetProcAddress"
          ? resolver<WithPeers>(version >= 12000)
          : wrap(counted(name, *function), WithPeers, per_thread_stream, [&](const entry& one) {
              return wanted == one.name && one.since <= version && version < one.until;
            });
  return status;
}

bool lies_in(const void* address, const char* library) {
  Dl_info where{};
  return dladdr(address, &where) != 0 && std::strstr(where.dli_fname, library) != nullptr;
}

// Their calls are no sample's: they differ between versions, and many may fail without harm.
bool is_a_library(const void* caller) {
  return std::ranges::any_of(
      std::array{"libnvrtc.so", "libnvJitLink.so", "libcublas", "libcufft.so", "libnccl.so"},
      [&](const char* library) { return lies_in(caller, library); });
}

void* find_driver_symbol(void* library, const char* symbol, const void* caller) {
  void* function = real_dlsym()(library, symbol);
  if (function == nullptr || !lies_in(function, "libcuda.so") || is_a_library(caller)) {
    return function;
  }
  // The runtime must see the machine as it is. peers_runtime.cpp stands in front of it instead.
  const bool with_peers = peers_are_simulated() && !lies_in(caller, "libcudart.so");
  const std::string_view wanted = symbol;
  if (wanted.starts_with("cuGetProcAddress")) {
    const bool v2 = wanted.ends_with("_v2");
    return with_peers ? resolver<true>(v2) : resolver<false>(v2);
  }
  return wrap(counted(symbol, function), with_peers, false,
              [&](const entry& one) { return wanted == one.symbol; });
}

} // namespace

std::vector<entry>& entries(layer of) {
  // Never destroyed: the runtime looks functions up while the process exits.
  static auto* const tables = new std::array<std::vector<entry>, 4>;
  return tables->at(static_cast<std::size_t>(of));
}

void* real_symbol(const char* symbol) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* function = driver == nullptr ? nullptr : real_dlsym()(driver, symbol);
  if (function == nullptr) {
    give_up(std::string{"the driver has no "} + symbol);
  }
  return function;
}

} // namespace fault

extern "C" void* dlsym(void* handle, const char* name) noexcept {
  if (handle != RTLD_NEXT && std::strncmp(name, "cu", 2) == 0) {
    return fault::find_driver_symbol(handle, name, __builtin_return_address(0));
  }
  return fault::real_dlsym()(handle, name); // a tail call, so RTLD_NEXT still means the caller's
}
