// A case of an endurance test, and the child process that runs such cases one after another.
#pragma once

#include <core/known_bugs.hpp>
#include <sample/partner.hpp>

#include <sys/resource.h>

#include <chrono>
#include <climits>
#include <cmath>

namespace bench {

class deadline {
public:
  explicit deadline(double seconds) : seconds_{seconds} {}

  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start_}.count();
  }
  [[nodiscard]] bool passed() const { return elapsed() >= seconds_; }

private:
  double seconds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// What the parent exports, for cases that need a second process.
struct loan {
  cudaMemPoolPtrExportData pool_memory{};
  cudaIpcMemHandle_t memory{};
  bool has_ipc = false;
};

/// What the parent asks of the child: one case.
struct case_order {
  static constexpr std::size_t stop = SIZE_MAX;

  std::size_t index = stop;
  std::uint64_t pass{};
  double seconds{};
  unsigned stall_seconds{};
};

/// What the child answers. A signal handler can send it, and a pipe keeps it in one piece.
struct case_news {
  enum class kind : std::uint8_t { ready, fact, skip, end } what{};
  core::flaw flaw{};
  int number{}; // of the signal, or of CUDA's error
  std::array<char, 200> name{};
  std::array<char, 3000> text{};
};
static_assert(sizeof(case_news) <= PIPE_BUF);

namespace detail {

inline std::atomic<int> news_pipe = -1;
inline unsigned stall_seconds = 0;

inline void tell(case_news news, std::string_view name = "", std::string_view text = "") {
  name.copy(news.name.data(), news.name.size() - 1);
  text.copy(news.text.data(), news.text.size() - 1);
  if (TEMP_FAILURE_RETRY(write(news_pipe, &news, sizeof news)) < 0) {
    _exit(3);
  }
}

// A signal that is handled leaves no core file, and no line in the kernel's log.
inline void tell_of_signals() {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  static std::array<char, 1U << 18U> spare_stack{}; // the thread's own may have overflowed
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_flags = SA_ONSTACK;
  action.sa_handler = [](int signal) {
    tell({case_news::kind::end, signal == SIGALRM ? core::flaw::stall : core::flaw::crash, signal});
    _exit(3);
  };
  sigset_t all{};
  sigemptyset(&all);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM}) {
    sigaction(signal, &action, nullptr);
    sigaddset(&all, signal);
  }
  pthread_sigmask(SIG_UNBLOCK, &all, nullptr); // a launcher may have blocked them
}

} // namespace detail

/// What a case is given.
struct trial {
  const sample::context& run;
  double seconds;     // how long to go on, if it repeats its work
  std::uint64_t pass; // a long search goes through the cases many times
  const loan& lent;
  int lent_pool; // a descriptor, or -1
};

struct test_case {
  std::string name;
  std::function<void(const trial&)> body;
};

/// Starts the wait for a stall afresh. Other processes can make a long case many times as slow.
inline void still_going() {
  alarm(detail::stall_seconds);
}

/// Records something that a release is free to change, for `shakedown compare`.
inline void observe(std::string_view name, const auto& value) {
  detail::tell({case_news::kind::fact}, name, sample::format("{}", value));
}

/// Fails the case unless CUDA kept `promise`.
inline void insist(bool holds, std::string_view promise, const auto&... values) {
  if (!holds) {
    throw sample::failure{"broken_promise", "expected that " + sample::format(promise, values...)};
  }
}

/// Skips the case unless the machine has something.
inline void need(bool available, const std::string& what) {
  if (!available) {
    throw sample::failure{"unsupported", "needs " + what};
  }
}

/// A case throws this, with the evidence.
struct leak : std::runtime_error {
  using runtime_error::runtime_error;
};

inline core::flaw flaw_of(const std::exception& thrown) {
  if (const auto* known = dynamic_cast<const sample::failure*>(&thrown)) {
    return known->code == std::string_view{"unsupported"} ? core::flaw::none : core::flaw::wrong;
  }
  return dynamic_cast<const leak*>(&thrown) != nullptr ? core::flaw::leak : core::flaw::error;
}

/// The child's whole life. It leaves after a flaw, which may have spoilt the process.
inline void serve_cases(const sample::context& run, sample::partner& parent,
                        const std::vector<test_case>& cases) {
  using kind = case_news::kind;
  sample::descriptor pipe;
  sample::descriptor pool;
  const bool with_pool = parent.receive<bool>(pipe.put());
  const auto lent = parent.receive<loan>(with_pool ? pool.put() : nullptr);
  detail::news_pipe = pipe.release(); // it stays open, as the driver may crash while it shuts down
  detail::tell_of_signals();
  detail::tell({kind::ready});
  for (auto order = parent.receive<case_order>(); order.index != case_order::stop;
       order = parent.receive<case_order>()) {
    detail::stall_seconds = order.stall_seconds;
    still_going();
    try {
      cases.at(order.index).body({run, order.seconds, order.pass, lent, pool.get()});
      detail::tell({kind::end});
    } catch (const std::exception& thrown) {
      const core::flaw found = flaw_of(thrown);
      detail::tell({found == core::flaw::none ? kind::skip : kind::end, found,
                    sample::this_program.cuda_error_in(thrown)},
                   "", thrown.what());
      if (found != core::flaw::none) {
        _exit(3);
      }
    }
    alarm(0);
  }
  ++run.harness.checks; // the parent counts the cases
}

} // namespace bench
