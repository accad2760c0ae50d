#include <runner/partner.hpp>

#include <core/code.hpp>
#include <core/format.hpp>
#include <sample/partner.hpp>

#include <cerrno>
#include <cstring>
#include <stdexcept>

namespace runner {
namespace {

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
  run.child_unheard = false;
  return how;
}

std::string describe_end(int how) {
  return WIFSIGNALED(how)
             ? core::format("was killed by signal {} ({})", WTERMSIG(how), strsignal(WTERMSIG(how)))
             : core::format("exited with code {}", WEXITSTATUS(how));
}

[[noreturn]] void fail(const std::string& what) {
  throw core::failure{core::verdict_of("partner_failed", "the other process " + what)};
}

// The parent found all that the sample needs, so the child has no excuse to skip.
core::verdict as_parents(core::verdict end) {
  end.status = end.status == core::status::mismatch ? core::status::mismatch : core::status::error;
  end.reason = "in the child process: " + end.reason;
  return end;
}

// The session keeps the child's pid, since the watchdog may have to kill it.
class watched_conversation : public sample::conversation {
public:
  watched_conversation(session& run, sample::descriptor socket)
      : conversation{{0, std::move(socket)}}, run_{run} {}
  ~watched_conversation() override { run_.kill_child(); }

  bool send(const std::string& bytes, int file) override {
    if (!send_packet(other.second.get(), packet_kind::data, bytes, file)) {
      while (!passed_) { // its last words say why it left
        next();
      }
      fail("finished without reading a message");
    }
    return true;
  }

  sample::message receive() override {
    sample::message got = next();
    if (passed_) {
      fail("finished without sending a message");
    }
    return got;
  }

  std::uint64_t join() override {
    next();
    if (!passed_) {
      fail("sent a message that nobody expected");
    }
    if (const int how = reap(run_); how != 0) {
      fail(describe_end(how) + " after it finished");
    }
    return passed_->checks;
  }

private:
  // Reads up to the next data, or the result of a child that passed.
  sample::message next() {
    const bool in_child = run_.options.parent_socket.has_value();
    const std::string own_step = run_.step();
    while (true) {
      // While the parent waits, the step that can stall or fail is the child's.
      run_.set_step(in_child ? own_step : child_step_);
      sample::message got = conversation::receive();
      if (got.bytes.empty()) {
        fail(in_child ? "has gone" : describe_end(reap(run_)) + " before it finished");
      }
      const auto kind = static_cast<packet_kind>(got.bytes.front());
      got.bytes.erase(0, 1);
      if (kind == packet_kind::step) {
        child_step_ = got.bytes;
        continue;
      }
      passed_ = kind == packet_kind::result ? core::from_json(got.bytes) : std::nullopt;
      if (!passed_ && kind != packet_kind::data) {
        fail("sent something that is not a message");
      }
      if (passed_ && passed_->verdict.status != core::status::pass) {
        run_.child_unheard = false;
        throw core::failure{as_parents(passed_->verdict)};
      }
      run_.set_step(own_step);
      return got;
    }
  }

  session& run_;
  std::string child_step_ = "Start the child";
  std::optional<core::result> passed_;
};

} // namespace

bool send_packet(int socket, packet_kind kind, const std::string& body, int file) {
  return sample::send_message(socket, static_cast<char>(kind) + body, file);
}

sample::conversation* start_child(session& run) {
  if (run.options.parent_socket || std::exchange(run.child_unheard, true)) {
    throw std::logic_error{"a sample has at most one child at a time"};
  }
  std::vector<std::string> arguments = run.arguments;
  arguments.front() = core::format("--parent-round={}", run.round);
  auto [pid, socket] = sample::start_child(arguments);
  run.adopt_child(pid);
  return new watched_conversation{run, std::move(socket)};
}

sample::conversation* meet_parent(session& run, int socket) {
  // The original stays open for the verdict.
  return new watched_conversation{run, sample::descriptor{dup(socket)}};
}

} // namespace runner
