// Every case also checks, in run_script, that no process and no file is left.
#include "stand_in.hpp"

#include <csignal>

TEST_CASE("values and descriptors cross, and the child's checks count") {
  CHECK(expect_end("pair", 0, "")["checks"] == 4);
}

TEST_CASE("the child gets the parent's seed and round") {
  CHECK(expect_end("pair", 0, "", {"--seed", "9", "--repeat", "3"})["checks"] == 12);
}

TEST_CASE("the child's mismatch is the parent's") {
  const auto result = expect_end("pair_child_mismatch", 1, "in the child process: the word");
  CHECK(result["step"] == "Child's work");
  CHECK(result["mismatch"]["count"] == 1);
}

TEST_CASE("a child cannot skip, or pass without checking") {
  expect_end("pair_child_fails_before_reading", 3, "needs a second chance");
  expect_end("pair_child_no_checks", 3, "checked nothing");
}

TEST_CASE("a child that dies fails the parent") {
  CHECK(expect_end("pair_child_killed", 3, "killed by signal 9")["step"] == "Child's work");
  expect_end("pair_child_exits_zero", 3, "exited with code 0 before it finished");
  expect_end("pair_dirty_exit", 3, "exited with code 9 after it finished");
}

TEST_CASE("a child that hangs is named and ended") {
  CHECK(expect_end("pair_child_hangs", 3, "timed out", {"--timeout", "2"})["step"] ==
        "Child's work");
}

TEST_CASE("a child that sends garbage, too much or too little fails the parent") {
  expect_end("pair_garbage", 3, "not a message");
  expect_end("pair_garbage_verdict", 3, "not a message");
  expect_end("pair_wrong_size", 3, "sent 1 bytes and no descriptor; expected 4 bytes");
  expect_end("pair_extra_message", 3, "nobody expected");
  expect_end("pair_child_silent", 3, "without sending");
}

TEST_CASE("a parent must hear its child out") {
  expect_end("pair_no_join", 3, "did not wait");
}

TEST_CASE("the child ends with a parent that fails or is killed") {
  expect_end("pair_parent_fails", 3, "the parent broke");
  CHECK(run_script("pair_parent_killed").signal == SIGKILL);
}

TEST_CASE("the driver's event file goes, however the run ends") {
  for (const char* script :
       {"pair", "pair_parent_killed", "pair_child_hangs", "pair_ended_at_once"}) {
    INFO(std::string{script});
    const std::string out = run_script(script, {"--timeout", "2"}).out;
    std::size_t start = out.find("/dev/shm/");
    REQUIRE(start != std::string::npos);
    for (; start != std::string::npos;
         start = out.find("/dev/shm/", start + 1)) { // the child's too
      CHECK(!std::filesystem::exists(out.substr(start, out.find('\n', start) - start)));
    }
  }
}
