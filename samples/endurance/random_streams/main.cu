// Runs random programs of copies, fills, kernels and host functions, on three streams and in
// graphs. A pass proves that each left every byte of six kinds of memory as a model on the host
// did.
#include "machine.cuh"

using programs::manner;

programs::memory seeded(const sample::context& run) {
  programs::memory all;
  for (std::size_t buffer = 0; buffer < all.size(); ++buffer) {
    const std::vector<unsigned> words =
        run.pattern(buffer).take(programs::buffer_bytes / sizeof(unsigned));
    all.at(buffer).resize(programs::buffer_bytes);
    std::memcpy(all.at(buffer).data(), words.data(), programs::buffer_bytes);
  }
  return all;
}

// Empty if they are equal.
std::string difference(const programs::memory& actual, const programs::memory& expected) {
  for (std::size_t buffer = 0; buffer < actual.size(); ++buffer) {
    const auto [is, wanted] = std::ranges::mismatch(actual.at(buffer), expected.at(buffer));
    if (is != actual.at(buffer).end()) {
      return sample::format("{}+{} is {} and not {}", programs::buffer_names.at(buffer),
                            is - actual.at(buffer).begin(), *is, *wanted);
    }
  }
  return "";
}

void search(const bench::trial& on, const std::vector<manner>& manners) {
  constexpr std::size_t at_least = 20;
  programs::machine gpu{on.run};
  const programs::memory start = seeded(on.run);
  const sample::pattern seeds = on.run.pattern(programs::buffers + on.pass);
  std::string wrong;
  const auto fails = [&](const programs::program& steps) {
    bench::still_going();
    const std::string found = difference(gpu.run(steps, start), programs::model(steps, start));
    wrong = found.empty() ? wrong : found;
    return !found.empty();
  };
  const bench::deadline end{on.seconds};
  for (std::size_t number = 0; number < at_least || !end.passed(); ++number) {
    if (const programs::program steps = programs::generate(seeds(number), manners); fails(steps)) {
      const programs::program few = programs::shrink(steps, fails);
      bench::insist(false,
                    "work runs in the order of its stream and its events; in program {} of pass "
                    "{}, {} after{}",
                    number, on.pass, wrong, programs::describe(few));
    }
  }
  bench::insist(manners[0] != manner::updated || gpu.updates > 0, "some update is accepted");
}

std::vector<bench::test_case> cases() {
  const auto of = [](const char* name, const std::vector<manner>& manners) {
    return bench::test_case{name, [manners](const bench::trial& on) { search(on, manners); }};
  };
  return {of("streams alone", {manner::direct}), of("captured graphs", {manner::captured}),
          of("updated graphs", {manner::updated, manner::captured}),
          of("all of them mixed", {manner::direct, manner::captured, manner::updated})};
}

void random_streams(const sample::context& run) {
  bench::run_cases(run, "random_streams", cases());
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, random_streams, bench::serve<cases>, {bench::case_flag()});
}
