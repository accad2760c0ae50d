#include "protocol.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <sstream>
#include <stdexcept>

namespace fault {
namespace {

constexpr auto kind_names =
    std::to_array<std::string_view>({"copy", "fill", "launch", "graph", "wait", "record", "signal",
                                     "update", "sync", "alloc", "grant", "other"});

constexpr auto action_names = std::to_array<std::string_view>(
    {"none", "drop", "shorten", "flip", "error", "stall", "kill", "hold", "misplace", "hurry"});

template <class Enum, class Names>
std::optional<Enum> named(const Names& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt
                              : std::optional{static_cast<Enum>(found - names.begin())};
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream in{text};
  for (std::string part; std::getline(in, part, separator);) {
    parts.push_back(part);
  }
  return parts;
}

fault parse_fault(const std::string& text) {
  const auto parts = split(text, ':');
  if (parts.size() == 3 || (parts.size() == 4 && parts[3] == "child")) {
    const action what = named<action>(action_names, parts[0]).value_or(action::none);
    const std::string& target = parts[1];
    const char* last = parts[2].data() + parts[2].size();
    unsigned number = 0;
    if (what != action::none && std::from_chars(parts[2].data(), last, number).ptr == last &&
        number > 0 &&
        (named<kind>(kind_names, target) || target == "call" || target.starts_with("cu"))) {
      return {what, target, number, parts.size() == 4};
    }
  }
  throw std::invalid_argument{'"' + text +
                              "\" is not ACTION:TARGET:N[:child], such as drop:copy:3"};
}

} // namespace

std::string_view name_of(kind value) {
  return kind_names.at(static_cast<std::size_t>(value));
}

std::string_view name_of(action value) {
  return action_names.at(static_cast<std::size_t>(value));
}

std::vector<fault> parse_faults(const std::string& text) {
  std::vector<fault> faults;
  for (const std::string& part : split(text, ',')) {
    faults.push_back(parse_fault(part));
  }
  return faults;
}

std::string to_string(const std::vector<fault>& faults) {
  std::ostringstream out;
  for (const fault& one : faults) {
    out << (&one == faults.data() ? "" : ",") << name_of(one.what) << ':' << one.target << ':'
        << one.number << (one.in_child ? ":child" : "");
  }
  return out.str();
}

std::string to_line(const operation& call) {
  std::ostringstream out;
  out << prefix << (call.in_child ? "child " : "parent ") << name_of(call.type) << ' '
      << call.number << ' ' << call.function << std::hex << ' ' << call.site << ' ' << call.stream
      << ' ' << call.event << '\n';
  return out.str();
}

std::optional<operation> from_line(const std::string& line) {
  if (!line.starts_with(prefix)) {
    return std::nullopt;
  }
  std::istringstream in{line.substr(prefix.size())};
  operation call;
  std::string process;
  std::string type;
  in >> process >> type >> call.number >> call.function >> std::hex >> call.site >> call.stream >>
      call.event;
  const auto known = named<kind>(kind_names, type);
  if (!in || !known) {
    return std::nullopt;
  }
  call.type = *known;
  call.in_child = process == "child";
  return call;
}

std::string fired_line(const fault& one) {
  return std::string{prefix} + "fired " + to_string({one}) + '\n';
}

std::string placed_line(int device) {
  return std::string{prefix} + "allocated on simulated GPU " + std::to_string(device) + '\n';
}

} // namespace fault
