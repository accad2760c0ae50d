// JSON from outside, with errors that say what is wrong with it.
#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace core {

/// Not ordered_json, which takes quadratic time to read a large object.
using json = nlohmann::json;

/// Its message continues a sentence about the input: "is empty".
struct bad_json : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr int deepest_nesting = 32;

/// Of a key that is repeated, the last counts.
json parse_object(std::string_view text, int deepest = deepest_nesting);

/// Refuses all but schema 1.
void check_schema(const json& object);

/// Nothing if it is absent, or `object` is none.
const json* find_member(const json& object, std::string_view key);

/// It is there, and is not null.
bool has(const json& object, std::string_view key);

/// One that is absent or null reads as empty.
const json& array_in(const json& object, std::string_view key);
const json& object_in(const json& object, std::string_view key);

/// Nothing if it has another type.
template <class T>
std::optional<T> as(const json& value) = delete;
template <>
std::optional<bool> as(const json& value);
template <>
std::optional<double> as(const json& value);
template <>
std::optional<std::uint64_t> as(const json& value);
template <>
std::optional<std::string> as(const json& value);
template <>
std::optional<std::vector<std::string>> as(const json& value);
template <>
std::optional<std::vector<double>> as(const json& value);

/// The error for a key that is missing, or else has the wrong type.
bad_json bad_member(const json& object, std::string_view key);

template <class T>
T required(const json& object, std::string_view key) {
  const json* found = find_member(object, key);
  std::optional<T> value = found != nullptr ? as<T>(*found) : std::nullopt;
  if (!value) {
    throw bad_member(object, key);
  }
  return *std::move(value);
}

template <class T>
T optional(const json& object, std::string_view key, const T& fallback = {}) {
  return has(object, key) ? required<T>(object, key) : fallback;
}

} // namespace core
