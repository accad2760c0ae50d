// The known bugs of NVIDIA's driver. docs/driver-bugs.md is made from this table, by the target
// "docs". Results store a bug's name, so that never changes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace core {

/// How a case can end badly.
enum class flaw : std::uint8_t { none, leak, wrong, error, crash, stall };

struct known_bug {
  std::string_view name;
  std::string_view title;

  // A flaw is this bug only in that sample, in a case whose name contains `cases`, if it is one of
  // `shows_as`, and if its evidence contains `says`. Any other is new, as when a control fails.
  std::string_view sample;
  std::string_view cases;
  std::array<flaw, 2> shows_as;
  std::string_view says;
  bool is_race; // so a run may miss it, and its cases get more time

  // In Markdown.
  std::string_view symptom;
  std::string_view promise;
  std::string_view seen;
  std::string_view workaround;

  [[nodiscard]] bool covers(std::string_view in_sample, std::string_view in_case) const {
    return in_sample == sample && in_case.find(cases) != std::string_view::npos;
  }
  [[nodiscard]] bool explains(flaw found, std::string_view evidence = "") const {
    return found != flaw::none && std::ranges::count(shows_as, found) > 0 &&
           evidence.find(says) != std::string_view::npos;
  }
};

inline constexpr std::array known_bugs{
    known_bug{
        "mip_level_past_4_gib",
        "An upload to a mip level at or past 4 GiB lands on level 0",
        "large_offsets",
        "a mip level and the host",
        {flaw::wrong},
        "level 0 is right",
        false,
        "A mipmapped array is so large that a level starts 4 GiB or more into it, as level 1 of "
        "32768 x 32768 four-byte texels does. `cudaMemcpy2DToArray` from pinned or pageable host "
        "memory into that level reports success, overwrites the start of level 0, and leaves its "
        "own level as it was. It looks as if the level's offset were cut to 32 bits.",
        "A copy that succeeds writes to the array that it was given.",
        "580.178.04 on an H100 and an H200. Also with the user-mode drivers 590.48.01 (H100) and "
        "595.45.04 (both), over that kernel module. No release is known to be free of it.",
        "Upload into a buffer in device memory, and copy from there into the level. "
        "[mipmapped_array](../samples/arrays/mipmapped_array) keeps its arrays below that size."},
    known_bug{
        "busy_thread_hangs",
        "A thread hangs if it ends while its own default stream is busy",
        "thread_churn",
        "ends with work queued",
        {flaw::stall},
        "",
        false,
        "A thread allocates from a pool in `cudaStreamPerThread`, queues work there, and returns "
        "without waiting. The thread then does not end, so whoever joins it hangs. An exception "
        "that skips the wait is enough. It does not happen with a stream that the program created, "
        "or to a thread that only launches kernels.",
        "Nothing in CUDA's documentation asks a thread to wait for its stream before it ends.",
        "580.178.04 on an H200. Not with the user-mode driver 595.45.04 over that kernel module.",
        "Wait for the stream before the thread returns, also after an error, as "
        "[host_threads](../samples/streams/host_threads) does. Or give the thread a stream of its "
        "own."},
    known_bug{
        "stale_cluster_size",
        "Updating a graph does not change a kernel's cluster size",
        "driver_behaviour",
        "cluster size, by updating the graph",
        {flaw::wrong},
        "did as before",
        false,
        "A graph that has been launched has a kernel with clusters of 2 blocks. "
        "`cudaGraphExecUpdate` from a graph with clusters of 4 reports success, and the kernel "
        "still runs with 2. It was reported as ml-explore/mlx#2813.",
        "`cudaGraphExecUpdate` either \"updates the node parameters\" or returns an error.",
        "580.178.04 on an H200. Not with the user-mode driver 595.45.04 over that kernel module.",
        "Instantiate the graph again when a cluster's size changes."},
    known_bug{
        "conditional_capture_crash",
        "Ending a capture crashes after a refused call in a conditional node's body",
        "error_recovery",
        "in the body of a conditional node",
        {flaw::crash},
        "",
        false,
        "A capture adds an IF node, and a second stream captures into its body. A call that is "
        "forbidden during a capture, such as `cudaDeviceSynchronize`, is refused. Ending the "
        "second of the two captures then crashes. It was reported as NVIDIA/cuda-python#2918.",
        "If a capture was invalidated, `cudaStreamEndCapture` says that \"a NULL graph will be "
        "returned\".",
        "580.178.04 on an H200, and the user-mode driver 595.45.04 over that kernel module.",
        "Make no forbidden call, in any thread, while a body is being captured."},
    known_bug{
        "pool_import_race",
        "Importing a pool from several threads crashes",
        "thread_churn",
        "imported pool",
        {flaw::crash, flaw::error},
        "",
        true,
        "Several threads each export one shared pool as a descriptor, import it, and destroy the "
        "import. The process crashes within seconds, or a call fails with error 1. It was reported "
        "as NVIDIA/cuda-python#2784.",
        "CUDA's calls may be made from several threads at once, unless their documentation says "
        "otherwise.",
        "580.178.04 on an H200, and the user-mode driver 595.45.04 over that kernel module.",
        "Import a pool once, in one thread, and share the handle."},
    known_bug{
        "busy_pool_destroy_race",
        "Destroying pools with frees pending, in several threads, crashes or hangs",
        "thread_churn",
        "pool that is destroyed while busy",
        {flaw::crash, flaw::stall},
        "",
        true,
        "Several threads each make a pool, allocate from it, queue a fill and a free, and destroy "
        "the pool without waiting. The process crashes or hangs. More rarely, one thread that does "
        "so again and again crashes too.",
        "With frees pending, `cudaMemPoolDestroy` \"will return immediately\", and the pool is "
        "released later.",
        "580.178.04 on an H200, and the user-mode driver 595.45.04 over that kernel module.",
        "Wait for the streams that use a pool before you destroy it."},
    known_bug{"ipc_open_race",
              "Opening one IPC handle from several threads fails or crashes",
              "thread_churn",
              "opened by its IPC handle",
              {flaw::error, flaw::crash},
              "",
              true,
              "Several threads each open one handle with `cudaIpcOpenMemHandle`, read the memory, "
              "and close it. Now and then the opening fails with error 208, "
              "`cudaErrorAlreadyMapped`, or the process crashes.",
              "If the handle is open already in that context, its reference count \"is incremented "
              "by 1 and the existing device pointer is returned\".",
              "580.178.04 on an H200, and the user-mode driver 595.45.04 over that kernel module.",
              "Open a handle once, in one thread, and share the pointer."},
    known_bug{
        "double_import_freed",
        "Freeing one import of a pool's allocation frees the other too",
        "driver_behaviour",
        "pool memory that is imported twice",
        {flaw::wrong},
        "lasts until",
        false,
        "A process imports the same allocation twice with `cudaMemPoolImportPointer`, and frees "
        "one of the two. The driver then no longer knows the other. It was reported as "
        "NVIDIA/cuda-python#2848.",
        "`cudaMemPoolImportPointer` gives a pointer that lasts until it is freed. Its "
        "documentation does not mention a second import.",
        "580.178.04 on an H200. Not with the user-mode driver 595.45.04 over that kernel module.",
        "Import each allocation once in a process, and count its users yourself."},
    known_bug{
        "failed_link_leak",
        "A link that fails leaks host memory",
        "object_leaks",
        "a link with an undefined symbol",
        {flaw::leak},
        "of heap",
        false,
        "`cuLinkComplete` fails on PTX that calls an undefined function. After `cuLinkDestroy`, "
        "about 150 KB of the heap stay in use, each time.",
        "`cuLinkDestroy` destroys the link's state.",
        "580.178.04 on an H200, and the user-mode driver 595.45.04 over that kernel module.",
        "In a service that links code from its users, link in a process that is replaced now and "
        "then."},
    known_bug{
        "debugger_library_aborts",
        "The debugger's library aborts when it is loaded",
        "",
        "",
        {},
        "",
        false,
        "`dlopen` of `libcudadebugger.so.1` ends the process, after protobuf's message "
        "`Invalid file descriptor data passed to EncodedDescriptorDatabase::Add()`. Every sample "
        "still passes. `shakedown doctor` loads each library in a child process, and gives the "
        "warning `library_broken`.",
        "",
        "595.45.04, as conda-forge's `cuda-compat-impl` packs it. That package changes the "
        "library's search path, and NVIDIA's own file has not been tried, so the packaging may be "
        "the cause. In the same package of 590.48.01, the library loads.",
        "None is needed except to debug. For that, use another release or another package."},
};

/// Null for a name from a later release.
inline const known_bug* known_bug_named(std::string_view name) {
  const auto* found = std::ranges::find(known_bugs, name, &known_bug::name);
  return found == known_bugs.end() ? nullptr : found;
}

} // namespace core
