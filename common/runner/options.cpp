#include <runner/options.hpp>

#include <core/format.hpp>
#include <core/result.hpp>
#include <core/text.hpp>
#include <sample/harness.hpp>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <limits>
#include <map>
#include <span>
#include <stdexcept>

namespace runner {
namespace {

template <class Store>
CLI::Option* add_value(CLI::App& app, const std::string& flag, const std::string& value_name,
                       const std::string& help, Store store) {
  const auto convert = [flag, store](const std::string& text) {
    try {
      store(text);
    } catch (const std::invalid_argument& problem) {
      throw CLI::ValidationError{flag, problem.what()};
    }
  };
  return app.add_option_function<std::string>(flag, convert, help)->type_name(value_name);
}

void add_flags(CLI::App& app, options& out) {
  using text = const std::string&;
  add_value(app, "--device", "N", "The GPU to use (default 0)",
            [&](text value) { out.device = core::parse_number(value, 0); });
  add_value(app, "--size", "BYTES", "The size of each buffer, such as 4099, 64MiB or 1GB",
            [&](text value) {
              out.size = parse_size(value);
              out.flags["--size"] = value;
            });
  add_value(app, "--seed", "N", "Chooses the test data (default 1)",
            [&](text value) { out.seed = core::parse_number<std::uint64_t>(value, 0); });
  add_value(app, "--repeat", "N", "Run N rounds, each on new data (default 1)",
            [&](text value) { out.repeat = core::parse_number<std::uint64_t>(value, 1); });
  add_value(app, "--timeout", "SECONDS",
            core::format("Fail if the run takes longer (default: if one step takes {} s, and "
                         "{} s more for each GiB of --size)",
                         step_limit_seconds, step_seconds_per_gib),
            [&](text value) { out.timeout = core::parse_number(value, 0.001, 1e9); });
  app.add_flag("--json", out.json, "Print one JSON object; progress goes to standard error");
  app.add_flag("--require-gpu", out.require_gpu, "Fail, and do not skip, if there is no GPU")
      ->envname("SHAKEDOWN_REQUIRE_GPU");
  app.add_flag_callback(
         "--no-faults", [&] { out.flags["--no-faults"] = ""; }, "Make no kernel fault on purpose")
      ->envname("SHAKEDOWN_NO_FAULTS");
}

void add_seconds_flag(CLI::App& app, options& out, double by_default) {
  out.flags["--seconds"] = core::format("{}", by_default);
  add_value(app, "--seconds", "N", core::format("How long to go on (default {})", by_default),
            [&](const std::string& value) {
              out.flags["--seconds"] =
                  core::format("{}", core::parse_number(value, 0.0, core::most_seconds));
            });
}

// --help leaves these out, since only the shakedown command gives them.
void add_shakedown_flags(CLI::App& app, options& out) {
  using text = const std::string&;
  add_value(app, "--only-gpu", "UUID", "", [&](text value) { out.only_gpu = value; })->group("");
  add_value(app, "--turns-file", "FD", "", [&](text value) {
    out.turns_file = core::parse_number(value, 0);
  })->group("");
}

void add_own_flag(CLI::App& app, options& out, const sample::flag& own) {
  const auto store = [&](const std::string& value) {
    if (value.empty()) {
      throw std::invalid_argument{"the value is empty"};
    }
    out.flags[own.name] = value;
  };
  CLI::Option* added = own.value_name.empty()
                           ? app.add_flag_callback(
                                 own.name, [&] { out.flags[own.name] = ""; }, own.help)
                           : add_value(app, own.name, own.value_name, own.help, store);
  if (!own.excludes.empty()) {
    added->excludes(own.excludes);
  }
}

void add_child_flags(CLI::App& app, options& out) {
  using text = const std::string&;
  add_value(app, "--parent-socket", "FD", "", [&](text value) {
    out.parent_socket = core::parse_number(value, 0);
  })->group("");
  add_value(app, "--parent-round", "N", "", [&](text value) {
    out.parent_round = core::parse_number<std::uint64_t>(value, 0);
  })->group("");
}

} // namespace

double options::limit_seconds() const {
  // No GPU has a PiB, and the limit must fit the clock's nanoseconds.
  const std::uint64_t gib = std::min<std::uint64_t>(size.value_or(0) >> 30U, 1U << 20U);
  return timeout.value_or(step_limit_seconds + (step_seconds_per_gib * static_cast<double>(gib)));
}

std::uint64_t parse_size(std::string_view text) {
  static const std::map<std::string, std::uint64_t> units{
      {"", 1},
      {"b", 1},
      {"kb", 1'000},
      {"mb", 1'000'000},
      {"gb", 1'000'000'000},
      {"tb", 1'000'000'000'000},
      {"kib", 1ULL << 10U},
      {"mib", 1ULL << 20U},
      {"gib", 1ULL << 30U},
      {"tib", 1ULL << 40U},
  };
  std::uint64_t count = 0;
  const auto [rest, problem] = std::from_chars(text.begin(), text.end(), count);
  const auto unit = units.find(CLI::detail::to_lower(CLI::detail::trim_copy({rest, text.end()})));
  if (problem == std::errc::invalid_argument || unit == units.end()) {
    throw std::invalid_argument{core::format(
        "{:?} is not a size; give a whole number and an optional unit, such as 4099, 64MiB or 1GB",
        text)};
  }
  // Staying below 2^63 leaves room to round up and to add guards.
  constexpr std::uint64_t most = std::numeric_limits<std::int64_t>::max();
  if (problem == std::errc::result_out_of_range || count > most / unit->second) {
    throw std::invalid_argument{core::format("{:?} is too large for a 64-bit size", text)};
  }
  if (count == 0) {
    throw std::invalid_argument{"the size must be at least one byte"};
  }
  return count * unit->second;
}

options parse_options(int argc, const char* const* argv, const identity& who) {
  options out;
  CLI::App app{who.summary, who.name};
  app.footer("Exit codes: 0 pass, 1 mismatch, 2 bad usage, 3 error, 77 skip.");
  add_flags(app, out);
  if (who.default_seconds > 0) {
    add_seconds_flag(app, out, who.default_seconds);
  }
  add_shakedown_flags(app, out);
  for (const sample::flag& own : sample::this_program.flags) {
    add_own_flag(app, out, own);
  }
  if (sample::this_program.child != nullptr) {
    add_child_flags(app, out);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    out.help = app.help();
  } catch (const CLI::ParseError& problem) {
    out.usage_error = problem.what();
    // Parsing may have stopped before it came to the flag.
    out.json = std::ranges::any_of(std::span{argv, argv + argc},
                                   [](std::string_view word) { return word == "--json"; });
  }
  return out;
}

} // namespace runner
