// A libcuda.so.1 that gets as far as starting. The environment says how that goes.
#include <cstdlib>
#include <string>

namespace {

int setting(const char* name, int fallback) {
  const char* value = std::getenv(name);
  return value == nullptr ? fallback : std::stoi(value);
}

} // namespace

extern "C" int cuDriverGetVersion(int* version) {
  *version = setting("FAKE_VERSION", 13000);
  return 0;
}

extern "C" int cuInit(unsigned /*flags*/) {
  return setting("FAKE_INIT", 0);
}

extern "C" int cuDeviceGetCount(int* count) {
  *count = setting("FAKE_DEVICES", 1);
  return 0;
}
