// Random programs, what they must compute, and how one that fails is made small. It needs no CUDA.
// Every step is valid by itself, so any part of a program is a program too.
#pragma once

#include <sample/pattern.hpp>

#include <random>

namespace programs {

inline constexpr std::size_t buffer_bytes = 256U << 10U;
inline constexpr std::size_t streams = 3;
inline constexpr std::size_t most_rows = 8;
inline constexpr std::size_t widest_array = 4096;

inline constexpr std::array buffer_names{"pinned", "registered", "device",
                                         "pool",   "managed",    "virtual"};
inline constexpr std::size_t buffers = buffer_names.size();
inline constexpr std::size_t host_buffers = 2; // the first ones

// A graph cannot hold the last two.
enum class op : std::uint8_t {
  copy,
  copy_2d,
  copy_3d,
  through_array,
  through_pool,
  fill,
  fill_2d,
  kernel,
  host_function,
  batch,
  through_pageable
};
inline constexpr std::array op_names{"copy",
                                     "2-D copy",
                                     "3-D copy",
                                     "copy through an array",
                                     "copy through a pool",
                                     "fill",
                                     "2-D fill",
                                     "kernel",
                                     "host function",
                                     "batch of copies",
                                     "copy through pageable memory"};

/// Neighbours of the same manner share a graph. One that is updated first runs with earlier().
enum class manner : std::uint8_t { direct, captured, updated };

struct place {
  std::size_t buffer, offset, pitch;
};

struct step {
  op what{};
  manner how{};
  std::size_t stream{};
  place to{}, from{};
  std::size_t width{}, rows{};
  std::uint8_t value{};

  /// The same shape, with other addresses and another value.
  [[nodiscard]] step earlier() const {
    step other = *this;
    other.to.offset /= 2;
    other.from.offset /= 3;
    other.value = static_cast<std::uint8_t>(~value);
    return other;
  }
};

using program = std::vector<step>;
using memory = std::array<std::vector<std::uint8_t>, buffers>;

/// What kernels and host functions compute. Leaving one out, repeating or reordering it shows.
__host__ __device__ constexpr std::uint8_t blend(std::uint8_t old, std::uint8_t other,
                                                 std::uint8_t value) {
  return static_cast<std::uint8_t>((3 * old) + other + value);
}

/// The distributions of <random> differ between libraries, and a seed must mean one program.
inline program generate(std::uint64_t seed, std::span<const manner> manners) {
  std::mt19937_64 random{seed};
  const auto below = [&](std::size_t end) { return random() % end; };
  // Sizes of every magnitude, since a driver takes other paths for small and for aligned ones.
  const auto up_to = [&](std::size_t most) {
    const std::size_t any = 1 + below(std::max<std::size_t>(1, most >> below(14)));
    return below(3) == 0 && any >= 256 ? any / 256 * 256 : any;
  };
  program steps(20 + below(40));
  manner how = manners[0];
  for (step& one : steps) {
    how = below(6) == 0 ? manners[below(manners.size())] : how;
    one.how = how;
    one.what = static_cast<op>(below(op_names.size() - (how == manner::direct ? 0 : 2)));
    if (how == manner::updated && one.what == op::through_pool) {
      one.what = op::copy; // a driver that moved such memory wrongly would fault the GPU
    }
    const bool pitched =
        one.what == op::copy_2d || one.what == op::copy_3d || one.what == op::through_array;
    const bool flat = !pitched && one.what != op::fill_2d && one.what != op::batch;
    one.stream = below(streams);
    one.rows = flat ? 1 : 1 + below(most_rows);
    one.width = up_to(one.what == op::through_array ? widest_array : buffer_bytes / 2 / one.rows);
    one.value = static_cast<std::uint8_t>(1 + below(254));
    const std::size_t choices = one.what == op::host_function ? host_buffers : buffers;
    one.to.buffer = below(choices);
    one.from.buffer = (one.to.buffer + 1 + below(choices - 1)) % choices;
    for (place* side : {&one.to, &one.from}) {
      side->pitch = one.width - 1 + up_to(buffer_bytes / 4 / one.rows);
      if (pitched && side->buffer >= host_buffers) { // a copy may refuse any other pitch on the GPU
        side->pitch = (side->pitch + 511) / 512 * 512;
      }
      side->offset = up_to(buffer_bytes - (side->pitch * one.rows));
      side->offset -= below(2);
    }
  }
  return steps;
}

/// Calls run(steps) for each stretch of one manner.
void for_each_stretch(const program& steps, const auto& run) {
  for (auto first = steps.begin(); first != steps.end();) {
    const auto end =
        std::find_if(first, steps.end(), [&](const step& one) { return one.how != first->how; });
    run(program{first, end});
    first = end;
  }
}

inline program earlier(program steps) {
  std::ranges::transform(steps, steps.begin(), &step::earlier);
  return steps;
}

inline void apply(const program& steps, memory& all) {
  for (const step& one : steps) {
    const bool fills = one.what == op::fill || one.what == op::fill_2d;
    const bool blends = one.what == op::kernel || one.what == op::host_function;
    for (std::size_t row = 0; row < one.rows; ++row) {
      std::uint8_t* to = &all.at(one.to.buffer).at(one.to.offset + (row * one.to.pitch));
      const std::uint8_t* from =
          &all.at(one.from.buffer).at(one.from.offset + (row * one.from.pitch));
      for (std::size_t i = 0; i < one.width; ++i) {
        const std::uint8_t source = blends ? blend(to[i], from[i], one.value) : from[i];
        to[i] = fills ? one.value : source;
      }
    }
  }
}

inline memory model(const program& steps, memory all) {
  for_each_stretch(steps, [&](const program& stretch) {
    if (stretch[0].how == manner::updated) {
      programs::apply(earlier(stretch), all);
    }
    programs::apply(stretch, all);
  });
  return all;
}

/// Leaves out ever smaller stretches, for as long as the program still fails.
program shrink(program steps, const auto& fails) {
  for (std::size_t length = (steps.size() + 1) / 2; length > 0;) {
    const std::size_t before = steps.size();
    for (std::size_t first = 0; first + length <= steps.size();) {
      program fewer = steps;
      const auto start = fewer.begin() + static_cast<std::ptrdiff_t>(first);
      fewer.erase(start, start + static_cast<std::ptrdiff_t>(length));
      if (fails(fewer)) {
        steps = fewer;
      } else {
        first += length;
      }
    }
    length = steps.size() == before ? length / 2 : length;
  }
  return steps;
}

inline std::string describe(const program& steps) {
  constexpr std::array manners{"", ", in a graph", ", in an updated graph"};
  const auto where = [](const place& side) {
    return sample::format("{}+{} (pitch {})", buffer_names.at(side.buffer), side.offset,
                          side.pitch);
  };
  std::string text;
  for (const step& one : steps) {
    const bool fills = one.what == op::fill || one.what == op::fill_2d;
    text += sample::format(" [stream {}{}: {} of {} x {} bytes to {}{}]", one.stream,
                           manners.at(static_cast<std::size_t>(one.how)),
                           op_names.at(static_cast<std::size_t>(one.what)), one.rows, one.width,
                           where(one.to), fills ? "" : " from " + where(one.from));
  }
  return text;
}

} // namespace programs
