// For LD_AUDIT: the loader finds NVIDIA's libraries only on LD_LIBRARY_PATH, so that a real driver
// does not mix with the fake one.
#include <link.h>

#include <cstring>

extern "C" unsigned la_version(unsigned version) {
  return version;
}

extern "C" char* la_objsearch(const char* name, uintptr_t* /*cookie*/, unsigned flag) {
  const bool installed = flag == LA_SER_CONFIG || flag == LA_SER_DEFAULT;
  const bool nvidias = std::strstr(name, "nvidia") != nullptr ||
                       std::strstr(name, "/libnv") != nullptr ||
                       std::strstr(name, "/libcuda") != nullptr;
  return installed && nvidias ? nullptr : const_cast<char*>(name);
}
