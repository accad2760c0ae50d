// Copies and fills whose sizes or offsets do not fit in 31 or 32 bits.
// A pass proves, for each way, that every word of the box was written, and no word outside it.
#include "regions.cuh"

using bench::check, bench::trial;

constexpr std::size_t gib = std::size_t{1} << 30U;
constexpr box whole{4, region_bytes - 8, 1, region_bytes};
constexpr box every_row{0, 4096, slices * slice_rows, row_bytes};
constexpr box far_rows{0, 4096, 5, gib};
constexpr box around_2_gib{2040 * slice_bytes, 4096, 16 * slice_rows, row_bytes};
constexpr box around_4_gib{4088 * slice_bytes, 4096, 16 * slice_rows, row_bytes};

// The driver works out the offset from the position, which a pointer would do for it.
cudaMemcpy3DParms volume(const region& to, const region& from, box part) {
  cudaMemcpy3DParms copy{};
  copy.dstPtr = {to.words, row_bytes, row_bytes, slice_rows};
  copy.srcPtr = {from.words, row_bytes, row_bytes, slice_rows};
  copy.dstPos = copy.srcPos = {0, 0, part.offset / slice_bytes};
  copy.extent = {part.width, slice_rows, part.rows / slice_rows};
  copy.kind = cudaMemcpyDefault;
  return copy;
}

using copier = void (*)(const region& to, const region& from, box part, cudaStream_t stream);

void plain(const region& to, const region& from, box part, cudaStream_t stream) {
  check(cudaMemcpyAsync(to.at(part.offset), from.at(part.offset), part.width, cudaMemcpyDefault,
                        stream));
}

void batch(const region& to, const region& from, box part, cudaStream_t stream) {
  void* const target = to.at(part.offset);
  const void* const source = from.at(part.offset);
  cudaMemcpyAttributes in_order{};
  in_order.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  std::size_t first = 0;
  check(cudaMemcpyBatchAsync(&target, &source, &part.width, 1, &in_order, &first, 1, stream));
}

void in_2d(const region& to, const region& from, box part, cudaStream_t stream) {
  check(cudaMemcpy2DAsync(to.at(part.offset), part.pitch, from.at(part.offset), part.pitch,
                          part.width, part.rows, cudaMemcpyDefault, stream));
}

void in_3d(const region& to, const region& from, box part, cudaStream_t stream) {
  const cudaMemcpy3DParms copy = volume(to, from, part);
  check(cudaMemcpy3DAsync(&copy, stream));
}

template <copier Copy>
void in_graph(const region& to, const region& from, box part, cudaStream_t stream) {
  const bench::graph_owner graph = bench::capture(stream, [&] { Copy(to, from, part, stream); });
  check(cudaGraphLaunch(bench::instantiate(graph.get()).get(), stream));
}

enum class route : std::uint8_t { within, up, down };

void copy(const trial& on, copier how, box part, route way, bool pinned) {
  const device_region first;
  const auto second = way == route::within ? std::make_unique<device_region>() : nullptr;
  const region other = second ? second->view : host_region(on.run, pinned);
  const region& to = way == route::up ? first.view : other;
  const region& from = way == route::up ? other : first.view;
  to.write(on.run.pattern(0));
  from.write(on.run.pattern(1));
  how(to, from, part, bench::make_stream().get());
  to.expect("the destination", {on.run.pattern(0), on.run.pattern(1), part});
}

constexpr int filler = 0x5B;

void fill(const trial& on, box part, bool in_graph) {
  const device_region to;
  const bench::stream_owner stream = bench::make_stream();
  const auto queue = [&] {
    char* start = to.view.at(part.offset);
    if (part.rows == 1) {
      check(cudaMemsetAsync(start, filler, part.width, stream.get()));
    } else if (part.pitch != row_bytes) {
      check(cudaMemset2DAsync(start, part.pitch, filler, part.width, part.rows, stream.get()));
    } else {
      check(cudaMemset3DAsync({start, row_bytes, row_bytes, slice_rows}, filler,
                              {part.width, slice_rows, part.rows / slice_rows}, stream.get()));
    }
  };
  to.view.write(on.run.pattern(0));
  if (in_graph) {
    check(cudaGraphLaunch(bench::instantiate(bench::capture(stream.get(), queue).get()).get(),
                          stream.get()));
  } else {
    queue();
  }
  to.view.expect("the destination",
                 {on.run.pattern(0), on.run.pattern(0), part, filler * 0x01010101U});
}

