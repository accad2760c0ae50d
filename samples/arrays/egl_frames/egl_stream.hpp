// An EGLStream on a GPU with no display. EGL is loaded at run time, as the driver is, so that the
// program also starts where there is none.
#pragma once

#include <sample/harness.hpp>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <string_view>

namespace egl {

/// Null if there is no EGL loader, or it lacks the function.
template <class Pointer>
Pointer find(const char* name) {
  static void* const library = dlopen("libEGL.so.1", RTLD_NOW); // never closed: it has threads
  void* const get = library == nullptr ? nullptr : dlsym(library, "eglGetProcAddress");
  return get == nullptr
             ? nullptr
             : reinterpret_cast<Pointer>(reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(get)(name));
}

/// Calls an EGL function that returns false or null for a failure.
template <class Pointer, class... Args>
auto call(const char* name, Args... args) {
  const auto result = find<Pointer>(name)(args...);
  if (!result) {
    throw sample::failure{"egl_error",
                          sample::format("{} failed with EGL error {}", name,
                                         sample::show(static_cast<std::uint16_t>(
                                             find<PFNEGLGETERRORPROC>("eglGetError")())))};
  }
  return result;
}

inline bool lists(const char* extensions, std::string_view name) {
  return extensions != nullptr &&
         sample::format(" {} ", extensions).find(sample::format(" {} ", name)) != std::string::npos;
}

/// EGL numbers its devices in an order of its own. Null if none has this UUID.
inline EGLDeviceEXT device_for(std::span<const char, 16> uuid) {
  const auto query = find<PFNEGLQUERYSTRINGPROC>("eglQueryString");
  const char* const client = query == nullptr ? nullptr : query(EGL_NO_DISPLAY, EGL_EXTENSIONS);
  if (!lists(client, "EGL_EXT_device_base") || !lists(client, "EGL_EXT_platform_device")) {
    return nullptr;
  }
  std::array<EGLDeviceEXT, 64> devices{};
  EGLint count = 0;
  call<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT", EGLint{devices.size()}, devices.data(),
                                  &count);
  for (EGLDeviceEXT device : std::span{devices.data(), static_cast<std::size_t>(count)}) {
    const char* const has =
        call<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT", device, EGL_EXTENSIONS);
    if (lists(has, "EGL_EXT_device_persistent_id")) {
      std::array<char, 16> found{};
      EGLint size = 0;
      call<PFNEGLQUERYDEVICEBINARYEXTPROC>("eglQueryDeviceBinaryEXT", device, EGL_DEVICE_UUID_EXT,
                                           EGLint{found.size()}, found.data(), &size);
      if (std::ranges::equal(found, uuid)) {
        return device;
      }
    }
  }
  return nullptr;
}

class display {
public:
  explicit display(EGLDeviceEXT device)
      : handle_{call<PFNEGLGETPLATFORMDISPLAYEXTPROC>(
                    "eglGetPlatformDisplayEXT", EGLenum{EGL_PLATFORM_DEVICE_EXT}, device, nullptr),
                find<PFNEGLTERMINATEPROC>("eglTerminate")} {
    call<PFNEGLINITIALIZEPROC>("eglInitialize", handle_.get(), nullptr, nullptr);
  }

  [[nodiscard]] bool has(std::string_view extension) const {
    return lists(call<PFNEGLQUERYSTRINGPROC>("eglQueryString", handle_.get(), EGL_EXTENSIONS),
                 extension);
  }

  /// A queue of `length` frames, which lasts as long as the display. Without a length, a stream is
  /// a mailbox, in which a new frame replaces one that was not yet taken.
  [[nodiscard]] EGLStreamKHR make_stream(EGLint length) const {
    // By default, the stream holds on to the newest frame, so that it can be acquired again.
    const std::array<EGLint, 5> attributes{EGL_STREAM_FIFO_LENGTH_KHR, length, EGL_SUPPORT_REUSE_NV,
                                           EGL_FALSE, EGL_NONE};
    return call<PFNEGLCREATESTREAMKHRPROC>("eglCreateStreamKHR", handle_.get(), attributes.data());
  }

private:
  std::unique_ptr<void, PFNEGLTERMINATEPROC> handle_;
};

} // namespace egl
