// One process can take another off the GPU, and later bring it back. Meanwhile its memory waits on
// the host, and the GPU is free for a more urgent job. The worker needs no code for this.
// A pass proves each state on the way, and that the worker's data, stream and kernel came back.
#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <unistd.h>

#include <cstdlib>

void do_job(const sample::context& run, sample::partner& scheduler, bool& restored) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const auto n = scheduler.receive<std::size_t>();
  const sample::pattern data = run.pattern(0);

  run.step("1. Worker: do half of the job");
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const sample::output<unsigned> out{run, stream, pool.as_ref(), n};
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data, out.span());
  cuda::launch(stream, sample::distribute<256>(n), sample::triple{}, out.span());
  scheduler.send(getpid());
  restored = scheduler.receive<bool>(); // only so that the test knows where the interruption falls

  run.step("4. Worker: finish, with the same pointer, stream and kernel");
  cuda::launch(stream, sample::distribute<256>(n), sample::triple{}, out.span());
  out.expect("both halves", [&](std::size_t i) { return 9 * data(i); });
}

// A restored process that ends while it is on the GPU is reported to hang the host. So however the
// job ends, the worker waits to be taken off again.
void worker(const sample::context& run, sample::partner& scheduler) {
  bool restored = false;
  const auto leave = [&] {
    if (restored) {
      on_exit([](int status, void*) { _exit(status); }, nullptr); // CUDA's own clean-up would block
      scheduler.send(true);
      scheduler.receive<bool>();
    }
  };
  try {
    do_job(run, scheduler, restored);
  } catch (...) {
    leave();
    throw;
  }
  leave();
}

// A lock waits for the work that is queued, and blocks any more.
CUresult take_off_gpu(pid_t process) {
  CUcheckpointLockArgs patience{};
  patience.timeoutMs = 30'000;
  const CUresult locked = SAMPLE_DRIVER(cuCheckpointProcessLock)(process, &patience);
  // Even if that failed, since the process may have been locked already.
  const CUresult saved = SAMPLE_DRIVER(cuCheckpointProcessCheckpoint)(process, nullptr);
  return locked == CUDA_SUCCESS ? saved : locked;
}

CUprocessState state_of(pid_t process) {
  CUprocessState state{};
  sample::check(SAMPLE_DRIVER(cuCheckpointProcessGetState)(process, &state));
  return state;
}

void scheduler(const sample::context& run) {
  // No attribute says whether this machine has checkpoints. MIG refuses with "out of memory".
  run.require(!run.harness.is_mig_instance(run.device()), "checkpoints", "a MIG instance");
  const auto check_supported = [&](CUresult status) {
    run.require(status != CUDA_ERROR_NOT_SUPPORTED, "checkpoints", "that the driver refuses them");
    sample::check(status);
  };
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 2});
  sample::partner child{run};
  child.send(n);
  const auto worker_id = child.receive<pid_t>();

  run.step("2. Scheduler: lock the worker, and move it off the GPU");
  check_supported(take_off_gpu(worker_id));
  const CUprocessState away = state_of(worker_id);

  run.step("3. Scheduler: restore it, and unlock it");
  check_supported(SAMPLE_DRIVER(cuCheckpointProcessRestore)(worker_id, nullptr));
  try {
    run.expect(away == CU_PROCESS_STATE_CHECKPOINTED, "it was checkpointed");
    run.expect(state_of(worker_id) == CU_PROCESS_STATE_LOCKED, "it is back, and still locked");
    sample::check(SAMPLE_DRIVER(cuCheckpointProcessUnlock)(worker_id, nullptr));
    run.expect(state_of(worker_id) == CU_PROCESS_STATE_RUNNING, "it is running");
    child.send(true);
    child.receive<bool>();

    run.step("5. Scheduler: move it off the GPU again, and only then let it end");
    sample::check(take_off_gpu(worker_id));
  } catch (...) { // the worker is about to be killed
    take_off_gpu(worker_id);
    throw;
  }
  child.send(true);
  child.join();
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, scheduler, worker);
}
