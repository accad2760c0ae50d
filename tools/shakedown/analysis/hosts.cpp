#include "analysis/hosts.hpp"

#include "os/paths.hpp"
#include "os/reading.hpp"
#include "text/refusal.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <stdexcept>

namespace shakedown {
namespace {

constexpr std::size_t longest_name = 255;

[[noreturn]] void refuse(const std::string& word, std::string_view why) {
  throw std::invalid_argument{format("{:?} {}", word.substr(0, 100), why)};
}

// What stands between brackets is never split, and quotes are dropped.
words cells_of(const std::string& line, std::string_view separators) {
  words found(1);
  bool in_range = false;
  for (const char c : line.substr(0, line.find('#'))) {
    in_range = c == '[' || (in_range && c != ']');
    if (!in_range && separators.find(c) != std::string_view::npos) {
      found.emplace_back();
    } else if (c != '"' && c != '\'' && !(c == ' ' && found.back().ends_with(','))) {
      found.back() += c;
    }
  }
  return found;
}

words words_of(const std::string& line, std::string_view separators = " \t,;") {
  words found = cells_of(line, separators);
  std::erase(found, "");
  return found;
}

// An MPI hostfile adds slots=8, and slurm.conf says NodeName=n04 CPUs=64 Feature=a,b.
words hosts_on(const std::string& line) {
  words found;
  const words fields = words_of(line, " \t");
  const auto named = std::ranges::find_if(
      fields, [](const std::string& field) { return canonical(field).starts_with("nodename="); });
  if (named != fields.end()) {
    const std::string names = named->substr(named->find('=') + 1);
    return names == "DEFAULT" ? words{} : words_of(names);
  }
  for (const std::string& field : fields) {
    if (!mentions(field, "=")) {
      const words names = words_of(field);
      found.insert(found.end(), names.begin(), names.end());
    }
  }
  if (found.empty() && mentions(join(fields), "=")) {
    refuse(line, "names no host");
  }
  return found;
}

// A row of a spreadsheet if `heading` is one, and otherwise of sinfo's or kubectl's columns.
words row_under(const std::string& heading, const std::string& line) {
  if (heading.find_first_of(",;") == std::string::npos) {
    return words_of(line, " \t");
  }
  words cells = cells_of(line, ",;");
  for (std::string& cell : cells) {
    cell = join(split(cell, " \t"), " ");
  }
  return cells;
}

bool is_title(const std::string& cell) {
  const words titles{"name", "nodelist", "host", "hosts", "hostname", "hostnames"};
  return cell == "Node" || cell == "NODE" || std::ranges::count(titles, canonical(cell)) > 0;
}

words column_under(const std::string& heading, std::span<const std::string> rows) {
  const words titles = row_under(heading, heading);
  const auto title = std::ranges::find_if(titles, is_title);
  const auto column = static_cast<std::size_t>(title - titles.begin());
  words found;
  for (const std::string& line : rows) {
    words cells = row_under(heading, line);
    cells.resize(titles.size());
    if (&line == &rows.back() && canonical(cells[0]) == "total") {
      break;
    }
    if (cells[column].empty() && *title != "NODELIST") { // a partition may have no node
      refuse(line, format("has nothing under {}", *title));
    }
    found.push_back(cells[column]);
  }
  return found;
}

// A title has several words, of which one has a capital and no digit. Any other line may be hosts,
// which must not be dropped.
void refuse_unless_title(const std::string& line) {
  const words all = words_of(line);
  if (all.size() == 1 || std::ranges::none_of(all, [](const std::string& word) {
        return std::ranges::any_of(word, [](char c) { return 'A' <= c && c <= 'Z'; }) &&
               word.find_first_of("0123456789") == std::string::npos;
      })) {
    refuse(line, "stands above a heading, and may be a title or hosts; remove one of the two");
  }
}

// Under a heading, only one column has hosts. Above it may stand a title, or sinfo's date.
words lines_with_hosts(const std::string& text) {
  constexpr std::size_t most_above = 4;
  words lines = split(text, "\r\n");
  std::erase_if(lines, [](const std::string& line) {
    return words_of(line).empty() || line.starts_with("```");
  });
  for (std::size_t at = 0; at < lines.size() && at <= most_above; ++at) {
    const words cells = row_under(lines[at], lines[at]);
    if (cells.size() > 1 && std::ranges::any_of(cells, is_title)) {
      std::ranges::for_each(std::span{lines}.first(at), refuse_unless_title);
      return column_under(lines[at], std::span{lines}.subspan(at + 1));
    }
  }
  if (lines.size() > 1 && is_title(join(words_of(lines[0])))) {
    lines.erase(lines.begin());
  }
  return lines;
}

// "01-03,7" is 01, 02, 03 and 7.
words numbers_in(const std::string& ranges, const std::string& word, std::size_t room) {
  words numbers;
  for (const std::string& range : split(ranges, ",")) {
    const std::string from = range.substr(0, range.find('-'));
    const std::string to = range.substr(range.find('-') + 1);
    if (!is_number(from) || !is_number(to) || leading_number(from) > leading_number(to)) {
      refuse(word, "has a range that is not like [01-16,20]");
    }
    if (numbers.size() + static_cast<std::size_t>(leading_number(to) - leading_number(from)) >=
        room) {
      refuse(word, format("takes the list past the limit of {} hosts", most_hosts));
    }
    for (int number = leading_number(from); number <= leading_number(to); ++number) {
      numbers.push_back(format("{:0{}}", number, from.size()));
    }
  }
  if (numbers.empty()) {
    refuse(word, "has an empty range");
  }
  return numbers;
}

words expand(const std::string& word) {
  words names{""};
  for (std::size_t at = 0; at < word.size();) {
    const std::size_t open = std::min(word.find('[', at), word.size());
    const std::size_t close = std::min(word.find(']', at), word.size());
    if (close < open || (open < close && close == word.size())) {
      refuse(word, "has a bracket without its partner");
    }
    const words numbers = open == word.size() ? words{""}
                                              : numbers_in(word.substr(open + 1, close - open - 1),
                                                           word, most_hosts / names.size());
    if (names[0].size() + (open - at) > longest_name) {
      refuse(word, "is too long for the name of a host");
    }
    words longer;
    for (const std::string& start : names) {
      for (const std::string& number : numbers) {
        longer.push_back(format("{}{}{}", start, word.substr(at, open - at), number));
      }
    }
    names = std::move(longer);
    at = close + 1;
  }
  return names;
}

// kubectl says node/NAME, pssh USER@NAME, and MPICH NAME:8.
std::string bare(std::string word) {
  word.erase(0, word.starts_with("node/") ? 5 : word.find('@') + 1);
  if (const std::size_t colon = word.find(':');
      colon != std::string::npos && is_number(word.substr(colon + 1))) {
    word.resize(colon);
  }
  return word;
}

bool names_file(const std::string& entry) {
  const bool looks_like_one =
      (mentions(entry, "/") && !entry.starts_with("node/")) || entry.ends_with(".txt");
  return looks_like_one || (file_exists(entry) && !is_folder(entry));
}

} // namespace

host_list hosts_in(const std::string& text) {
  host_list hosts;
  std::size_t named = 0; // with the repeats, which take time too
  for (const std::string& line : lines_with_hosts(text)) {
    for (const std::string& word : hosts_on(line)) {
      const words names = expand(bare(word));
      for (const std::string& name : names) {
        if (name.find_first_of("()<>|*") != std::string::npos) {
          refuse(name, "is not the name of a host");
        }
        hosts.try_emplace(canonical(name), name);
      }
      named += names.size();
      // PBS lists a host once for each of its cores.
      if (hosts.size() > most_hosts || named > 100 * most_hosts) {
        refuse(word, format("takes the list past the limit of {} hosts", most_hosts));
      }
    }
  }
  if (hosts.empty() || hosts.contains("")) {
    refuse(text, "names no host");
  }
  return hosts;
}

host_list read_hosts(const words& entries) {
  host_list hosts;
  for (const std::string& entry : entries) {
    try {
      hosts.merge(hosts_in(names_file(entry) ? read_text(entry) : entry));
      if (hosts.size() > most_hosts) {
        refuse(entry, format("takes the list past the limit of {} hosts", most_hosts));
      }
    } catch (const std::invalid_argument& problem) {
      throw refusal{format("--expect-hosts: {}{}",
                           mentions(problem.what(), entry) ? "" : entry.substr(0, 100) + ": ",
                           problem.what())};
    }
  }
  return hosts;
}

std::vector<absentee> find_absent(const host_list& expected, const words& present) {
  std::set<std::string> full;
  std::set<std::string> shortened;
  for (const std::string& host : present) {
    full.insert(canonical(host));
    shortened.insert(short_name(canonical(host)));
  }
  std::vector<absentee> absent;
  std::map<std::string, words> claims; // on a result that has a short name
  for (const auto& [host, spelling] : expected) {
    if (full.contains(host) || shortened.contains(host)) {
      continue;
    }
    if (full.contains(short_name(host))) {
      claims[short_name(host)].push_back(spelling);
    } else {
      absent.push_back({spelling});
    }
  }
  for (const auto& [result, hosts] : claims) {
    for (const std::string& host : hosts.size() > 1 ? hosts : words{}) {
      absent.push_back({host, result});
    }
  }
  return absent;
}

} // namespace shakedown
