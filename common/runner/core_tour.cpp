#include <sample/core_tour.hpp>

namespace sample {

// If the system refuses any of these calls, the thread just stays where it is.
core_tour::core_tour() {
  sched_getaffinity(0, sizeof allowed_, &allowed_);
}

core_tour::~core_tour() {
  sched_setaffinity(0, sizeof allowed_, &allowed_);
}

void core_tour::before_trial() {
  if (trials_++ % trials_per_stop == 0) {
    move_on();
  }
}

void core_tour::move_on() {
  if (CPU_COUNT(&allowed_) == 0) {
    return;
  }
  cpu_set_t next{};
  while (CPU_COUNT(&next) == 0) {
    cpu_ = (cpu_ + 1) % CPU_SETSIZE;
    if (CPU_ISSET(cpu_, &allowed_)) {
      CPU_SET(cpu_, &next);
    }
  }
  sched_setaffinity(0, sizeof next, &next);
}

} // namespace sample