// The last level starts at 4 GiB or, if it is the only one, ends beyond that. Its last rows, or
// its first, are written from the host or the GPU, and then every level is read back.
void array_rows(const trial& on, unsigned levels, bool from_host, bool first_row = false) {
  constexpr std::size_t side = 32768;
  const std::size_t band = first_row ? 1 : 32; // a small upload takes another path in the driver
  bench::need(bench::attribute(on.run, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH) >=
                  int{side},
              "arrays that are 32768 wide");
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned>();
  bench::array_owner single;
  bench::mipmap_owner chain;
  std::vector<cudaArray_t> arrays(levels);
  const std::size_t height = levels == 1 ? side + 16 : side;
  if (levels == 1) {
    check(cudaMallocArray(single.put(), &format, side, height));
    arrays[0] = single.get();
  } else {
    check(cudaMallocMipmappedArray(chain.put(), &format, {side, height, 0}, levels));
    for (unsigned level = 0; level < levels; ++level) {
      check(cudaGetMipmappedArrayLevel(&arrays[level], chain.get(), level));
    }
  }
  const device_region staging;
  const auto row = [](unsigned level) { return (side >> level) * sizeof(unsigned); };
  const auto staged = [&](unsigned level) {
    return region{staging.view.words, true, (side >> level) * (height >> level)};
  };
  for (unsigned level = 0; level < levels; ++level) {
    staged(level).write(on.run.pattern(level));
    check(cudaMemcpy2DToArray(arrays[level], 0, 0, staging.view.words, row(level), row(level),
                              height >> level, cudaMemcpyDefault));
  }

  const unsigned last = levels - 1;
  const std::size_t top = first_row ? 0 : (height >> last) - band;
  const box part{top * row(last), row(last), band, row(last)};
  const sample::pattern fresh = on.run.pattern(levels);
  std::vector<unsigned> rows(band * row(last) / sizeof(unsigned));
  std::ranges::generate(rows,
                        [&, i = part.offset / sizeof(unsigned)]() mutable { return fresh(i++); });
  staged(last).write(fresh);
  const void* source = from_host ? static_cast<void*>(rows.data()) : staging.view.at(part.offset);
  check(cudaMemcpy2DToArray(arrays[last], 0, top, source, row(last), row(last), band,
                            cudaMemcpyDefault));

  for (unsigned level = 0; level < levels; ++level) {
    check(cudaMemcpy2DFromArray(staging.view.words, row(level), arrays[level], 0, 0, row(level),
                                height >> level, cudaMemcpyDefault));
    staged(level).expect(sample::format("level {}", level),
                         {on.run.pattern(level), fresh, level == last ? part : box{0, 0, 0, 1}});
  }
  if (from_host) {
    std::vector<unsigned> back(rows.size());
    check(cudaMemcpy2DFromArray(back.data(), row(last), arrays[last], 0, top, row(last), band,
                                cudaMemcpyDefault));
    bench::insist(back == rows, "a download gives the rows that were uploaded");
  }
}

std::vector<bench::test_case> cases() {
  struct way {
    const char* name;
    copier how;
    box part;
  };
  const std::array ways{way{"a plain copy of over 4 GiB", plain, whole},
                        way{"a batch with a copy of over 4 GiB", batch, whole},
                        way{"a graph's copy of over 4 GiB", in_graph<plain>, whole},
                        way{"a 2-D copy of many rows", in_2d, every_row},
                        way{"a 2-D copy with a pitch of 1 GiB", in_2d, far_rows},
                        way{"a 3-D copy of every slice", in_3d, every_row},
                        way{"a 3-D copy across 2 GiB", in_3d, around_2_gib},
                        way{"a 3-D copy across 4 GiB", in_3d, around_4_gib},
                        way{"a graph's 3-D copy across 4 GiB", in_graph<in_3d>, around_4_gib}};
  std::vector<bench::test_case> all;
  const auto add = [&](const way& one, const char* where, route direction, bool pinned) {
    all.push_back({sample::format("{}, {}", one.name, where),
                   [=](const trial& on) { copy(on, one.how, one.part, direction, pinned); }});
  };
  add(ways[0], "from pageable memory", route::up, false);
  add(ways[0], "to pageable memory", route::down, false);
  for (const way& one : ways) {
    add(one, "within the GPU", route::within, false);
    add(one, "from pinned memory", route::up, true);
    add(one, "to pinned memory", route::down, true);
  }
  for (const auto& [name, part] : {std::pair{"a fill of over 4 GiB", whole},
                                   std::pair{"a 2-D fill with a pitch of 1 GiB", far_rows},
                                   std::pair{"a 3-D fill of every slice", every_row}}) {
    all.push_back({name, [part = part](const trial& on) { fill(on, part, false); }});
    all.push_back({sample::format("{}, in a graph", name),
                   [part = part](const trial& on) { fill(on, part, true); }});
  }
  all.push_back({"an array's rows past 4 GiB, from the GPU",
                 [](const trial& on) { array_rows(on, 1, false); }});
  all.push_back({"an array's rows past 4 GiB, and the host",
                 [](const trial& on) { array_rows(on, 1, true); }});
  all.push_back(
      {"past 4 GiB, a mip level from the GPU", [](const trial& on) { array_rows(on, 2, false); }});
  all.push_back({"past 4 GiB, one row of a mip level and the host",
                 [](const trial& on) { array_rows(on, 2, true, true); }});
  all.push_back({"past 4 GiB, many rows of a mip level and the host",
                 [](const trial& on) { array_rows(on, 2, true); }});
  return all;
}

void large_offsets(const sample::context& run) {
  // The size is the point, so one that was halved to fit is of no use, and nor is a small --size.
  // It holds three buffers, and leaves the room of a fourth to the samples that run beside it.
  run.require(run.harness.bytes_that_fit({4, 1, region_bytes}) >= region_bytes,
              "buffers of over 4 GiB, with room for four on the GPU and one on the host", "less");
  bench::run_cases(run, "large_offsets", cases());
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, large_offsets, bench::serve<cases>, {bench::case_flag()});
}
