#pragma once

#include <cuda/algorithm>
#include <cuda/stream>

#include <type_traits>
#include <utility>
#include <vector>

namespace sample {

/// Waits for the stream and returns a host copy to compare. The copy starts as zeros, which are
/// neither data nor poison, so a lost download shows.
template <class Range>
auto read_back(cuda::stream_ref stream, const Range& source) {
  using elements = std::vector<std::remove_cvref_t<decltype(*source.data())>>;
  // Leaked on purpose if a call throws: the copy may still be running, and would corrupt the heap.
  auto* host = new elements(source.size());
  cuda::copy_bytes(stream, source, *host, {.src_access_order = cuda::source_access_order::stream});
  stream.sync();
  elements finished = std::move(*host);
  delete host;
  return finished;
}

} // namespace sample
