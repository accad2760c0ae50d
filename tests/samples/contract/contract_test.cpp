// What every sample promises, tried on the program that SAMPLE names. No case reaches a real
// driver, so they run the same with and without a GPU.
#include <support/command.hpp>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <filesystem>

namespace {

using test::contains;
using environment = decltype(test::command::environment);

std::filesystem::path program() {
  const char* path = std::getenv("SAMPLE");
  return path == nullptr ? "SAMPLE is not set" : path;
}

test::outcome run(std::vector<std::string> flags, environment variables) {
  flags.insert(flags.begin(), program());
  variables.emplace("LD_LIBRARY_PATH", FAKE_DRIVER_FOLDER);
  variables.emplace("CUDA_VISIBLE_DEVICES", std::nullopt);
  variables.emplace("SHAKEDOWN_REQUIRE_GPU", std::nullopt);
  return test::run({flags, variables});
}

struct diagnosis {
  int exit_code;
  std::string code;
  std::string evidence;
  std::string advice;
};

void expect(const diagnosis& wanted, const environment& variables,
            std::vector<std::string> flags = {}) {
  const auto text = run(flags, variables);
  INFO(text.out, text.err);
  CHECK(text.exit_code == wanted.exit_code);
  CHECK(text.out.starts_with(wanted.exit_code == 77 ? "SKIP " : "ERROR "));
  CHECK(contains(text.out, wanted.evidence));
  CHECK(contains(text.out, wanted.advice));

  flags.emplace_back("--json");
  const auto json = run(flags, variables);
  const auto result = nlohmann::json::parse(json.out);
  CHECK(json.exit_code == wanted.exit_code);
  CHECK(result.at("schema") == 1);
  CHECK(result.at("sample") == program().filename().string());
  CHECK(result.at("status") == (wanted.exit_code == 77 ? "skip" : "error"));
  CHECK(result.at("code") == wanted.code);
  CHECK(contains(result.at("reason"), wanted.evidence));
  CHECK(result.at("cause") != "");
  CHECK(result.at("next") != "");
  CHECK(result.at("checks") == 0);
  CHECK(result.at("seed") == 1);
  CHECK(result.at("device").is_null());
  CHECK(result.at("metrics") == nlohmann::json::object());
}

void expect_skip_unless_required(diagnosis wanted, environment variables) {
  expect(wanted, variables);
  variables["SHAKEDOWN_REQUIRE_GPU"] = "0";
  expect(wanted, variables);
  wanted.exit_code = 3;
  expect(wanted, variables, {"--require-gpu"});
  variables["SHAKEDOWN_REQUIRE_GPU"] = "1";
  expect(wanted, variables);
}

} // namespace

TEST_CASE("--help lists every flag") {
  const auto end = run({"--help"}, {{"FAKE_INIT", "999"}});
  CHECK(end.exit_code == 0);
  for (const char* flag :
       {"--device", "--size", "--seed", "--repeat", "--timeout", "--json", "--require-gpu"}) {
    CHECK(contains(end.out, flag));
  }
}

TEST_CASE("bad usage is refused by name, before the driver is touched") {
  const std::vector<std::vector<std::string>> cases{{"--size", "0"},
                                                    {"--size", "-1"},
                                                    {"--size", "banana"},
                                                    {"--size", "99999999999999999999999"},
                                                    {"--size", "17179869184GiB"},
                                                    {"--size"},
                                                    {"--device", "-1"},
                                                    {"--repeat", "0"},
                                                    {"--timeout", "-1"},
                                                    {"--frobnicate"},
                                                    {"stray"}};
  for (const auto& flags : cases) {
    const auto end = run(flags, {{"FAKE_INIT", "999"}});
    INFO(end.err);
    CHECK(end.exit_code == 2);
    CHECK(end.out.empty());
    CHECK(contains(end.err, flags[0]));
  }
  const auto end = run({"--size", "0", "--json"}, {});
  CHECK(end.exit_code == 2);
  CHECK(nlohmann::json::parse(end.out).at("code") == "usage");
}

TEST_CASE("a device that does not exist is refused") {
  const auto end = run({"--device", "2"}, {{"FAKE_DEVICES", "2"}});
  CHECK(end.exit_code == 2);
  CHECK(contains(end.err, "--device: there is no GPU 2"));
}

TEST_CASE("no driver") {
  expect_skip_unless_required({77, "no_driver", "libcuda.so.1", "Install the driver"},
                              {{"LD_AUDIT", HIDE_DRIVER}});
}

TEST_CASE("no GPU") {
  const diagnosis no_gpu{77, "no_gpu", FAKE_DRIVER_FOLDER, "nvidia-smi -L"};
  expect_skip_unless_required(no_gpu, {{"FAKE_INIT", "100"}});
  expect(no_gpu, {{"FAKE_DEVICES", "0"}});
}

TEST_CASE("hidden GPUs") {
  expect_skip_unless_required({77, "hidden_gpus", R"(CUDA_VISIBLE_DEVICES="")", "Unset"},
                              {{"FAKE_INIT", "100"}, {"CUDA_VISIBLE_DEVICES", ""}});
  expect({77, "hidden_gpus", R"("7\nPASS\x1b")", "Unset"},
         {{"FAKE_INIT", "100"}, {"CUDA_VISIBLE_DEVICES", "7\nPASS\x1b"}});
}

TEST_CASE("a driver that is too old") {
  expect({3, "old_driver", "supports CUDA 12.4", "580"}, {{"FAKE_VERSION", "12040"}});
}

TEST_CASE("a driver that fails to start") {
  expect({3, "init_failed", "error 3 ", "nvidia_uvm"}, {{"FAKE_INIT", "3"}});
  expect({3, "device_busy", "error 46", "compute mode"}, {{"FAKE_INIT", "46"}});
  expect({3, "system_not_ready", "error 802", "Fabric Manager"}, {{"FAKE_INIT", "802"}});
  expect({3, "driver_mismatch", "error 803", "Reboot"}, {{"FAKE_INIT", "803"}});
  expect({3, "compat_unsupported", "error 804", "compat"}, {{"FAKE_INIT", "804"}});
  expect({3, "unknown_error", "error 999", "nvidia-modprobe"}, {{"FAKE_INIT", "999"}});
  expect({3, "cuda_error", "error 12345", "dmesg"}, {{"FAKE_INIT", "12345"}});
}

TEST_CASE("the toolkit's stub") {
  const test::scratch_folder folder;
  std::filesystem::copy_file(TOOLKIT_STUB, folder.path() / "libcuda.so.1");
  expect({3, "stub_driver", folder.path(), "LD_LIBRARY_PATH"},
         {{"LD_LIBRARY_PATH", folder.path()}});
}

TEST_CASE("a damaged driver library") {
  const test::scratch_folder folder;
  folder.write("libcuda.so.1", "");
  expect({3, "broken_driver", folder.path(), "reinstall"}, {{"LD_LIBRARY_PATH", folder.path()}});
}
