// What one process tells another about a tensor, and its byte format. There is no CUDA here.
// README.md gives the layout. A later version may add to it, and must go on reading this one.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>

namespace ipc {

/// A tensor cannot be shared, for a reason that is not a fault of the driver.
struct error : std::runtime_error {
  using runtime_error::runtime_error;
};

enum class element_type : std::uint8_t { u8 = 1, u32 = 2, i32 = 3, f16 = 4, f32 = 5, f64 = 6 };

inline std::uint64_t size_of(element_type type) {
  switch (type) {
  case element_type::u8:
    return 1;
  case element_type::f16:
    return 2;
  case element_type::u32:
  case element_type::i32:
  case element_type::f32:
    return 4;
  case element_type::f64:
    return 8;
  }
  throw error{"the element type " + std::to_string(static_cast<int>(type)) + " is not known"};
}

struct layout {
  element_type type{};
  std::uint64_t rows{};
  std::uint64_t columns{}; // in elements
  std::uint64_t pitch{};   // in bytes, from one row to the next

  bool operator==(const layout&) const = default;
};

struct descriptor {
  std::array<char, 16> device_uuid{}; // each process numbers the GPUs in its own way
  std::array<char, 64> handle{};      // names a whole allocation,
  std::uint64_t offset{};             // so the slice's place in it travels too, in bytes
  ipc::layout layout{};
  std::uint64_t exporter{}; // a random number for the process; pids repeat between containers

  bool operator==(const descriptor&) const = default;
};

/// Throws unless the tensor is aligned, and lies within `bytes`. No sum or product here can wrap.
inline void check_fits(const descriptor& tensor, std::uint64_t bytes) {
  const auto [type, rows, columns, pitch] = tensor.layout;
  const std::uint64_t element = size_of(type);
  if (rows == 0 || columns == 0 || columns > pitch / element) {
    throw error{"the tensor is empty, or its rows are longer than its pitch"};
  }
  if (tensor.offset % element != 0 || pitch % element != 0) {
    throw error{"the tensor's offset or pitch is not a whole number of elements"};
  }
  const std::uint64_t row = columns * element; // the last row needs no padding
  if (tensor.offset > bytes || row > bytes - tensor.offset ||
      rows - 1 > (bytes - tensor.offset - row) / pitch) {
    throw error{"the tensor's shape exceeds its allocation of " + std::to_string(bytes) + " bytes"};
  }
}

namespace wire {

static_assert(std::endian::native == std::endian::little, "as is every host that CUDA 13 runs on");

inline constexpr std::array magic{'C', 'U', 'T', 'E', 'N', 'S', 'O', 'R'};
inline constexpr std::uint32_t version = 1;
inline constexpr std::size_t size = 137;

/// The CRC-32 of zlib, which every language has.
inline std::uint32_t checksum(std::span<const std::byte> bytes) {
  std::uint32_t crc = ~0U;
  for (const std::byte byte : bytes) {
    crc ^= std::to_integer<std::uint32_t>(byte);
    for (int bit = 0; bit < 8; ++bit) {
      crc = (crc >> 1U) ^ ((crc & 1U) * 0xEDB88320U);
    }
  }
  return ~crc;
}

/// The one list of the fields, in order, for both writing and reading.
void each_field(auto& tensor, const auto& visit) {
  visit(tensor.device_uuid);
  visit(tensor.handle);
  visit(tensor.exporter);
  visit(tensor.offset);
  visit(tensor.layout.rows);
  visit(tensor.layout.columns);
  visit(tensor.layout.pitch);
  visit(tensor.layout.type);
}

} // namespace wire

using encoded = std::array<std::byte, wire::size>;

inline encoded encode(const descriptor& tensor) {
  encoded bytes{};
  std::size_t at = 0;
  const auto put = [&](const auto& field) {
    std::memcpy(&bytes[at], &field, sizeof field);
    at += sizeof field;
  };
  put(wire::magic);
  put(wire::version);
  wire::each_field(tensor, put);
  put(wire::checksum(std::span{bytes}.first(at)));
  return bytes;
}

/// The checksum catches damage, and not forgery: take descriptors only from a process you trust.
inline descriptor decode(std::span<const std::byte> bytes) {
  std::size_t at = 0;
  const auto get = [&](auto& field) {
    if (sizeof field > bytes.size() - at) {
      throw error{"the descriptor is truncated, at " + std::to_string(bytes.size()) + " bytes"};
    }
    std::memcpy(&field, &bytes[at], sizeof field);
    at += sizeof field;
  };
  std::array<char, 8> magic{};
  get(magic);
  if (magic != wire::magic) {
    throw error{"this is not a tensor descriptor"};
  }
  std::uint32_t version = 0;
  get(version);
  if (version != wire::version) {
    throw error{"the descriptor has version " + std::to_string(version) + ", which is not known"};
  }
  descriptor tensor;
  wire::each_field(tensor, get);
  const std::uint32_t expected = wire::checksum(bytes.first(at));
  std::uint32_t checksum = 0;
  get(checksum);
  if (at != bytes.size()) {
    throw error{"the descriptor is oversized: it goes on after " + std::to_string(at) + " bytes"};
  }
  if (checksum != expected) {
    throw error{"the descriptor is corrupt: its checksum is wrong"};
  }
  check_fits(tensor, PTRDIFF_MAX); // only the driver knows the real size, once it is mapped
  return tensor;
}

} // namespace ipc
