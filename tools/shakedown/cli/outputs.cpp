#include "cli/outputs.hpp"

#include "os/output_file.hpp"
#include "os/paths.hpp"
#include "os/reading.hpp"
#include "text/refusal.hpp"
#include "text/text.hpp"

namespace shakedown {
namespace {

// A result that is damaged or empty counts too: it is all that a failed node may have left.
bool may_be_result(const std::string& path) {
  if (!file_exists(path)) {
    return false;
  }
  std::string text = contents(path);
  // An editor may have saved it with a byte order mark, or as UTF-16.
  text.erase(0, text.find_first_not_of(std::string_view{" \t\r\n\xef\xbb\xbf\xfe\xff\0", 10}));
  const bool is_export = text.starts_with('<') || text.starts_with("# HELP");
  return text.starts_with('{') || (path.ends_with(".json") && !is_export);
}

} // namespace

void output_plan::protect(const std::string& path, const std::string& what) {
  taken_.emplace(resolve(path), what);
}

output_file output_plan::add(const std::string& flag, const std::string& pattern,
                             output_kind kind) {
  output_file file{pattern};
  if (const auto [found, is_new] = taken_.emplace(file.path(), "the output of " + flag); !is_new) {
    throw refusal{
        format("{}: {} is {}, and would be overwritten", flag, file.path(), found->second)};
  }
  if (kind != output_kind::result && may_be_result(file.path())) {
    throw refusal{format("{0}: {1} looks like a result, and would be overwritten; {0} takes the "
                         "name of the file to write",
                         flag, file.path())};
  }
  return file;
}

} // namespace shakedown
