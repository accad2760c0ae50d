#include <core/code.hpp>

namespace core {
namespace {

status status_of(severity level) {
  switch (level) {
  case severity::warning:
    return status::pass;
  case severity::skip:
    return status::skip;
  case severity::usage:
    return status::usage;
  case severity::mismatch:
    return status::mismatch;
  case severity::error:
    break;
  }
  return status::error;
}

} // namespace

code code::named(std::string_view key) {
  code found = "bug";
  for (std::size_t i = 0; i < code_table.size(); ++i) {
    if (code_table[i].key == key) {
      found.index_ = i;
    }
  }
  return found;
}

code code::of_cuda_error(int error) {
  code found = "cuda_error";
  for (std::size_t i = 0; i < code_table.size(); ++i) {
    if (error != cudaSuccess && code_table[i].cuda_error == error) {
      found.index_ = i;
    }
  }
  return found;
}

verdict verdict_of(code which, std::string reason) {
  const code_row& row = which.row();
  return {status_of(row.severity), std::string{row.name()}, std::move(reason),
          std::string{row.cause}, std::string{row.next}};
}

} // namespace core
