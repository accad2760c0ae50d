// For LD_AUDIT: the loader finds no libcuda, even on a machine that has a driver.
#include <link.h>

#include <array>
#include <cstring>

extern "C" unsigned la_version(unsigned version) {
  return version;
}

extern "C" char* la_objsearch(const char* name, uintptr_t* /*cookie*/, unsigned /*flag*/) {
  static auto nowhere = std::to_array("/nonexistent/libcuda.so.1");
  return std::strstr(name, "/libcuda.so") != nullptr ? nowhere.data() : const_cast<char*>(name);
}
