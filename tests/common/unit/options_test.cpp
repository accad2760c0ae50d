#include <runner/options.hpp>
#include <sample/harness.hpp>

#include <support/command.hpp>

#include <doctest/doctest.h>

#include <array>
#include <stdexcept>
#include <vector>

namespace {

runner::options parse(std::vector<const char*> words) {
  words.insert(words.begin(), "demo");
  sample::this_program.flags = {
      {"--in", "PATH", "Read"}, {"--out", "PATH", "Write", "--in"}, {"--all", "", "A switch"}};
  return runner::parse_options(static_cast<int>(words.size()), words.data(),
                               {"demo", "A demonstration"});
}

} // namespace

TEST_CASE("a step gets longer for a larger size, unless --timeout sets the limit") {
  CHECK(parse({}).limit_seconds() == 60);
  CHECK(parse({"--size", "1023MiB"}).limit_seconds() == 60);
  CHECK(parse({"--size", "8GiB"}).limit_seconds() == 220);
  CHECK(parse({"--size", "8GiB", "--timeout", "5"}).limit_seconds() == 5);
  CHECK(parse({"--size", "9000000000GiB"}).limit_seconds() < 1e9);
}

TEST_CASE("sizes take decimal and binary units in any letter case") {
  CHECK(runner::parse_size("4099") == 4099);
  CHECK(runner::parse_size("010") == 10);
  CHECK(runner::parse_size("7B") == 7);
  CHECK(runner::parse_size("2kb") == 2000);
  CHECK(runner::parse_size("2KiB") == 2048);
  CHECK(runner::parse_size("64MiB") == 67'108'864);
  CHECK(runner::parse_size("64 mib") == 67'108'864);
  CHECK(runner::parse_size("1GB") == 1'000'000'000);
  CHECK(runner::parse_size("5gIb") == 5'368'709'120);
  CHECK(runner::parse_size("8388607TiB") == 9'223'370'937'343'148'032U);
}

TEST_CASE("anything else is not a size") {
  for (const std::string text : {"", "0", "0GiB", "-1", "+1", "banana", "MiB", "1.5GiB", "1e6",
                                 "0x10", "1M", "1MiBs", "8388608TiB", "18446744073709551616"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(runner::parse_size(text), std::invalid_argument);
  }
}

TEST_CASE("every flag is read") {
  const auto got = parse({"--device", "3", "--size=1KiB", "--seed", "18446744073709551615",
                          "--repeat", "010", "--timeout", "2.5", "--json", "--require-gpu"});
  CHECK(got.usage_error.empty());
  CHECK(got.device == 3);
  CHECK(got.size == 1024);
  CHECK(got.seed == 18'446'744'073'709'551'615U);
  CHECK(got.repeat == 10);
  CHECK(got.timeout == 2.5);
  CHECK(got.json);
  CHECK(got.require_gpu);
}

TEST_CASE("a bad value is refused by the name of its flag") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"--device", "-1"},   {"--device", "4294967296"}, {"--device", "0x1"},
      {"--seed", "-1"},     {"--seed", "1.5"},          {"--seed", ""},
      {"--repeat", "0"},    {"--timeout", "0"},         {"--timeout", "nan"},
      {"--timeout", "inf"}, {"--timeout", "10s"},       {"--size", ""}};
  for (const auto& [flag, value] : cases) {
    const std::string error = parse({flag, value}).usage_error;
    CAPTURE(error);
    CHECK(test::contains(error, flag));
  }
}

TEST_CASE("only an open-ended sample takes --seconds, up to a week") {
  CHECK(test::contains(parse({"--seconds", "1"}).usage_error, "--seconds"));
  const auto given = [](const char* value) {
    const std::array words{"demo", "--seconds", value};
    return runner::parse_options(words.size(), words.data(),
                                 {.name = "demo", .summary = "", .default_seconds = 3});
  };
  CHECK(given("0").flags.at("--seconds") == "0");
  CHECK(given("2.5").flags.at("--seconds") == "2.5");
  for (const char* bad : {"-1", "604801", "nan", "1h", ""}) {
    CHECK(test::contains(given(bad).usage_error, "--seconds"));
  }
}

TEST_CASE("a one-process sample has no child flags") {
  CHECK(test::contains(parse({"--parent-socket=1"}).usage_error, "--parent-socket"));
}

TEST_CASE("a sample may have flags of its own") {
  using flags = std::map<std::string, std::string>;
  CHECK(parse({}).flags.empty());
  CHECK(parse({"--in", "a b", "--all"}).flags == flags{{"--in", "a b"}, {"--all", ""}});
  CHECK(test::contains(parse({"--help"}).help, "--out PATH"));
  CHECK(test::contains(parse({"--in", ""}).usage_error, "--in"));
  CHECK(test::contains(parse({"--in", "a", "--out", "b"}).usage_error, "excludes"));
}
