// A framework often learns only at run time where data should live. A placement pairs a location
// with a type-erased memory resource, so that one allocation type serves every kind of memory.
// A pass proves, in each of four places, the data, the zeroing, the bounds and the single release.
#include "counting_resource.cuh"
#include "data_placement.cuh"
#include "proof.cuh"

#include <sample/sample.cuh>

#include <array>
#include <optional>
#include <vector>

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
  run.expect(proof::ask_driver(first->data()) == place.where, "the driver agrees on the location");
  first->write(0, bytes);
  first.reset();
  run.expect_equal("with one owner left, the count of allocations", live, 1);
  // Kept: once freed, its memory could become the deep copy's, and be right with nothing copied.
  const std::vector<unsigned> shared = proof::words_of(*second);
  run.expect_data("the shared data", shared, n, word);

  run.step("2. Make a deep copy in {} memory, and release the original",
           to_string(elsewhere.where));
  const allocation copy = second->deep_copy(elsewhere);
  second.reset();
  run.expect_equal("with no owner left, the count", live, 0);

  run.step("3. Get that memory again, zeroed, and write only its last word");
  const allocation zeroed{counted, stream, bytes.size(), contents::zeroed};
  zeroed.write(bytes.size() - sizeof(unsigned), bytes.first(sizeof(unsigned)));
  run.expect(proof::refuses(zeroed, 1, bytes) && proof::refuses(zeroed, SIZE_MAX, bytes),
             "a write past the end is refused");
  run.expect_data("the zeros and the word", proof::words_of(zeroed), n,
                  [&](std::size_t i) { return i == n - 1 ? words[0] : 0; });
  run.expect_data("the deep copy", proof::words_of(copy), n, word);
}

void data_placement(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  // Managed memory must stay well under what is free, so the GPU's share is counted twice.
  const std::size_t n = run.elements<unsigned>({.device = 4, .host = 5});

  const std::array places{placement::host(), placement::pinned(), placement::device(device),
                          placement::managed()};
  const cuda::stream stream{device};
  for (std::size_t i = 0; i < places.size(); ++i) {
    use(run, stream, places[i], places[(i + 1) % places.size()], run.pattern(i).take(n));
  }
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, data_placement);
}
