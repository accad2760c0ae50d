// Runs one sample once for each fault that its clean run suggests. See docs/faults.md.
#include "excuses.hpp"
#include "judge.hpp"
#include "plan.hpp"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <map>
#include <set>

namespace fault {
namespace {

// Odd, so that no chunk or block divides it.
constexpr const char* small_size = "4099";

struct settings {
  std::filesystem::path program;
  std::string driver;
  std::string excuses;
  std::string peers;
  std::string expected_skip;
  std::vector<std::string> must_see;
  std::vector<std::string> host_waits;
  bool drop_grants = false;
  bool open_ended = false;
  unsigned jobs = 12;
};

test::command command_for(const settings& given, const trial& tried) {
  test::command what{{given.program, "--json", "--size", small_size},
                     {{"LD_PRELOAD", given.driver}, {"FAULT", to_string(tried.faults)}},
                     100};
  if (given.open_ended) { // otherwise the number of operations would differ from run to run
    what.arguments.insert(what.arguments.end(), {"--seconds", "0"});
  }
  if (!given.peers.empty()) {
    what.environment["FAULT_PEERS"] = given.peers;
  }
  if (tried.faults.empty() || tried.faults[0].what != action::hold) {
    // One hardware queue halves the time to start. A hold needs them all, or it holds every stream.
    what.environment["CUDA_DEVICE_MAX_CONNECTIONS"] = "1";
  }
  if (tried.expected == ending::timeout) {
    what.arguments.insert(what.arguments.end(), {"--timeout", std::to_string(tried.seconds)});
    what.environment["FAULT_SECONDS"] = "120";
  } else if (tried.seconds > 0) {
    what.environment["FAULT_SECONDS"] = std::to_string(tried.seconds);
    // Loading a kernel on first use can wait for every stream, which does the dropped wait's job.
    what.environment["CUDA_MODULE_LOADING"] = "EAGER";
  }
  return what;
}

struct attempt {
  judgement result;
  std::string log; // the command and its output
};

// On a busy machine a deadline can pass before the stall is reached, and a hold can end before the
// race is run. Those two get more time. A real hole survives any amount.
attempt run_trial(const settings& given, trial tried) {
  for (int tries = 1;; ++tries) {
    const test::command what = command_for(given, tried);
    const test::outcome end = test::run(what);
    const judgement result = judge(tried, end);
    const finding too_early =
        tried.expected == ending::timeout ? finding::not_fired : finding::survived;
    if (tried.seconds == 0 || result.found != too_early || tries == 3) {
      std::string log;
      for (const auto& [name, value] : what.environment) {
        log += name + '=' + value.value_or("") + ' ';
      }
      for (const std::string& argument : what.arguments) {
        log += argument + ' ';
      }
      return {result, log + '\n' + end.err};
    }
    tried.seconds *= 3;
  }
}

std::vector<attempt> run_all(const settings& given, const std::vector<trial>& plan) {
  std::vector<attempt> attempts(plan.size());
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(given.jobs);
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t i = next++; i < plan.size(); i = next++) {
        attempts[i] = run_trial(given, plan[i]);
      }
    });
  }
  for (auto& worker : workers) {
    worker.get();
  }
  return attempts;
}

// The driver keeps interprocess events in such files.
std::set<std::string> shared_memory_files() {
  std::set<std::string> names;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator{"/dev/shm", missing}) {
    if (entry.path().filename().string().starts_with("cuda")) {
      names.insert(entry.path());
    }
  }
  return names;
}

// Prints what went wrong and the totals, and returns the number of problems.
unsigned report(const std::string& name, const std::vector<trial>& plan,
                const std::vector<attempt>& attempts, std::vector<excuse> unused) {
  std::map<std::string_view, unsigned> injected;
  unsigned total = 0;
  unsigned caught = 0;
  unsigned excused = 0;
  unsigned problems = 0;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const trial& tried = plan[i];
    const judgement& result = attempts[i].result;
    const unsigned is_fault = tried.expected == ending::pass ? 0 : 1;
    total += is_fault;
    ++injected[tried.faults.size() == 2 ? "unordered" : name_of(tried.faults[0].what)];
    const auto excuse = std::ranges::find_if(unused, [&](auto& one) { return one.covers(tried); });
    if (result.found == finding::as_expected) {
      caught += is_fault;
    } else if (result.found == finding::survived && excuse != unused.end()) {
      std::cout << "excused " << excuse->fault << ": " << excuse->reason << '\n';
      unused.erase(excuse);
      ++excused;
    } else {
      std::cout << "FAILED " << to_string(tried.faults) << " (" << tried.victim.function << " in \""
                << tried.victim.step << "\"): " << result.why << '\n'
                << (problems++ < 3 ? attempts[i].log + '\n' : "");
    }
  }
  for (const excuse& one : unused) {
    std::cout << "FAILED the excuse for " << one.fault << " is not needed\n";
    ++problems;
  }
  std::cout << "trials:";
  for (const auto& [what, count] : injected) {
    std::cout << ' ' << what << ' ' << count;
  }
  std::cout << '\n'
            << name << ": " << total << " injected, " << caught << " caught, " << excused
            << " excused\n";
  return problems;
}

