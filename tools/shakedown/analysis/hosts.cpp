#include "analysis/hosts.hpp"

#include "os/paths.hpp"
#include "os/reading.hpp"
#include "text/refusal.hpp"

#include <algorithm>
#include <cctype>
#include <set>

namespace shakedown {
namespace {

constexpr std::size_t longest_name = 255;

[[noreturn]] void refuse(const std::string& word, std::string_view why) {
  throw refusal{format("--expect-hosts: {:?} {}", word.substr(0, 100), why)};
}

std::string canonical(std::string host) {
  std::ranges::transform(host, host.begin(), [](unsigned char c) { return std::tolower(c); });
  return host.ends_with('.') ? host.substr(0, host.size() - 1) : host;
}

std::string short_name(const std::string& host) {
  return host.substr(0, host.find('.'));
}

// A comma between brackets belongs to the range.
words words_of(const std::string& line) {
  words found(1);
  bool in_range = false;
  for (const char c : line.substr(0, line.find('#'))) {
    in_range = c == '[' || (in_range && c != ']');
    if (c != ' ' && c != '\t' && (c != ',' || in_range)) {
      found.back() += c;
    } else if (!in_range && !found.back().empty()) {
      found.emplace_back();
    }
  }
  // An MPI hostfile adds slots=8.
  std::erase_if(found, [](const std::string& word) { return word.empty() || mentions(word, "="); });
  return found;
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

host_list read_hosts(const words& entries) {
  host_list hosts;
  std::size_t named = 0; // with the repeats, which take time too
  for (const std::string& entry : entries) {
    const std::size_t earlier = named;
    for (const std::string& line : split(names_file(entry) ? read_text(entry) : entry, "\r\n")) {
      for (const std::string& word : words_of(line)) {
        const words names = expand(bare(word));
        for (const std::string& name : names) {
          hosts.try_emplace(canonical(name), name);
        }
        named += names.size();
        // PBS lists a host once for each of its cores.
        if (hosts.size() > most_hosts || named > 100 * most_hosts) {
          refuse(entry, format("names more than the limit of {} hosts", most_hosts));
        }
      }
    }
    if (named == earlier || hosts.contains("")) {
      refuse(entry, "names no host");
    }
  }
  return hosts;
}

// Schedulers say node7 where the host says node7.example.org, and the other way round.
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
