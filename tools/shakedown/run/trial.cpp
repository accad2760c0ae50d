#include "run/trial.hpp"

#include "model/advice.hpp"
#include "model/link_names.hpp"
#include "model/results.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace shakedown {
namespace {

// The sample's own watchdog gets this long to speak first.
constexpr double grace_seconds = 2;

words command_for(const trial& what) {
  words command{what.sample.program};
  if (what.ordinal != every_gpu) {
    command.insert(command.end(), {"--device", std::to_string(what.ordinal)});
  }
  command.insert(command.end(), {"--seed", std::to_string(what.seed)});
  if (what.timeout) {
    command.insert(command.end(), {"--timeout", format("{}", *what.timeout)});
  }
  return command;
}

// With the variables that decide which GPU an ordinal means, and which driver is loaded.
std::string for_shell(const words& command) {
  words line;
  for (const char* name : {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "LD_PRELOAD"}) {
    if (const char* value = std::getenv(name)) {
      line.push_back(format("{}={}", name, shell_word(value)));
    }
  }
  for (const std::string& word : command) {
    line.push_back(shell_word(word));
  }
  return join(line, " ");
}

int execute(words command) {
  command.insert(command.end(), {"--json", "--require-gpu"});
  std::vector<char*> arguments;
  for (std::string& word : command) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);
  execv(arguments[0], arguments.data());
  std::perror(arguments[0]);
  return 127;
}

// Bad usage is an "error" in the JSON, and has an exit code of its own.
bool agree(sample::status said, int exit_code) {
  return exit_code == static_cast<int>(said) ||
         (said == sample::status::error && exit_code == static_cast<int>(sample::status::usage));
}

result failed(code which, const std::string& reason, const ending& end = {}) {
  result one{.why = advise(which, reason)};
  one.why.step = end.step;
  one.why.output = end.err;
  return one;
}

result judge(const trial& what, const ending& end) {
  if (end.hung) {
    return failed("hang", format("it hung, and was ended after {} s", figure(end.seconds)), end);
  }
  if (!end.exit_code) {
    return failed("crash", format("it died of signal {} ({})", end.signal, strsignal(end.signal)),
                  end);
  }
  const auto bad_output = [&](const std::string& how) {
    return failed("bad_output", format("it exited with {}, and its output {}", *end.exit_code, how),
                  end);
  };
  if (end.flooded) {
    return bad_output(format("is longer than the limit of {} KiB", largest_output_kib));
  }
  result said;
  try {
    said = read_sample_output(end.out);
  } catch (const refusal& problem) {
    return bad_output(problem.what());
  }
  if (said.sample != what.sample.name) {
    return bad_output(format("is that of {:?}", said.sample.substr(0, 100)));
  }
  if (said.ordinal != what.ordinal && said.ordinal != every_gpu && what.ordinal != every_gpu) {
    return bad_output(format("is from GPU {}", said.ordinal));
  }
  if (!agree(said.status, *end.exit_code)) {
    return failed(
        "bad_exit",
        format("it said {:?}, and then exited with {}", name_of(said.status), *end.exit_code), end);
  }
  return said;
}

} // namespace

std::optional<result> attempt(const trial& what,
                              const std::function<void(const std::string&)>& on_step) {
  const words command = command_for(what);
  result one;
  if (access(command[0].c_str(), X_OK) != 0) {
    one =
        failed("missing_program", format("{} cannot be run: {}", command[0], std::strerror(errno)));
  } else {
    time_limits limits{what.timeout ? *what.timeout + grace_seconds : default_sample_seconds};
    limits.step = what.step_timeout.value_or(limits.step);
    const ending end = supervise([&] { return execute(command); }, limits, on_step);
    if (interrupted() && !end.exit_code && !end.hung) {
      return std::nullopt;
    }
    one = judge(what, end);
    one.seconds = end.seconds;
  }
  one.sample = what.sample.name;
  one.ordinal = what.ordinal;
  one.seed = what.seed;
  find_links(one);
  one.why.command = for_shell(command);
  return one;
}

} // namespace shakedown
