// A row of the table of codes, chosen at compile time:
//
//   throw core::failure{core::verdict_of("egl_error", "eglInitialize failed")};
#pragma once

#include <core/code_table.hpp>
#include <core/verdict.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace core {

class code {
public:
  /// A key that is not in the table does not compile.
  consteval code(const char* key) {
    while (code_table[index_].key != key) {
      if (++index_ == code_table.size()) {
        this_code_is_not_in_the_table();
      }
    }
  }

  /// For a key that a lesson threw. One that is not in the table is a bug.
  static code named(std::string_view key);

  /// The code for an error of the driver or the runtime.
  static code of_cuda_error(int error);

  [[nodiscard]] const code_row& row() const { return code_table[index_]; }

  /// For a code that was read from a result.
  bool operator==(std::string_view name) const { return row().name() == name; }

private:
  static void this_code_is_not_in_the_table(); // not constexpr, so the compiler prints its name

  std::size_t index_ = 0;
};

/// `reason` is what happened, with the evidence. The table gives the rest.
verdict verdict_of(code which, std::string reason);

} // namespace core
