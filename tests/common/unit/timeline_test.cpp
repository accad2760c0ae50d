#include <core/timeline.hpp>

#include <bench/suspect_sms.hpp>
#include <runner/exceptions.hpp>

#include <doctest/doctest.h>

#include <algorithm>

TEST_CASE("a curve of a week has as few points as one of a minute, and keeps its shape") {
  for (const int seconds : {60, 7 * 24 * 3600}) {
    core::curve line;
    for (int tick = 0; tick < 4 * seconds; ++tick) {
      line.add(tick / 4.0, tick < 2 * seconds ? 700 : 350);
    }
    CHECK(line.points.size() <= core::curve::most_points);
    CHECK(line.points.size() > core::curve::most_points / 3);
    CHECK(std::ranges::is_sorted(line.points, {}, &core::curve::point::seconds));
    CHECK(line.points.front().value == 700);
    CHECK(line.points.back().value == 350);
    CHECK(line.points.back().seconds > 0.95 * seconds);
  }
}

TEST_CASE("readings that are close together become their mean") {
  core::curve line;
  line.add(0.0, 1);
  line.add(0.1, 2);
  line.add(0.2, 6);
  REQUIRE(line.points.size() == 1);
  CHECK(line.points[0].seconds == doctest::Approx(0.1));
  CHECK(line.points[0].value == doctest::Approx(3));
}

TEST_CASE("a few wrong SMs are named, and if most are wrong, none is blamed") {
  const core::verdict few =
      runner::explain(std::make_exception_ptr(bench::suspect_sms("FP32", {5, 17}, 4)));
  CHECK(few.reason == "FP32: wrong on SM 5, SM 17 (the GPU has 4 SMs)");
  const core::verdict most =
      runner::explain(std::make_exception_ptr(bench::suspect_sms("FP32", {0, 1, 2}, 4)));
  CHECK(most.reason == "FP32: wrong on 3 of the 4 SMs");
  CHECK(few.code == most.code);
  CHECK(few.cause != most.cause);
}
