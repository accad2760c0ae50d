// REQUIRES, over the fake driver.
#include <runner/identity.hpp>
#include <support/command.hpp>

#include <cuda.h>
#include <doctest/doctest.h>

#include <map>

namespace {

using runner::capability;
using test::contains;

test::outcome run(capability wanted, decltype(test::command::environment) settings,
                  const char* device = "0") {
  settings["LD_LIBRARY_PATH"] = FAKE_DRIVER_FOLDER;
  settings["REQUIRES"] = std::to_string(static_cast<int>(wanted));
  return test::run({{STAND_IN, "--device", device}, settings});
}

} // namespace

TEST_CASE("a capability is skipped for when its attribute is missing, and a pool when all are") {
  const std::map<capability, CUdevice_attribute> attributes{
      {capability::memory_pools, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED},
      {capability::pinned_pools, CU_DEVICE_ATTRIBUTE_HOST_MEMORY_POOLS_SUPPORTED},
      {capability::numa_pools, CU_DEVICE_ATTRIBUTE_HOST_NUMA_MEMORY_POOLS_SUPPORTED},
      {capability::exportable_pools, CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES},
      {capability::managed_on_demand, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS},
      {capability::host_register, CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED},
      {capability::host_mapping, CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY},
      {capability::unified_addressing, CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING},
      {capability::virtual_memory, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED},
      {capability::exportable_memory,
       CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED},
      {capability::ipc, CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED},
      {capability::stream_priorities, CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED}};
  for (const auto& [wanted, own] : attributes) {
    for (const auto& [other, lacking] : attributes) {
      const bool is_pool = wanted <= capability::exportable_pools;
      const bool lacks = lacking == own || (is_pool && other == capability::memory_pools);
      CHECK(run(wanted, {{"FAKE_LACKS", std::to_string(lacking)}}).exit_code == (lacks ? 77 : 0));
    }
  }
}

TEST_CASE("only the sample's own GPU is asked, unless it uses every one") {
  decltype(test::command::environment) second_lacks{
      {"FAKE_DEVICES", "2"},
      {"FAKE_LACKS_ON", "1"},
      {"FAKE_LACKS", std::to_string(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED)}};
  CHECK(run(capability::memory_pools, second_lacks).exit_code == 0);
  CHECK(run(capability::memory_pools, second_lacks, "1").exit_code == 77);
  second_lacks["SCRIPT"] = "every_gpu";
  CHECK(run(capability::memory_pools, second_lacks)
            .out.ends_with("SKIP stand_in: needs it; found that GPU 1 lacks it\n"));
}

TEST_CASE("two GPUs, peers, and a GPU that can be shared") {
  CHECK(contains(run(capability::two_gpus, {}).out, "needs it; found one"));
  CHECK(run(capability::two_gpus, {{"FAKE_DEVICES", "2"}}).exit_code == 0);
  CHECK(run(capability::peer_access, {{"FAKE_DEVICES", "2"}}).exit_code == 0);
  CHECK(run(capability::peer_access, {{"FAKE_DEVICES", "2"}, {"FAKE_PEERS", "0"}}).exit_code == 77);
  CHECK(run(capability::shared_gpu, {}).exit_code == 0);
  CHECK(contains(run(capability::shared_gpu, {{"FAKE_COMPUTE_MODE", "3"}}).out, "exclusive"));
}

TEST_CASE("MPS, and confidential computing") {
  CHECK(run(capability::no_mps, {}).exit_code == 0);
  CHECK(contains(run(capability::no_mps, {{"FAKE_MPS", "1"}}).out, "found MPS"));
  CHECK(run(capability::event_times, {}).exit_code == 0);
  CHECK(contains(run(capability::event_times, {{"FAKE_CONFIDENTIAL", "1"}}).out,
                 "found confidential computing"));
}

TEST_CASE("a sample that would open every GPU sees only its own") {
  const auto among = [](const char* devices, const char* device) {
    return run(capability::memory_pools,
               {{"SCRIPT", "opens_every_gpu"},
                {"FAKE_DEVICES", devices},
                {"CUDA_VISIBLE_DEVICES", std::nullopt}},
               device)
        .out;
  };
  CHECK(contains(among("1", "0"), "GPU 0 of all"));
  CHECK(contains(among("4", "2"), "stand_in on GPU 2"));
  CHECK(contains(among("4", "2"), "GPU 0 of GPU-02020202-"));
}

