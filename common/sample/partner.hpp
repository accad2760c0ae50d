// The other process of a two-process lesson.
#pragma once

#include <sample/child_process.hpp>
#include <sample/context.hpp>

#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>

namespace sample {

/// The runner has a subclass, which also carries the child's steps and verdict.
struct conversation {
  std::pair<pid_t, descriptor> other; // the pid is 0 for a parent, and for a child that has ended

  explicit conversation(std::pair<pid_t, descriptor> with) : other{std::move(with)} {}
  virtual ~conversation() {
    if (other.first != 0 && kill(other.first, SIGKILL) == 0) {
      waitpid(other.first, nullptr, 0);
    }
  }
  virtual bool send(const std::string& bytes, int file) {
    return send_message(other.second.get(), bytes, file);
  }
  virtual message receive() { return receive_message(other.second.get()); }
  virtual std::uint64_t join() { // how many checks that is worth
    int how = 0;
    return waitpid(std::exchange(other.first, 0), &how, 0) > 0 && how == 0 ? 1 : 0;
  }
};

inline conversation* (*start_conversation)() = nullptr; // the runner's way to start a child

/// If the child fails or dies, the parent's next call throws. If the parent dies, the child does.
class partner {
public:
  /// Starts the child. Declare it after what it borrows, so that a failure ends the child first.
  explicit partner(const context& run)
      : run_{run},
        talk_{start_conversation ? start_conversation() : new conversation{start_child()}} {}

  /// The child's view of its parent.
  partner(const context& run, conversation* parent) : run_{run}, talk_{parent} {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
  }
  partner(const context& run, int socket)
      : partner{run, new conversation{{0, descriptor{socket}}}} {}

  /// The other process gets a descriptor of its own for `file`.
  template <class T>
  void send(const T& value, const descriptor& file = {}) {
    static_assert(std::is_trivially_copyable_v<T>);
    insist(talk_->send({reinterpret_cast<const char*>(&value), sizeof(T)}, file.get()), "has gone");
  }

  /// If a descriptor comes with the value, give the put() of its new owner.
  template <class T>
  T receive(int* file = nullptr) {
    message got = talk_->receive();
    insist(got.bytes.size() == sizeof(T) && (got.file.get() < 0) == (file == nullptr),
           sample::format("sent {} bytes and {} descriptor; expected {} bytes and {} descriptor",
                          got.bytes.size(), got.file.get() < 0 ? "no" : "a", sizeof(T),
                          file ? "a" : "no"));
    if (file != nullptr) {
      *file = got.file.release();
    }
    T value{};
    got.bytes.copy(reinterpret_cast<char*>(&value), sizeof(T));
    return value;
  }

  /// Waits for the child to pass and exit.
  void join() {
    const std::uint64_t checks = talk_->join();
    insist(checks > 0, "failed");
    run_.harness.checks += checks;
  }

private:
  static void insist(bool holds, const std::string& otherwise) {
    if (!holds) {
      throw failure{"partner_failed", "the other process " + otherwise};
    }
  }

  context run_;
  std::unique_ptr<conversation> talk_;
};

} // namespace sample
