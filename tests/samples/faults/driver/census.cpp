#include "census.hpp"

#include "injector.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <string>
#include <utility>

namespace fault {
namespace {

// One stand-in serves any signature. On x86-64 and 64-bit Arm, integers, pointers and structures
// fill the same registers and then the stack, and no current function takes a float, or more words
// than these. Words that the caller did not pass are copied, and never read.
using word = std::uintptr_t;
template <std::size_t>
using nth_word = word;
constexpr std::size_t most_words = 16;

struct slot {
  std::string name;
  void* function{};
  std::atomic<bool> reported{};
};

constexpr std::size_t slot_count = 2048; // a function has several versions

std::array<slot, slot_count>& slots() {
  static auto* const all = new std::array<slot, slot_count>; // never destroyed: calls go on at exit
  return *all;
}

template <std::size_t... Each>
[[gnu::noinline]] CUresult pass_on(std::size_t index, nth_word<Each>... words) {
  slot& to = slots().at(index);
  const CUresult status = reinterpret_cast<CUresult (*)(nth_word<Each>...)>(to.function)(words...);
  if (status == CUDA_SUCCESS && !to.reported.exchange(true)) {
    // One write, so that the lines of two processes do not mix.
    std::ofstream file{std::getenv("FAULT_CENSUS"), std::ios::app};
    if (!(file << program_invocation_short_name + (' ' + to.name + '\n') << std::flush)) {
      give_up("FAULT_CENSUS names a file that cannot be written");
    }
  }
  return status;
}

template <std::size_t Index, std::size_t... Each>
CUresult stand_in(nth_word<Each>... words) {
  return pass_on<Each...>(Index, words...);
}

template <std::size_t... Index, std::size_t... Each>
constexpr auto make_stand_ins(std::index_sequence<Index...> /*slots*/,
                              std::index_sequence<Each...> /*words*/) {
  return std::array<CUresult (*)(nth_word<Each>...), slot_count>{&stand_in<Index, Each...>...};
}

constexpr auto stand_ins =
    make_stand_ins(std::make_index_sequence<slot_count>{}, std::make_index_sequence<most_words>{});

} // namespace

void* counted(const char* name, void* function) {
  if (std::getenv("FAULT_CENSUS") == nullptr) {
    return function;
  }
  static std::mutex mutex;
  const std::scoped_lock lock{mutex};
  for (std::size_t i = 0; i < slot_count; ++i) {
    slot& one = slots().at(i);
    if (one.function == nullptr) {
      one.name = name;
      one.function = function;
    }
    if (one.function == function && one.name == name) {
      return reinterpret_cast<void*>(stand_ins.at(i));
    }
  }
  give_up("the census has no room for another function");
}

} // namespace fault
