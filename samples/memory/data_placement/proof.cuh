// Looks at an allocation from outside.
#pragma once

#include "data_placement.cuh"

#include <sample/sample.cuh>

#include <array>
#include <vector>

namespace proof {

inline location ask_driver(const void* pointer) {
  cudaPointerAttributes found{};
  sample::check(cudaPointerGetAttributes(&found, pointer));
  // In the order of cudaMemoryType.
  const std::array<location, 4> places{{{memory_kind::host},
                                        {memory_kind::pinned},
                                        {memory_kind::device, found.device},
                                        {memory_kind::managed}}};
  return places.at(found.type);
}

inline std::vector<unsigned> words_of(const allocation& data) {
  std::vector<unsigned> words(data.size() / sizeof(unsigned), sample::poison_word);
  data.read(0, std::as_writable_bytes(std::span{words}));
  return words;
}

inline bool refuses(const allocation& data, std::size_t offset,
                    std::span<const std::byte> bytes) try {
  data.write(offset, bytes);
  return false;
} catch (const std::out_of_range&) {
  return true;
}

} // namespace proof
