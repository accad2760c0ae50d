// Reads back what a kernel printed.
#pragma once

#include <sample/owner.hpp>

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <string>
#include <system_error>
#include <vector>

namespace proof {

/// The word of each line "INDEX WORD" that `work` prints. A line that came twice is doubled.
template <class Work>
std::vector<unsigned> catch_lines(std::size_t count, const Work& work) {
  std::fflush(stdout);
  std::FILE* file = std::tmpfile();
  if (file == nullptr) {
    throw std::system_error{errno, std::generic_category(), "tmpfile"};
  }
  const sample::finally close_file{[&] { std::fclose(file); }};
  // It is never given back: after an error, the lines may still come, and would spoil the verdict.
  dup2(fileno(file), STDOUT_FILENO);
  work();
  std::fflush(stdout);
  std::vector<unsigned> words(count);
  std::ifstream lines{"/proc/self/fd/" + std::to_string(fileno(file))};
  std::size_t index = 0;
  for (unsigned word = 0; lines >> index >> word && index < count;) {
    words[index] += word;
  }
  return words;
}

} // namespace proof
