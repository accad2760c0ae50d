#include <core/timeline.hpp>

#include <sample/suspect_sms.hpp>

#include <doctest/doctest.h>

#include <algorithm>

TEST_CASE("a curve of a week has as few points as one of a minute, and keeps its shape") {
  for (const int seconds : {60, 7 * 24 * 3600}) {
    sample::curve line;
    for (int tick = 0; tick < 4 * seconds; ++tick) {
      line.add(tick / 4.0, tick < 2 * seconds ? 700 : 350);
    }
    CHECK(line.points.size() <= sample::curve::most_points);
    CHECK(line.points.size() > sample::curve::most_points / 3);
    CHECK(std::ranges::is_sorted(line.points, {}, &sample::curve::point::seconds));
    CHECK(line.points.front().value == 700);
    CHECK(line.points.back().value == 350);
    CHECK(line.points.back().seconds > 0.95 * seconds);
  }
}

TEST_CASE("readings that are close together become their mean") {
  sample::curve line;
  line.add(0.0, 1);
  line.add(0.1, 2);
  line.add(0.2, 6);
  REQUIRE(line.points.size() == 1);
  CHECK(line.points[0].seconds == doctest::Approx(0.1));
  CHECK(line.points[0].value == doctest::Approx(3));
}

TEST_CASE("a few wrong SMs are named, and if most are wrong, none is blamed") {
  const sample::verdict few = sample::suspect_sms("FP32", {5, 17}, 4).verdict();
  CHECK(few.reason == "FP32: wrong on SM 5, SM 17 (the GPU has 4 SMs)");
  const sample::verdict most = sample::suspect_sms("FP32", {0, 1, 2}, 4).verdict();
  CHECK(most.reason == "FP32: wrong on 3 of the 4 SMs");
  CHECK(few.code == most.code);
  CHECK(few.cause != most.cause);
}
