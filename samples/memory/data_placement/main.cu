// A framework often learns only at run time where data should live. A placement pairs a location
// with a type-erased memory resource, so that one allocation type serves every kind of memory.
// A pass proves, in each of four places, the data, the zeroing, the bounds and the single release.
#include "counting_resource.cuh"
#include "data_placement.cuh"

#include <sample/sample.cuh>

#include <array>
#include <optional>
#include <vector>

namespace {

location ask_driver(const void* pointer) {
  cudaPointerAttributes found{};
  sample::check(cudaPointerGetAttributes(&found, pointer));
  // In the order of cudaMemoryType.
  const std::array<location, 4> places{{{memory_kind::host},
                                        {memory_kind::pinned},
                                        {memory_kind::device, found.device},
                                        {memory_kind::managed}}};
  return places.at(found.type);
}

std::vector<unsigned> words_of(const allocation& data) {
  std::vector<unsigned> words(data.size() / sizeof(unsigned), sample::poison * 0x01010101U);
  data.read(0, std::as_writable_bytes(std::span{words}));
  return words;
}

bool refuses(const allocation& data, std::size_t offset, std::span<const std::byte> bytes) try {
  data.write(offset, bytes);
  return false;
} catch (const std::out_of_range&) {
  return true;
}

void use(const sample::context& run, cuda::stream_ref stream, const placement& place,
         const placement& elsewhere, const std::vector<unsigned>& words) {
  const std::size_t n = words.size();
  const auto bytes = std::as_bytes(std::span{words});
  const auto word = [&](std::size_t i) { return words[i]; };
  int live = 0;
  const placement counted{place.where, counting_resource{place.resource, &live}};

  run.step("1. In {} memory: write through one owner, and read through another",
           to_string(place.where));
  std::optional<allocation> first{std::in_place, counted, stream, bytes.size()};
  std::optional<allocation> second = first;
  run.expect(ask_driver(first->data()) == place.where, "the driver agrees on the location");
  first->write(0, bytes);
  first.reset();
  run.expect_equal("with one owner left, the count of allocations", live, 1);
  // Kept: once freed, its memory could become the deep copy's, and be right with nothing copied.
  const std::vector<unsigned> shared = words_of(*second);
  run.expect_data("the shared data", shared, n, word);

  run.step("2. Make a deep copy in {} memory, and release the original",
           to_string(elsewhere.where));
  const allocation copy = second->deep_copy(elsewhere);
  second.reset();
  run.expect_equal("with no owner left, the count", live, 0);

  run.step("3. Get that memory again, zeroed, and write only its last word");
  const allocation zeroed{counted, stream, bytes.size(), contents::zeroed};
  zeroed.write(bytes.size() - sizeof(unsigned), bytes.first(sizeof(unsigned)));
  run.expect(refuses(zeroed, 1, bytes) && refuses(zeroed, SIZE_MAX, bytes),
             "a write past the end is refused");
  run.expect_data("the zeros and the word", words_of(zeroed), n,
                  [&](std::size_t i) { return i == n - 1 ? words[0] : 0; });
  run.expect_data("the deep copy", words_of(copy), n, word);
}

void data_placement(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute(cuda::device_attributes::memory_pools_supported), "memory pools");
  run.require(device.attribute<cudaDevAttrHostMemoryPoolsSupported>() != 0, "pinned memory pools");
  run.require(device.attribute(cuda::device_attributes::concurrent_managed_access),
              "managed memory pools");
  // Managed memory must stay well under what is free, so the GPU's share is counted twice.
  const std::size_t n = run.elements<unsigned>({.device = 4, .host = 5});

  const std::array places{placement::host(), placement::pinned(), placement::device(device),
                          placement::managed()};
  const cuda::stream stream{device};
  for (std::size_t i = 0; i < places.size(); ++i) {
    use(run, stream, places[i], places[(i + 1) % places.size()], run.pattern(i).take(n));
  }
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, data_placement);
}