int report_skip(const settings& given, const std::string& name, const test::outcome& clean) {
  const auto result = nlohmann::json::parse(clean.out);
  const std::string reason = result.at("reason");
  // Under simulation, only the lack of a real GPU is a reason to skip the case.
  if (given.peers.empty() || result.at("code") != "unsupported") {
    std::cout << "SKIP " << name << ": " << reason << '\n';
    return 77;
  }
  const bool expected = !given.expected_skip.empty() && test::contains(reason, given.expected_skip);
  std::cout << (expected ? "It skips, as it must: " : "FAILED it skips: ") << reason << '\n';
  return expected ? 0 : 1;
}

int run_campaign(const settings& given) {
  const std::string name = given.program.filename();
  std::ifstream list{given.excuses};
  if (!list) {
    throw std::runtime_error{"cannot read " + given.excuses};
  }
  const auto excuses = read_excuses(list, name);
  const auto files_before = shared_memory_files();

  test::command tracing = command_for(given, {});
  tracing.environment["FAULT_TRACE"] = "1";
  const test::outcome clean = test::run(tracing);
  if (clean.exit_code == 77) {
    return report_skip(given, name, clean);
  }
  const bool simulated = !given.peers.empty();
  const auto trace = read_trace(clean.err);
  const auto plan = make_plan(trace, {simulated, given.drop_grants, given.host_waits});
  std::string objection =
      given.expected_skip.empty() ? objection_to(clean, plan, simulated) : "it did not skip";
  for (const std::string& function : given.must_see) {
    if (std::ranges::count(trace, function, &operation::function) == 0) {
      objection += "it never called " + function + "; ";
    }
  }
  if (!objection.empty()) {
    std::cout << clean.err << "FAILED the clean run: " << objection << '\n';
    return 1;
  }
  std::cout << name << (simulated ? ", on simulated peers (" + given.peers + ")" : "") << ": "
            << trace.size() << " operations in a clean run\n"
            << std::flush;

  unsigned problems = report(name, plan, run_all(given, plan), excuses);
  for (const std::string& file : shared_memory_files()) {
    if (!files_before.contains(file)) {
      std::cout << "FAILED a run left the file " << file << '\n';
      ++problems;
    }
  }
  return problems == 0 ? 0 : 1;
}

} // namespace
} // namespace fault

int main(int argc, char** argv) try {
  fault::settings given;
  CLI::App app{"Checks that a sample notices every fault of a broken driver"};
  app.add_option("program", given.program, "The sample")->required()->check(CLI::ExistingFile);
  app.add_option("--driver", given.driver, "The fault driver's library")->required();
  app.add_option("--excuses", given.excuses, "The list of excused faults")->required();
  app.add_option("--peers", given.peers, "Simulate two GPUs: both, one-way or none");
  app.add_option("--expect-skip", given.expected_skip, "The sample must skip with this reason");
  app.add_option("--must-see", given.must_see, "Functions that the clean run must call");
  app.add_option("--host-waits", given.host_waits, "Steps whose sync is also made to return early");
  app.add_flag("--drop-grants", given.drop_grants, "Also drop each grant of peer access");
  app.add_flag("--open-ended", given.open_ended, "The sample takes --seconds");
  app.add_option("--jobs", given.jobs, "Runs at a time")
      ->envname("FAULT_JOBS")
      ->check(CLI::Range(1, 64));
  CLI11_PARSE(app, argc, argv);
  return fault::run_campaign(given);
} catch (const std::exception& problem) {
  std::cout << "FAILED " << problem.what() << '\n';
  return 1;
}
