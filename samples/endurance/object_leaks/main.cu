// Makes, uses and destroys each kind of object again and again, as a service does for months.
// A pass proves that each life worked. What grew meanwhile is reported as a leak.
#include <bench/leaks.hpp>
#include <bench/objects.cuh>

double device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  sample::check(cudaMemGetInfo(&free, &total));
  return static_cast<double>(total - free);
}

void watch(const bench::object_kind& kind, const bench::trial& on) {
  std::vector<bench::gauge> gauges = bench::host_gauges();
  gauges.insert(gauges.begin(), {"bytes of device memory", 1024, device_bytes, 4});
  const bench::commons shared{on};
  bench::tally work;
  bench::watch_for_leaks(gauges, on.seconds, [&] {
    kind.live(shared, work);
    work.prove(); // it also waits, so that work which is pending does not pass for a leak
  });
}

// Only one thread may do this, since a second import of one allocation has a case of its own.
void import_pool_memory(const bench::commons& on, bench::tally& work) {
  const bench::pool_owner pool = bench::import_lent_pool(on);
  bench::objects::expect_lent_word(on, work, bench::import_lent_memory(on, pool).get());
}

std::vector<bench::test_case> cases() {
  std::vector<bench::object_kind> kinds = bench::every_object();
  // That one can crash the driver even from one thread, and thread_churn looks for the crash.
  std::erase_if(kinds, [](auto kind) {
    return std::string_view{kind.name}.ends_with("pool that is destroyed while busy");
  });
  kinds.push_back({"memory from an imported pool", import_pool_memory});
  std::vector<bench::test_case> all;
  all.reserve(kinds.size());
  for (const bench::object_kind& kind : kinds) {
    all.push_back({kind.name, [kind](const bench::trial& on) { watch(kind, on); }});
  }
  return all;
}

void object_leaks(const sample::context& run) {
  bench::lender parent{run};
  parent.options.watches_leaks = true;
  bench::run_cases(run, "object_leaks", cases(), parent.options);
}

int main(int argc, char** argv) {
  setenv("CUDA_CACHE_DISABLE", "1", 1); // or the compiler would run only once
  // For the children. malloc counts what waits in a thread's cache as in use, and that creeps up.
  setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0", 1);
  return sample::main(argc, argv, object_leaks, bench::serve<cases>, {bench::case_flag()});
}
