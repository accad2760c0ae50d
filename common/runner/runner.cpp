#include <runner/runner.hpp>

#include <bench/hooks.hpp>
#include <core/code.hpp>
#include <core/driver.hpp>
#include <core/format.hpp>
#include <core/resources.hpp>
#include <runner/exceptions.hpp>
#include <runner/numa.hpp>
#include <runner/partner.hpp>
#include <runner/requirements.hpp>
#include <runner/session.hpp>
#include <runner/shares.hpp>
#include <runner/turn.hpp>

#include <sample/partner.hpp>

#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <vector>

namespace runner {
namespace {

// Never destroyed: the watchdog still needs it while the driver shuts down, after main.
session* the_session = nullptr;

using starter = core::gpu (*)(int ordinal);

void install_hooks() {
  sample::in_shares = in_shares;
  sample::start_conversation = [] { return start_child(*the_session); };
  sample::run_on_numa_node = [](int node) { return run_on_numa_node(node); };
  bench::hooks.record = [](const sample::context& /*run*/, const std::string& name,
                           const core::metric& value) {
    the_session->add_measurement(name, value);
  };
  bench::hooks.plot = [](const std::string& name, const std::string& unit, double value) {
    the_session->plot(name, unit, value);
  };
  bench::hooks.observe = [](const core::observations& seen) { the_session->observe(seen); };
  bench::hooks.begin_turn = begin_turn;
  bench::hooks.end_turn = end_turn;
}

// The driver reads CUDA_VISIBLE_DEVICES once, and only the driver knows which GPU an ordinal means.
// So the program asks, and starts again.
void restart_with_one_gpu(const session& run) {
  const core::driver_facts driver = core::probe_driver();
  if (const auto problem = core::diagnose(driver)) {
    throw core::failure{*problem};
  }
  if (driver.device_count < 2 || run.options.device >= driver.device_count) {
    return;
  }
  const core::gpu_uuids uuids = core::read_uuids(run.options.device);
  if (uuids.own.empty()) {
    return;
  }
  std::vector<std::string> arguments = run.arguments;
  arguments.push_back("--only-gpu=" +
                      (uuids.is_instance() ? "MIG" + uuids.own.substr(3) : uuids.own));
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& one) { return one.data(); });
  execv("/proc/self/exe", argv.data());
  throw std::system_error{errno, std::generic_category(), "starting again with one GPU"};
}

// A sample of every GPU leaves out those for which it has no code, and the first may be one.
core::gpu start_one_with_code(session& run, starter starts) {
  while (true) {
    try {
      return starts(run.device);
    } catch (const core::failure& problem) {
      if (!run.who.every_gpu || problem.verdict().code != core::code{"no_kernel_image"} ||
          run.device + 1 >= core::probe_driver().device_count) {
        throw;
      }
      ++run.device;
    }
  }
}

void start(session& run, starter starts) {
  run.set_step("Start the driver");
  try {
    if (run.who.opens_every_gpu && run.options.only_gpu.empty()) {
      restart_with_one_gpu(run);
    }
    core::gpu started = start_one_with_code(run, starts);
    started.ordinal = run.who.every_gpu ? run.device : run.options.device;
    run.set_started(started);
  } catch (const core::failure& problem) {
    check_architecture(run.options.visible_device(), run.who);
    core::verdict end = problem.verdict();
    if (end.status == core::status::skip && end.code != core::code{"unsupported"} &&
        run.options.require_gpu) {
      end.status = core::status::error;
    }
    throw core::failure{end};
  }
}

template <class Lesson>
void run_round(session& run, std::uint64_t round, const Lesson& body) {
  const std::uint64_t before = run.checks;
  run.set_step("Set up");
  run.round = round;

  body(sample::context{run});
  if (run.child_unheard) {
    throw std::logic_error{"the sample did not wait for its child's verdict"};
  }
  if (run.checks == before) {
    throw std::logic_error{"the sample checked nothing"};
  }
}

void run_parent(session& run, starter starts) {
  std::signal(SIGCHLD, SIG_DFL); // a launcher that ignores it would hide the child's exit code
  // CCCL opens every pinned pool to all the GPUs that it sees, and fails if one of them refuses.
  if (!run.options.only_gpu.empty()) {
    setenv("CUDA_VISIBLE_DEVICES", run.options.only_gpu.c_str(), 1);
  }
  if (run.options.turns_file) {
    join_turns(*run.options.turns_file);
  }
  if (sample::this_program.child != nullptr) {
    run.watch_leftover_files();
  }
  std::thread{&session::watch, &run}.detach();
  start(run, starts);
  run.print(
      core::format("{} on GPU {}: {}", run.who.name, run.started().ordinal, run.started().name));
  check_requirements(run);
  for (std::uint64_t round = 0; round < run.options.repeat; ++round) {
    if (run.options.repeat > 1) {
      run.print(core::format("Round {} of {}", round + 1, run.options.repeat));
    }
    run_round(run, round, [](const sample::context& lesson) {
      sample::this_program.test(lesson);
      sample::this_program.benchmark(lesson);
    });
  }
}

// The child needs no watchdog: the parent's names the child's step and kills it.
void run_child(session& run, starter starts, int socket) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // If the parent died before that line, no signal will come, but its socket is closed.
  if (!send_packet(socket, packet_kind::step, "Start the driver in the child")) {
    throw std::system_error{EPIPE, std::generic_category(), "the parent has gone"};
  }
  start(run, starts);
  run_round(run, run.options.parent_round, [&](const sample::context& lesson) {
    sample::partner parent{lesson, meet_parent(run, socket)};
    sample::this_program.child(lesson, parent);
  });
}

int finish_after_throw() {
  return the_session->finish(core::blame_resources(explain(std::current_exception())));
}

} // namespace

int run_program(int argc, char** argv, const identity& who, starter starts) {
  the_session = new session{who, parse_options(argc, argv, who), {argv, argv + argc}};
  install_hooks();
  session& run = *the_session;
  if (!run.options.help.empty()) {
    std::fputs(run.options.help.c_str(), stdout);
    return 0;
  }
  if (!run.options.usage_error.empty()) {
    return run.finish(core::verdict_of("usage", run.options.usage_error));
  }

  // Some of CCCL's destructors throw, and so terminate, once the GPU has faulted.
  std::set_terminate([] { std::_Exit(finish_after_throw()); });
  try {
    if (run.options.parent_socket) {
      run_child(run, starts, *run.options.parent_socket);
    } else {
      run_parent(run, starts);
    }
  } catch (...) {
    return finish_after_throw();
  }
  return run.finish({core::status::pass});
}

} // namespace runner
