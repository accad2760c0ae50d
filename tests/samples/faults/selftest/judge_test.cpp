#include "campaign/judge.hpp"

#include <doctest/doctest.h>

#include <csignal>

namespace {

using fault::ending;
using fault::finding;

fault::trial trial_for(ending expected) {
  return {fault::parse_faults("drop:copy:1"), {.step = "1. Work"}, expected};
}

test::outcome ended(int exit_code, const std::string& json) {
  return {.exit_code = exit_code, .out = json, .err = "fault-driver: fired drop:copy:1\n"};
}

test::outcome mismatch() {
  return ended(1, R"({"status": "mismatch"})");
}

finding found(ending expected, const test::outcome& end) {
  return judge(trial_for(expected), end).found;
}

} // namespace

TEST_CASE("only the right status, with the right exit code, is a catch") {
  const auto error = ended(3, R"({"status": "error", "code": "cuda_error"})");
  const auto timeout = ended(3, R"({"status": "error", "code": "timeout", "step": "1. Work"})");
  CHECK(found(ending::mismatch, mismatch()) == finding::as_expected);
  CHECK(found(ending::error, error) == finding::as_expected);
  CHECK(found(ending::timeout, timeout) == finding::as_expected);
  CHECK(found(ending::mismatch, ended(0, R"({"status": "pass"})")) == finding::survived);

  CHECK(found(ending::mismatch, error) == finding::wrong);
  CHECK(found(ending::error, mismatch()) == finding::wrong);
  CHECK(found(ending::error, timeout) == finding::wrong);
  CHECK(found(ending::pass, mismatch()) == finding::wrong);
  CHECK(found(ending::failure, ended(77, R"({"status": "skip"})")) == finding::wrong);
  CHECK(found(ending::mismatch, ended(0, R"({"status": "mismatch"})")) == finding::wrong);
  CHECK(found(ending::mismatch, ended(1, "")) == finding::wrong);
  CHECK(found(ending::mismatch, ended(1, R"({"status": "mismatch", "metrics": {"a": 1}})")) ==
        finding::wrong);
  CHECK(
      found(ending::timeout, ended(3, R"({"status": "error", "code": "timeout", "step": "2."})")) ==
      finding::wrong);
}

TEST_CASE("a failure proves nothing unless the fault fired") {
  auto end = mismatch();
  end.err = "fault-driver: fired drop:copy:11\n";
  CHECK(found(ending::mismatch, end) == finding::not_fired);
}

TEST_CASE("a crash, a hang, an orphan or a leftover file spoils a catch") {
  auto end = mismatch();
  SUBCASE("crash") {
    end.signal = SIGSEGV;
  }
  SUBCASE("hang") {
    end.hung = true;
  }
  SUBCASE("orphan") {
    end.left_process = true;
  }
  SUBCASE("file") {
    end.left_files = {"socket"};
  }
  CHECK(found(ending::mismatch, end) == finding::wrong);
}

TEST_CASE("the test runner does see orphans, files and hangs") {
  CHECK(test::run({{"/bin/sh", "-c", "sleep 30 &"}}).left_process);
  CHECK(test::run({{"/bin/sh", "-c", ": >$TMPDIR/stray"}}).left_files.size() == 1);
  CHECK(test::run({{"/bin/sh", "-c", "exec sleep 30"}, {}, 0.2}).hung);
}

TEST_CASE("a clean run on simulated peers must use both, and break no rule") {
  const std::vector plan{trial_for(ending::mismatch)};
  auto clean = ended(0, R"({"status": "pass"})");
  CHECK(test::contains(fault::objection_to(clean, {}, false), "saw no copy"));
  clean.err = fault::placed_line(0) + fault::placed_line(0);
  CHECK(test::contains(objection_to(clean, plan, true), "one GPU"));
  clean.err += fault::placed_line(1);
  CHECK(objection_to(clean, plan, true).empty());
  clean.err += "fault-driver: refused: something\n";
  CHECK(test::contains(objection_to(clean, plan, true), "refuse"));
}
