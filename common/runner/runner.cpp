#include <sample/runner.hpp>

#include <core/driver.hpp>
#include <core/resources.hpp>
#include <partner/channel.hpp>
#include <runner/exceptions.hpp>
#include <runner/requirements.hpp>
#include <runner/session.hpp>
#include <runner/turn.hpp>
#include <sample/code.hpp>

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

namespace sample {
namespace {

// Never destroyed: the watchdog still needs it while the driver shuts down, after main.
session* the_session = nullptr;
cuda_error_reader the_error_reader = nullptr;

// The driver reads CUDA_VISIBLE_DEVICES once, and only the driver knows which GPU an ordinal means.
// So the program asks, and starts again.
void restart_with_one_gpu(const session& run) {
  const driver_facts driver = probe_driver();
  if (const auto problem = diagnose(driver)) {
    throw failure{*problem};
  }
  if (driver.device_count < 2 || run.options.device >= driver.device_count) {
    return;
  }
  const gpu_uuids uuids = read_uuids(run.options.device);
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

void start(session& run, const program& what) {
  run.set_step("Start the driver");
  try {
    if (what.identity.opens_every_gpu && run.options.only_gpu.empty()) {
      restart_with_one_gpu(run);
    }
    gpu started = what.start(run.options.visible_device());
    started.ordinal = run.options.device;
    run.set_device(started);
  } catch (const failure& problem) {
    check_architecture(run.options.visible_device(), what.identity);
    verdict end = problem.verdict();
    if (end.status == status::skip && end.code != code{"unsupported"} && run.options.require_gpu) {
      end.status = status::error;
    }
    throw failure{end};
  }
}

template <class Lesson>
void run_round(session& run, std::uint64_t round, const Lesson& body) {
  const std::uint64_t before = run.checks();
  run.set_step("Set up");
  run.peer_link_suspect = false;
  body(context{run, round});
  if (run.child_unheard) {
    throw std::logic_error{"the sample did not wait for its child's verdict"};
  }
  if (run.checks() == before) {
    throw std::logic_error{"the sample checked nothing"};
  }
}

void run_parent(session& run, const program& what) {
  std::signal(SIGCHLD, SIG_DFL); // a launcher that ignores it would hide the child's exit code
  // CCCL opens every pinned pool to all the GPUs that it sees, and fails if one of them refuses.
  if (!run.options.only_gpu.empty()) {
    setenv("CUDA_VISIBLE_DEVICES", run.options.only_gpu.c_str(), 1);
  }
  if (run.options.turns_file) {
    join_turns(*run.options.turns_file);
  }
  if (what.child != nullptr) {
    run.watch_leftover_files();
  }
  std::thread{&session::watch, &run}.detach();
  start(run, what);
  run.print(sample::format("{} on GPU {}: {}", what.identity.name, run.options.device,
                           run.device().name));
  check_requirements(context{run, 0}, what.identity);
  for (std::uint64_t round = 0; round < run.options.repeat; ++round) {
    if (run.options.repeat > 1) {
      run.print(sample::format("Round {} of {}", round + 1, run.options.repeat));
    }
    run_round(run, round, what.parent);
  }
}

// The child needs no watchdog: the parent's names the child's step and kills it.
void run_child(session& run, const program& what, int socket) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // If the parent died before that line, no signal will come, but its socket is closed.
  if (!send_packet(socket, packet_kind::step, "Start the driver in the child")) {
    throw std::system_error{EPIPE, std::generic_category(), "the parent has gone"};
  }
  start(run, what);
  run_round(run, run.options.parent_round, [&](const context& round) {
    partner parent{round, descriptor{dup(socket)}}; // the original stays open for the verdict
    what.child(round, parent);
  });
}

int finish_after_throw() {
  return the_session->finish(blame_resources(explain(std::current_exception(), the_error_reader)));
}

} // namespace

int run_program(int argc, char** argv, const program& what) {
  the_session = new session{what.identity, parse_options(argc, argv, what), {argv, argv + argc}};
  the_error_reader = what.cuda_error_in;
  session& run = *the_session;
  if (!run.options.help.empty()) {
    std::fputs(run.options.help.c_str(), stdout);
    return 0;
  }
  if (!run.options.usage_error.empty()) {
    return run.finish(verdict_of("usage", run.options.usage_error));
  }

  // Some of CCCL's destructors throw, and so terminate, once the GPU has faulted.
  std::set_terminate([] { std::_Exit(finish_after_throw()); });
  try {
    if (run.options.parent_socket) {
      run_child(run, what, *run.options.parent_socket);
    } else {
      run_parent(run, what);
    }
  } catch (...) {
    return finish_after_throw();
  }
  return run.finish({status::pass});
}

} // namespace sample
