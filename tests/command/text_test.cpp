#include "text/text.hpp"

#include <doctest/doctest.h>

#include <array>

TEST_CASE("printable keeps text, and nothing that could drive a terminal or reorder a line") {
  CHECK(core::printable("caf\xc3\xa9 \xf0\x9f\x96\xa5") == "caf\xc3\xa9 \xf0\x9f\x96\xa5");
  CHECK(core::printable("a\nb\x1b[31m") == "a?b?[31m");
  CHECK(core::printable("\xc2\x9b") == "??");      // the one-character escape
  CHECK(core::printable("\xc0\x80\xff") == "???"); // overlong, and no UTF-8 at all
  CHECK(core::printable("\xe2\x82") == "??");      // cut short
}

TEST_CASE("a UUID is written as nvidia-smi writes it") {
  constexpr std::array<char, 16> bytes{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, '\xff'};
  CHECK(core::uuid_text(bytes) == "GPU-00010203-0405-0607-0809-0a0b0c0d0eff");
}

TEST_CASE("a shell reads a word back as the text") {
  CHECK(shakedown::shell_word("a/b-1") == "a/b-1");
  CHECK(shakedown::shell_word("") == "''");
  CHECK(shakedown::shell_word("it's $x") == R"('it'\''s $x')");
  CHECK(shakedown::shell_word("a\n") == R"($'a\012')");
}
