// A sample that needs no GPU. The variable SCRIPT chooses how it behaves, or misbehaves.
#include <bench/pair_ledger.hpp>
#include <bench/report.hpp>
#include <bench/shared_library.hpp>
#include <core/code.hpp>
#include <core/format.hpp>
#include <runner/runner.hpp>
#include <sample/partner.hpp>

#include <fcntl.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace {

bool script(std::string_view name) {
  const char* chosen = std::getenv("SCRIPT");
  return chosen != nullptr && name == chosen;
}

void hang() {
  std::this_thread::sleep_for(std::chrono::seconds{100});
}

struct throws_on_destruction {
  // NOLINTNEXTLINE(bugprone-exception-escape): terminating is the point
  ~throws_on_destruction() noexcept(false) { throw std::runtime_error{"a destructor failed"}; }
};

using bench::kind;

void timed(const sample::context& run) {
  const bench::measured trials{{1, 0.25, 2}, 1'000'000'000};
  report(run, kind::link_rate, "copy", {{9, 4, 3, 4, 5}, 8'000'000'000});
  report(run, kind::link_rate, "across", {.values = {1}, .link = {{"pool", 1, 0}}});
  report(run, kind::latency, "latency", {{1, 1, 1}, 1000});
  report(run, kind::speedup, "speedup", {.values = {2, 2, 2}, .reference = {9, 4, 3, 4, 5}});
  report(run, kind::link_rate, "tried",
         {.values = {4, 4}, .amount = 8'000'000'000, .trials = &trials});
  report(run, kind::host_rate, "beside", {{1}, 8'000'000'000});
  report(run, kind::fraction, "share", {.values = {4, 4, 4}, .reference = {1, 2, 3}});
  report(run, kind::gpu_rate, "local", {{1}, 1'000'000'000});
  report(run, kind::duration, "start", {{3, 1, 2}});
  bench::hooks.plot("hot", "TFLOP/s", 5);
}

// Four GPUs. BAD lists the pairs that lose data, as in "01 23".
void try_pairs(const sample::context& run) {
  bench::pair_ledger ledger{run};
  for (int pair = 0; pair < 16; ++pair) {
    const int from = pair / 4;
    const int to = pair % 4;
    const bool bad =
        std::strstr(std::getenv("BAD"), sample::format("{}{}", from, to).c_str()) != nullptr;
    if (from != to) {
      ledger.attempt(from, to, std::getenv("ADVICE"), [&] {
        run.expect_data("a word", std::array{bad}, 1, [](std::size_t) { return false; });
      });
    }
  }
  ledger.conclude("plain memory");
}

// It reports when each phase began and ended.
void take_a_turn(const sample::context& run) {
  const auto phase = [&](const std::string& name) {
    for (const char* edge : {"began", "ended"}) {
      const std::chrono::duration<double> time =
          std::chrono::steady_clock::now().time_since_epoch();
      report(run, kind::fact, name + '_' + edge, {.values = {time.count()}, .unit = "s"});
      std::this_thread::sleep_for(std::chrono::milliseconds{50});
    }
  };
  phase("before");
  {
    const bench::host_turn turn;
    phase("turn");
  }
  phase("after");
}

void alone(const sample::context& run) {
  if (script("timed")) {
    timed(run);
  } else if (script("hot")) {
    report(run, kind::sustained_rate, "hot", {.values = {9, 5, 5}, .unit = "TFLOP/s"});
  } else if (script("impossible_times")) {
    report(run, kind::gpu_rate, "backwards", {{1, -1, 1}, 1000});
    report(run, kind::gpu_rate, "instant", {{1, 0, 1}, 1000});
  } else if (script("opens_every_gpu")) {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    run.note("GPU {} of {}", run.device(), visible == nullptr ? "all" : visible);
  } else if (script("turns")) {
    take_a_turn(run);
  } else if (script("gpu_pairs")) {
    try_pairs(run);
  } else if (script("library_fails")) {
    std::puts("a banner");
    bench::with_library(
        run, "cuStandIn", [] { return "1.2"; }, [] { throw std::runtime_error{"no"}; });
  } else if (script("library")) {
    bench::find_function(bench::open_library(run, std::getenv("LIBRARY")), "cuInit");
  } else if (script("huge_default")) {
    run.expect(true, "{} fit", run.elements<char>({.host = 1, .default_bytes = 1ULL << 60U}));
    return;
  } else if (script("nothing_fits")) {
    run.note("{} fit", run.elements<char>({.host = 4'000'000'000, .default_bytes = 1ULL << 30U}));
  }
  run.require(!script("unsupported"), "a flux capacitor", "a toaster");
  const std::size_t n = run.elements<unsigned>({.host = 2, .default_bytes = 400});
  const sample::pattern data = run.pattern(0);
  std::vector<unsigned> words = data.take(n);
  words.resize(n + sample::guard, sample::poison * 0x01010101U);

  run.step("Work");
  run.note("first word {}", words[0]);
  report(run, kind::fact, "rate", {.values = {2.5}, .unit = "GB/s"});
  if (script("no_checks")) {
    run.expect_poison("the guard", std::span{words}.subspan(n));
    return;
  }
  if (script("hang")) {
    hang();
  }
  if (script("terminate")) {
    const throws_on_destruction trap;
    throw std::runtime_error{"the first failure"};
  }
  if (script("wrong_data")) {
    words[7] = words[9] = 0;
  }

  if (script("overrun")) {
    words.back() = 0;
  }
  run.expect_data("the words", words, script("empty_comparison") ? 0 : n, data);
  run.expect_equal("the answer", script("broken_promise") ? 41 : 42, 42);
  run.require(!script("late_skip"), "an excuse");
}

void parent(const sample::context& run) {
  if (script("pair") || script("pair_parent_killed") || script("pair_child_hangs") ||
      script("pair_ended_at_once")) {
    // As the driver does for an interprocess event.
    const std::string file = core::format("/dev/shm/cuda.shm.{}.{:x}.1", getuid(), getpid());
    std::ofstream{file} << "event";
    run.note("made {}", file);
    std::ofstream{"own_file"} << "run_script fails if this stays in the working folder";
    run.harness.remove_at_exit("own_file");
  }
  if (script("pair_ended_at_once")) {
    kill(0, SIGTERM); // the whole group, as a scheduler does
  }
  sample::partner child{run};
  run.step("Talk");
  std::array<int, 2> ends{};
  run.expect(pipe2(ends.data(), O_CLOEXEC) == 0, "there is a pipe");
  const sample::descriptor reading{ends[0]};
  if (script("pair_child_fails_before_reading")) {
    std::this_thread::sleep_for(std::chrono::milliseconds{300});
  }
  child.send(run.pattern(0)(0), sample::descriptor{ends[1]});
  run.expect_equal("the reply", child.receive<int>(), 7);
  if (script("pair_parent_killed")) {
    std::raise(SIGKILL);
  }
  if (script("pair_parent_fails")) {
    throw std::runtime_error{"the parent broke"};
  }
  char byte = 0;
  run.expect(read(reading.get(), &byte, 1) == 1 && byte == 'x', "the child wrote to the pipe");
  if (!script("pair_no_join")) {
    child.join();
  }
}

int inherited_socket = -1;

void misbehave(sample::partner& parent) {
  const auto send_raw = [](std::string_view text) {
    send(inherited_socket, text.data(), text.size(), 0);
    hang();
  };
  if (script("pair_child_killed")) {
    std::raise(SIGKILL);
  } else if (script("pair_child_exits_zero")) {
    std::_Exit(0);
  } else if (script("pair_child_hangs")) {
    hang();
  } else if (script("pair_garbage")) {
    send_raw("\x01\x02 nonsense");
  } else if (script("pair_garbage_verdict")) {
    send_raw(R"(R{"status": "pass")");
  } else if (script("pair_wrong_size")) {
    parent.send('7');
  } else if (script("pair_extra_message")) {
    parent.send(7);
  } else if (script("pair_dirty_exit")) {
    std::atexit([] { std::_Exit(9); });
  }
}

void child(const sample::context& run, sample::partner& parent) {
  run.step("Child's work");
  if (script("pair") || script("pair_parent_killed")) {
    const std::string file = core::format("/dev/shm/cuda.shm.{}.{:x}.1", getuid(), getpid());
    std::ofstream{file} << "event";
    run.note("the child has {}", file);
  }
  run.require(!script("pair_child_fails_before_reading"), "a second chance", "none");
  sample::descriptor pipe;
  const std::array word{parent.receive<unsigned>(pipe.put())};
  if (write(pipe.get(), "x", 1) != 1) {
    throw std::runtime_error{"the pipe did not arrive"};
  }
  misbehave(parent);
  if (!script("pair_child_silent")) {
    parent.send(7);
  }
  if (script("pair_parent_killed") || script("pair_parent_fails")) {
    hang();
  }
  if (!script("pair_child_no_checks")) {
    run.expect_data("the word", word, 1, run.pattern(script("pair_child_mismatch") ? 1 : 0));
  }
}

} // namespace

int main(int argc, char** argv) {
  if (argc > 1 && std::string_view{argv[1]}.starts_with("--parent-socket=")) {
    inherited_socket = std::stoi(std::string{argv[1]}.substr(16));
  }
  if (script("pair_ended_at_once")) { // on a busy machine, a forked process may start late
    pthread_atfork(nullptr, nullptr,
                   [] { std::this_thread::sleep_for(std::chrono::milliseconds{300}); });
  }
  const char* chosen = std::getenv("SCRIPT");
  const bool pair = chosen != nullptr && std::string_view{chosen}.starts_with("pair");
  const auto start = [](int ordinal) {
    if (script("no_code")) {
      throw core::failure{core::verdict_of("no_kernel_image", "there is no code")};
    }
    if (script("no_device_launches")) {
      throw core::failure{
          core::verdict_of(core::code::of_cuda_error(cudaErrorCdpNotSupported), "error 811")};
    }
    return core::gpu{ordinal, "Odd \"GPU\" \x1b[31m\xff", "GPU-0", 90};
  };
  runner::identity who{"stand_in", "Needs no GPU", script("every_gpu")};
  who.architecture = script("no_code") ? 90 : 0;
  who.opens_every_gpu = script("opens_every_gpu");
  std::array<runner::requirement, 1> required{};
  if (const char* number = std::getenv("REQUIRES")) {
    required[0] = {static_cast<runner::capability>(std::stoi(number)), "it"};
    who.requirements = required;
  }
  sample::this_program.test = pair ? parent : alone;
  sample::this_program.child = pair ? child : nullptr;
  return runner::run_program(argc, argv, who, start);
}
