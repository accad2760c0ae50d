#include <core/json_input.hpp>

#include <core/format.hpp>

#include <algorithm>
#include <cmath>

namespace core {
namespace {

// Before parsing, since copying or printing a deep value would overflow the stack.
void check_nesting(std::string_view text, int deepest) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i) {
        i += text[i] == '\\' ? 1 : 0;
      }
    } else if (c == ']' || c == '}') {
      --depth;
    } else if ((c == '[' || c == '{') && ++depth > deepest) {
      throw bad_json{core::format("is nested deeper than the limit of {} levels", deepest)};
    }
  }
}

template <json::value_t Type>
const json& container_in(const json& object, std::string_view key) {
  static const json empty(Type);
  const json* found = find_member(object, key);
  if (found == nullptr || found->is_null()) {
    return empty;
  }
  if (found->type() != Type) {
    throw bad_member(object, key);
  }
  return *found;
}

} // namespace

json parse_object(std::string_view text, int deepest) try {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    throw bad_json{"is empty"};
  }
  check_nesting(text, deepest);
  json parsed = json::parse(text);
  if (!parsed.is_object()) {
    throw bad_json{"is not in Shakedown's format: it is not a JSON object"};
  }
  return parsed;
} catch (const json::parse_error& error) {
  throw bad_json{error.byte > text.size()
                     ? "is truncated: it ends in the middle of its JSON"
                     : core::format("is not valid JSON, at byte {}", error.byte)};
} catch (const json::out_of_range&) {
  throw bad_json{"holds a number that is too large"};
}

void check_schema(const json& object) {
  const auto schema = required<double>(object, "schema");
  if (schema > 1) {
    throw bad_json{
        core::format("has the newer schema {}; this release reads 1, so upgrade it", schema)};
  }
  if (schema != 1) {
    throw bad_json{core::format("is not in Shakedown's format: there is no schema {}", schema)};
  }
}

const json* find_member(const json& object, std::string_view key) {
  const auto found = object.find(key);
  return found == object.end() ? nullptr : &*found;
}

bool has(const json& object, std::string_view key) {
  const json* found = find_member(object, key);
  return found != nullptr && !found->is_null();
}

const json& array_in(const json& object, std::string_view key) {
  return container_in<json::value_t::array>(object, key);
}

const json& object_in(const json& object, std::string_view key) {
  return container_in<json::value_t::object>(object, key);
}

template <>
std::optional<bool> as(const json& value) {
  return value.is_boolean() ? std::optional{value.get<bool>()} : std::nullopt;
}

template <>
std::optional<double> as(const json& value) {
  return value.is_number() ? std::optional{value.get<double>()} : std::nullopt;
}

// A program that has only doubles, such as jq, may have saved the file.
template <>
std::optional<std::uint64_t> as(const json& value) {
  if (value.is_number_unsigned()) {
    return value.get<std::uint64_t>();
  }
  const auto number = as<double>(value);
  if (!number) {
    return std::nullopt;
  }
  return static_cast<std::uint64_t>(std::clamp(*number, 0.0, std::nextafter(0x1p64, 0)));
}

template <>
std::optional<std::string> as(const json& value) {
  return value.is_string() ? std::optional{value.get<std::string>()} : std::nullopt;
}

namespace {

template <class T>
std::optional<std::vector<T>> as_list(const json& value) {
  if (!value.is_array()) {
    return std::nullopt;
  }
  std::vector<T> list;
  for (const json& element : value) {
    const auto one = as<T>(element);
    if (!one) {
      return std::nullopt;
    }
    list.push_back(*one);
  }
  return list;
}

} // namespace

template <>
std::optional<std::vector<std::string>> as(const json& value) {
  return as_list<std::string>(value);
}

template <>
std::optional<std::vector<double>> as(const json& value) {
  return as_list<double>(value);
}

bad_json bad_member(const json& object, std::string_view key) {
  return bad_json{
      core::format("is not in Shakedown's format: \"{}\" {}", key,
                   find_member(object, key) == nullptr ? "is missing" : "has the wrong type")};
}

} // namespace core
