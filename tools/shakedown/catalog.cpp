#include "catalog.hpp"

#include "files.hpp"
#include "json_input.hpp"

#include <algorithm>

namespace shakedown {
namespace {

std::string own_folder() {
  const std::string program = resolve("/proc/self/exe");
  return program.substr(0, program.rfind('/'));
}

sample_entry read_entry(const json& entry, const std::string& folder) {
  const auto name = required<std::string>(entry, "name");
  if (name.empty() ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    throw bad_json{format("has the name {:?}, which add_sample() does not allow", name)};
  }
  return {name,
          required<std::string>(entry, "topic"),
          required<std::string>(entry, "summary"),
          optional<words>(entry, "needs"),
          optional<bool>(entry, "quick"),
          format("{}/{}", folder, name)};
}

} // namespace

bool sample_entry::named_in(const words& names) const {
  return std::ranges::any_of(names,
                             [this](const auto& one) { return one == name || one == topic; });
}

catalog read_catalog(const std::string& folder) {
  const std::string home = folder.empty() ? own_folder() : resolve(folder);
  const std::string path = home + "/samples.json";
  if (!file_exists(path)) {
    throw refusal{path + " is missing; name the folder of built samples with --samples"};
  }
  try {
    const json list = parse_object(read_text(path));
    check_schema(list);
    catalog found{
        optional<std::string>(list, "toolkit"), optional<words>(list, "architectures"), {}};
    for (const json& entry : member(list, "samples", json::value_t::array)) {
      found.samples.push_back(read_entry(entry, home));
    }
    return found;
  } catch (const bad_json& problem) {
    throw refusal{format("{} {}", path, problem.what())};
  }
}

std::string to_json(const std::vector<sample_entry>& samples) {
  json list = json::array();
  for (const sample_entry& one : samples) {
    list.push_back({{"name", one.name},
                    {"topic", one.topic},
                    {"summary", one.summary},
                    {"needs", one.needs},
                    {"quick", one.quick}});
  }
  return list.dump(2, ' ', true) + '\n';
}

} // namespace shakedown
