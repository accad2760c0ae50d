// Stands in for any of the driver's other libraries. With FAKE_LIBRARY=crash, loading it does.
#include "settings.hpp"

namespace {

[[gnu::constructor]] void load() {
  fake::start("FAKE_LIBRARY");
}

} // namespace
