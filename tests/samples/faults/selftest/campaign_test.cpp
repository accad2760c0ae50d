// Whole campaigns against host_sample: the harness passes a sound sample, and bites a weak one.
#include <support/command.hpp>

#include <doctest/doctest.h>

namespace {

using test::contains;

test::outcome campaign(const std::string& flaw, const std::string& excuses = "",
                       const std::vector<std::string>& flags = {}) {
  const test::scratch_folder folder;
  folder.write("excused.txt", excuses);
  test::command what{{FAULT_CAMPAIGN, HOST_SAMPLE, "--driver", FAULT_DRIVER, "--excuses",
                      folder.path() / "excused.txt"},
                     {{"FLAW", flaw}, {"LD_LIBRARY_PATH", FAKE_DRIVER_FOLDER}}};
  what.arguments.insert(what.arguments.end(), flags.begin(), flags.end());
  return test::run(what);
}

void expect(const test::outcome& end, int exit_code, const std::string& text) {
  INFO(end.out);
  CHECK(end.exit_code == exit_code);
  CHECK(contains(end.out, text));
}

constexpr const char* excuse = "host_sample | drop:fill:2 | 1. Copy three times | nothing reads it";

} // namespace

TEST_CASE("a sound sample catches every fault") {
  // Five errors, five drops, four shortened and four flipped copies, and one stall.
  expect(campaign(""), 0, "host_sample: 19 injected, 19 caught, 0 excused");
}

TEST_CASE("a sample that compares too little fails") {
  expect(campaign("checks_one_word"), 1, "FAILED shorten:copy:1");
}

TEST_CASE("a sample that ignores errors fails, although it ends in a mismatch") {
  expect(campaign("ignores_errors"), 1, "FAILED error:copy:1");
}

TEST_CASE("an excuse covers its one survivor, and must be needed") {
  expect(campaign("unchecked_fill"), 1, "FAILED drop:fill:2");
  expect(campaign("unchecked_fill", excuse), 0, "21 injected, 20 caught, 1 excused");
  expect(campaign("", excuse), 1, "is not needed");
  expect(campaign("", "host_sample | drop:fill:2 | 1. Copy three times | "), 1, "reason");
}

TEST_CASE("a clean run must show what it is expected to") {
  expect(campaign("", "", {"--must-see", "cuGraphLaunch"}), 1, "never called cuGraphLaunch");
  expect(campaign("", "", {"--expect-skip", "peers"}), 1, "did not skip");
}
