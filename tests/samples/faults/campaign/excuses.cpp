#include "excuses.hpp"

#include <regex>
#include <stdexcept>

namespace fault {

bool excuse::covers(const trial& tried) const {
  // An error, a stall or a death can always be noticed.
  return tried.expected == ending::mismatch && fault == to_string({tried.faults.back()}) &&
         step == tried.victim.step;
}

std::vector<excuse> read_excuses(std::istream& list, const std::string& sample) {
  const std::regex form{R"((\w+) \| (\S+) \| (\S.*) \| (\S.*))"};
  std::vector<excuse> excuses;
  for (std::string line; std::getline(list, line);) {
    if (line.empty() || line.starts_with('#')) {
      continue;
    }
    std::smatch parts;
    if (!std::regex_match(line, parts, form)) {
      throw std::runtime_error{"an excuse must be \"sample | fault | step | reason\": " + line};
    }
    if (parts[1] == sample) {
      excuses.push_back({parts[2], parts[3], parts[4]});
    }
  }
  return excuses;
}

} // namespace fault
