#include <sample/partner.hpp>

#include <partner/channel.hpp>
#include <runner/session.hpp>
#include <sample/code.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <vector>

namespace sample {
namespace {

pid_t spawn_self(std::vector<std::string> arguments) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) {
    argv.push_back(argument.data());
  }
  argv.push_back(nullptr);
  pid_t pid = 0;
  const auto self = std::filesystem::read_symlink("/proc/self/exe");
  if (const int error = posix_spawn(&pid, self.c_str(), nullptr, nullptr, argv.data(), environ)) {
    throw std::system_error{error, std::generic_category(), "starting " + self.string()};
  }
  return pid;
}

// Returns the wait status.
int reap(session& run) {
  int how = 0;
  const pid_t pid = run.child;
  while (pid != 0 && waitpid(pid, &how, 0) < 0) {
    if (errno != EINTR) {
      throw std::system_error{errno, std::generic_category(), "waitpid"};
    }
  }
  run.child = 0;
  return how;
}

std::string describe_end(int how) {
  return WIFSIGNALED(how) ? sample::format("was killed by signal {} ({})", WTERMSIG(how),
                                           strsignal(WTERMSIG(how)))
                          : sample::format("exited with code {}", WEXITSTATUS(how));
}

[[noreturn]] void fail(const std::string& what) {
  throw failure{verdict_of("partner_failed", "the other process " + what)};
}

// The parent found all that the sample needs, so the child has no excuse to skip.
verdict as_parents(verdict end) {
  end.status = end.status == status::mismatch ? status::mismatch : status::error;
  end.reason = "in the child process: " + end.reason;
  return end;
}

} // namespace

/// Data, or else the result of a child that passed.
struct partner::message {
  packet data;
  std::optional<result> passed;
};

partner::partner(const context& run) : session_{run.session_}, child_step_{"Start the child"} {
  if (session_->options.parent_socket || std::exchange(session_->child_unheard, true)) {
    throw std::logic_error{"a sample has at most one child at a time"};
  }
  auto [ours, theirs] = make_socket_pair();
  fcntl(theirs.get(), F_SETFD, 0); // the one descriptor that the child inherits
  std::vector<std::string> arguments = session_->arguments;
  arguments.insert(arguments.begin() + 1, {sample::format("--parent-socket={}", theirs.get()),
                                           sample::format("--parent-round={}", run.round_)});
  session_->child = spawn_self(arguments);
  socket_ = std::move(ours);
}

partner::partner(const context& run, descriptor socket)
    : session_{run.session_}, socket_{std::move(socket)} {}

partner::~partner() {
  session_->kill_child();
}

partner::message partner::next_message() {
  const bool in_child = session_->options.parent_socket.has_value();
  const std::string own_step = session_->step();
  while (true) {
    // While the parent waits, the step that can stall or fail is the child's.
    session_->set_step(in_child ? own_step : child_step_);
    std::optional<packet> got = receive_packet(socket_.get());
    if (!got) {
      fail(in_child ? "has gone" : describe_end(reap(*session_)) + " before it finished");
    }
    if (got->kind == packet_kind::step) {
      child_step_ = got->body;
      continue;
    }
    const auto end = got->kind == packet_kind::result ? from_json(got->body) : std::nullopt;
    if (!end && got->kind != packet_kind::data) {
      fail("sent something that is not a message");
    }
    if (end && end->verdict.status != status::pass) {
      throw failure{as_parents(end->verdict)};
    }
    session_->set_step(own_step);
    return {std::move(*got), end};
  }
}

void partner::send_bytes(std::span<const std::byte> bytes, int fd) {
  const std::string_view body{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  if (!send_packet(socket_.get(), packet_kind::data, body, fd)) {
    // Its last words say why it left.
    while (!next_message().passed) {
    }
    fail("finished without reading a message");
  }
}

descriptor partner::receive_bytes(std::span<std::byte> bytes, bool with_descriptor) {
  auto [data, passed] = next_message();
  if (passed) {
    fail("finished without sending a message");
  }
  if (data.body.size() != bytes.size() || (data.file.get() >= 0) != with_descriptor) {
    fail(sample::format("sent {} bytes and {} descriptor; expected {} bytes and {} descriptor",
                        data.body.size(), data.file.get() >= 0 ? "a" : "no", bytes.size(),
                        with_descriptor ? "a" : "no"));
  }
  data.body.copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
  return std::move(data.file);
}

void partner::join() {
  const std::optional<result> passed = next_message().passed;
  if (!passed) {
    fail("sent a message that nobody expected");
  }
  if (const int how = reap(*session_); how != 0) {
    fail(describe_end(how) + " after it finished");
  }
  session_->add_checks(passed->checks);
  session_->child_unheard = false;
}

} // namespace sample
