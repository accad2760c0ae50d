// The parent's end of a child that runs cases.
#pragma once

#include <bench/case_child.hpp>
#include <core/observations.hpp>

namespace bench {

struct case_ending {
  core::flaw flaw{};
  std::string text{}; // the evidence, or why it was skipped
  bool skipped = false;
  int cuda_error = 0;
};

class case_worker {
public:
  case_worker(const sample::context& run, const loan& lent, const sample::descriptor& pool)
      : child_{run} {
    std::array<int, 2> ends{};
    sample::check_os(pipe2(ends.data(), O_CLOEXEC) == 0, "pipe2");
    *news_.put() = ends[0];
    child_.send(pool.get() >= 0, sample::descriptor{ends[1]});
    child_.send(lent, pool);
    if (!next()) {
      child_.join(); // it throws the reason why the child could not start
    }
  }

  /// After a flaw the child has gone.
  case_ending ask(const case_order& order, core::observations& seen) {
    child_.send(order);
    std::optional<case_news> news;
    while ((news = next()) && news->what == case_news::kind::fact) {
      seen.behaviour.emplace(news->name.data(), news->text.data());
    }
    if (!news) {
      return {core::flaw::crash, last_words()};
    }
    case_ending end{news->flaw, news->text.data(), news->what == case_news::kind::skip};
    if (end.flaw == core::flaw::stall) {
      end.text = sample::format("it made no progress for {} s", order.stall_seconds);
    } else if (end.flaw == core::flaw::crash) {
      end.text =
          sample::format("it crashed with signal {} ({})", news->number, strsignal(news->number));
    } else {
      end.cuda_error = news->number;
    }
    if (end.flaw != core::flaw::none) {
      last_words();
    }
    return end;
  }

  void stop() {
    child_.send(case_order{});
    child_.join();
  }

  /// Stops the child. A race that spoilt its heap may show only then.
  case_ending retire() try {
    stop();
    return {};
  } catch (const std::exception& how) {
    return {core::flaw::crash, how.what()};
  }

private:
  std::optional<case_news> next() {
    case_news news;
    const bool whole = TEMP_FAILURE_RETRY(read(news_.get(), &news, sizeof news)) == sizeof news;
    return whole ? std::optional{news} : std::nullopt;
  }

  std::string last_words() try {
    child_.join();
    return "the child ended early";
  } catch (const std::exception& how) {
    return how.what();
  }

  sample::partner child_;
  sample::descriptor news_;
};

} // namespace bench
