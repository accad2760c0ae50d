#include "os/paths.hpp"
#include "probes/probes.hpp"

#include <dlfcn.h>
#include <link.h>

#include <array>

namespace shakedown {
namespace {

struct library {
  const char* name;
  const char* file; // one that ends in a dot has the release after it
};

constexpr std::array libraries{
    library{"ml", "libnvidia-ml.so.1"},
    library{"ptxjitcompiler", "libnvidia-ptxjitcompiler.so.1"},
    library{"nvvm", "libnvidia-nvvm.so.4"},
    library{"nvvm70", "libnvidia-nvvm70.so.4"},
    library{"gpucomp", "libnvidia-gpucomp.so."},
    library{"cudadebugger", "libcudadebugger.so.1"},
    library{"nvcuvid", "libnvcuvid.so.1"},
    library{"encode", "libnvidia-encode.so.1"},
    library{"opticalflow", "libnvidia-opticalflow.so.1"},
    library{"opencl", "libnvidia-opencl.so.1"},
    library{"egl", "libEGL_nvidia.so.0"},
    library{"glx", "libGLX_nvidia.so.0"},
    library{"gles1", "libGLESv1_CM_nvidia.so.1"},
    library{"gles2", "libGLESv2_nvidia.so.2"},
    library{"eglcore", "libnvidia-eglcore.so."},
    library{"glcore", "libnvidia-glcore.so."},
    library{"glsi", "libnvidia-glsi.so."},
    library{"glvkspirv", "libnvidia-glvkspirv.so."},
    library{"optix", "libnvoptix.so.1"},
    library{"rtcore", "libnvidia-rtcore.so."},
    library{"ngx", "libnvidia-ngx.so.1"},
    library{"fbc", "libnvidia-fbc.so.1"},
    library{"cfg", "libnvidia-cfg.so.1"},
    library{"allocator", "libnvidia-allocator.so.1"},
    library{"sandboxutils", "libnvidia-sandboxutils.so.1"},
};

std::string state_of(const std::string& file) {
  void* loaded = dlopen(file.c_str(), RTLD_LAZY);
  link_map* where = nullptr;
  if (loaded != nullptr && dlinfo(loaded, RTLD_DI_LINKMAP, static_cast<void*>(&where)) == 0) {
    const std::string release = release_in_name(resolve(where->l_name));
    return release.empty() ? "loads" : release;
  }
  const std::string error = dlerror();
  if (!mentions(error, ": cannot open shared object file: No such file")) {
    return "broken: " + error;
  }
  const std::string missing = error.substr(0, error.find(':'));
  return missing == file ? "absent" : "needs " + missing;
}

} // namespace

std::string release_in_name(const std::string& path) {
  const std::string name = base_name(path);
  const std::size_t suffix = name.find(".so.");
  const std::string release = suffix == std::string::npos ? "" : name.substr(suffix + 4);
  return leading_number(release) >= 100 ? release : "";
}

void probe_libraries(const teller& tell, const std::string& release, const facts& known) {
  for (const library& one : libraries) {
    const std::string name = format("library.{}", one.name);
    const std::string file = one.file + (std::string_view{one.file}.ends_with('.') ? release : "");
    if (!known.contains(name) && !file.ends_with('.')) {
      tell(name,
           format("broken: {} crashed or hung when it was loaded", file)); // unless it returns
      tell(name, state_of(file));
    }
  }
}

} // namespace shakedown