TEST_CASE("a PTX compiler that the user has turned off is a skip") {
  CHECK(run(capability::ptx_compiler, {{"CUDA_DISABLE_PTX_JIT", "0"}}).exit_code == 0);
  for (const std::string name : {"CUDA_DISABLE_PTX_JIT", "CUDA_DISABLE_JIT"}) {
    const auto end = run(capability::ptx_compiler, {{name, "1"}});
    CHECK(end.exit_code == 77);
    CHECK(contains(end.out, "found " + name + "=1"));
  }
}

TEST_CASE("all the pairs of GPUs are tried, so that one GPU can be told from a switch") {
  const auto said = [](const char* bad, const char* advice) {
    const auto end =
        run(capability::memory_pools, {{"SCRIPT", "gpu_pairs"}, {"BAD", bad}, {"ADVICE", advice}});
    CHECK(end.exit_code == (*bad == 0 ? 0 : 1));
    return end.out;
  };
  const std::string one_gpu = said("02 12 32 20", "wrong_data:nvlink");
  CHECK(contains(one_gpu, "4 of 12 pairs failed (0>2 1>2 2>0 3>2); GPU 2 is in them all"));
  CHECK(contains(one_gpu, "      2   FAIL     ok      -     ok\n"));
  CHECK(contains(one_gpu, "NVSwitch"));
  CHECK(!contains(one_gpu, "IOMMU"));
  const std::string across = said("02 03 12 13", "wrong_data:peers");
  CHECK(contains(across, "suspect a switch or the host"));
  CHECK(contains(across, "An IOMMU or PCIe ACS"));
  CHECK(contains(said("01 10", "wrong_data"), "the path between those two"));
  CHECK(!contains(said("", "wrong_data"), "from\\to"));
}

TEST_CASE("a library's error names it") {
  const auto end = run(capability::memory_pools, {{"SCRIPT", "library_fails"}});
  CHECK(end.exit_code == 3);
  CHECK(contains(end.out, "cuStandIn 1.2"));
  CHECK(contains(end.out, "cuStandIn: no"));
  CHECK(contains(end.out, "LD_DEBUG=libs"));
}

TEST_CASE("a library that is absent is a skip, and one that is damaged is an error") {
  const auto opening = [](const char* file) {
    return run(capability::memory_pools, {{"SCRIPT", "library"}, {"LIBRARY", file}});
  };
  CHECK(opening("libcuda.so.1").exit_code == 0);
  CHECK(opening("libabsent.so.1").exit_code == 77);
  CHECK(contains(opening("libabsent.so.1").out, "needs libabsent.so.1; found no libabsent.so.1"));
  CHECK(opening("/dev/null").exit_code == 3);
  CHECK(contains(opening("libm.so.6").out, "libm.so.6: undefined symbol: cuInit"));
}

TEST_CASE("a GPU that is too old for a sample's code is a skip, and for no other reason") {
  const auto on = [](const char* architecture) {
    return run(capability::memory_pools, {{"SCRIPT", "no_code"},
                                          {"FAKE_ARCHITECTURE", architecture},
                                          {"SHAKEDOWN_REQUIRE_GPU", "1"}});
  };
  CHECK(on("86").exit_code == 77);
  CHECK(contains(on("86").out, "needs sm_90 or later; found sm_86"));
  CHECK(on("90").exit_code == 3);
}

TEST_CASE("MIG instances are not paired") {
  for (const capability wanted : {capability::two_gpus, capability::peer_access}) {
    CHECK(run(wanted, {{"FAKE_DEVICES", "56"}, {"FAKE_MIG", "1"}}).exit_code == 77);
  }
}

TEST_CASE("a question that fails is an error, and never a skip") {
  const auto end = run(capability::memory_pools, {{"FAKE_ATTRIBUTE_ERROR", "999"}});
  CHECK(end.exit_code == 3);
  CHECK(contains(end.out, "cuDeviceGetAttribute failed with error 999"));
}
