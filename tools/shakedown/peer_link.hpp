// The names of peer metrics hold ordinals: pool_0_to_1, or plain_2_to_3_two_way.
#pragma once

#include "text.hpp"

#include <optional>
#include <string>

namespace shakedown {

struct peer_link {
  std::string kind;
  int from{};
  int to{};
  std::string suffix;

  [[nodiscard]] std::string name() const { return format("{}_{}_to_{}{}", kind, from, to, suffix); }
};

inline std::optional<peer_link> parse_peer_link(const std::string& name) {
  const std::size_t middle = name.find("_to_");
  if (middle == std::string::npos || middle == 0) {
    return std::nullopt;
  }
  const std::size_t first = name.rfind('_', middle - 1);
  const std::size_t rest = name.find('_', middle + 4);
  const peer_link link{name.substr(0, first), leading_number(name.substr(first + 1)),
                       leading_number(name.substr(middle + 4)),
                       rest == std::string::npos ? "" : name.substr(rest)};
  return link.name() == name ? std::optional{link} : std::nullopt;
}

} // namespace shakedown
