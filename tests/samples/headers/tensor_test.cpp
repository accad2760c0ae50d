#include <ipc/ipc_tensor/tensor_socket.hpp>

#include <support/command.hpp>

#include <doctest/doctest.h>

#include <csignal>
#include <future>
#include <random>
#include <thread>

namespace {

using bytes = std::vector<std::byte>;
using doctest::Contains;

ipc::descriptor example() {
  ipc::descriptor tensor{.offset = 5184,
                         .layout = {ipc::element_type::u32, 1737, 576, 2560},
                         .exporter = 0x0102030405060708};
  tensor.device_uuid.fill('U');
  tensor.handle.fill('H');
  return tensor;
}

bytes encoded(const ipc::descriptor& tensor) {
  const ipc::encoded all = ipc::encode(tensor);
  return {all.begin(), all.end()};
}

// Mostly small, and often near a limit.
std::uint64_t any_number(std::mt19937_64& random) {
  const std::uint64_t near = random() % 4 == 0 ? 1ULL << (random() % 64) : 0;
  return random() % 16 == 0 ? random() : near + (random() % 6 * 4) - (random() % 8 == 0 ? 1 : 0);
}

} // namespace

TEST_CASE("version 1 reads and writes as it was released") {
  const std::string hex = "435554454e534f5201000000555555555555555555555555555555554848484848484848"
                          "484848484848484848484848484848484848484848484848484848484848484848484848"
                          "484848484848484848484848484848484848484808070605040302014014000000000000"
                          "c9060000000000004002000000000000000a0000000000000287d57011";
  bytes stored;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    stored.push_back(static_cast<std::byte>(std::stoi(hex.substr(i, 2), nullptr, 16)));
  }
  CHECK(ipc::decode(stored) == example());
  CHECK(encoded(example()) == stored);
}

TEST_CASE("a descriptor is accepted exactly when 128-bit arithmetic says that it fits") {
  using wide = unsigned __int128;
  std::mt19937_64 random{1};
  unsigned accepted = 0;
  for (int trial = 0; trial < 50'000; ++trial) {
    ipc::descriptor tensor = example();
    tensor.offset = any_number(random);
    tensor.layout = {static_cast<ipc::element_type>(1 + (random() % 6)), any_number(random),
                     any_number(random) / 4, any_number(random)};
    const auto [type, rows, columns, pitch] = tensor.layout;
    const wide element = ipc::size_of(type);
    const wide end = tensor.offset + (wide{rows - 1} * pitch) + (columns * element);
    if (rows > 0 && columns > 0 && columns * element <= pitch && pitch % element == 0 &&
        tensor.offset % element == 0 && end <= PTRDIFF_MAX) {
      ++accepted;
      REQUIRE(ipc::decode(encoded(tensor)) == tensor);
      REQUIRE_NOTHROW(ipc::check_fits(tensor, static_cast<std::uint64_t>(end)));
      REQUIRE_THROWS_WITH(ipc::check_fits(tensor, static_cast<std::uint64_t>(end) - 1),
                          Contains("exceeds its allocation"));
    } else {
      REQUIRE_THROWS_AS(ipc::decode(encoded(tensor)), ipc::error);
    }
  }
  CHECK(accepted > 2'000);
}

TEST_CASE("every truncation, every flipped bit and random damage are refused") {
  const bytes good = encoded(example());
  for (std::size_t size = 0; size < good.size(); ++size) {
    REQUIRE_THROWS_WITH(ipc::decode(std::span{good}.first(size)), Contains("truncated"));
  }
  for (std::size_t bit = 0; bit < 8 * good.size(); ++bit) {
    bytes bad = good;
    bad[bit / 8] ^= std::byte{1} << (bit % 8);
    const char* const cause = bit < 96 ? "version" : "corrupt";
    REQUIRE_THROWS_WITH(ipc::decode(bad), Contains(bit < 64 ? "not a tensor descriptor" : cause));
  }
  std::mt19937 random{1};
  for (int trial = 0; trial < 10'000; ++trial) {
    bytes bad = good;
    bad.resize(good.size() + (random() % 3));
    for (auto hits = 1 + (random() % 20); hits > 0; --hits) {
      bad[random() % bad.size()] = static_cast<std::byte>(random());
    }
    if (bad != good) {
      REQUIRE_THROWS_AS(ipc::decode(bad), ipc::error);
    }
  }
}

TEST_CASE("so are extra bytes and an unknown element type") {
  bytes longer = encoded(example());
  longer.emplace_back();
  CHECK_THROWS_WITH(ipc::decode(longer), Contains("oversized"));
  ipc::descriptor odd = example();
  odd.layout.type = {};
  CHECK_THROWS_WITH(ipc::decode(encoded(odd)), Contains("element type 0"));
}

TEST_CASE("the socket is private, carries a descriptor, and is removed") {
  const test::scratch_folder folder;
  const std::string path = folder.path() / "tensor";
  {
    const ipc::listener exporter{path};
    using enum std::filesystem::perms;
    CHECK(std::filesystem::status(path).permissions() == (owner_read | owner_write));
    auto lent = std::async(std::launch::async, [&] { exporter.lend(ipc::encode(example())); });
    ipc::borrow(path, [&](const ipc::descriptor& tensor) {
      CHECK(tensor == example());
      CHECK(lent.wait_for(std::chrono::milliseconds{50}) == std::future_status::timeout);
    });
    lent.get();
  }
  CHECK(!std::filesystem::exists(path));
  CHECK_THROWS_WITH(ipc::borrow(path, [](auto) {}), Contains("no exporter is listening"));
}

TEST_CASE("a signal does not end a loan") {
  struct sigaction interrupt{}; // without SA_RESTART
  interrupt.sa_handler = [](int) {};
  REQUIRE(sigaction(SIGUSR1, &interrupt, nullptr) == 0);
  const test::scratch_folder folder;
  const std::string path = folder.path() / "tensor";
  const ipc::listener exporter{path};
  std::packaged_task<void()> lend{[&] { exporter.lend(ipc::encode(example())); }};
  auto lent = lend.get_future();
  std::jthread lender{std::move(lend)};
  const auto pester = [&] {
    for (int sent = 0; sent < 5; ++sent) {
      pthread_kill(lender.native_handle(), SIGUSR1);
      REQUIRE(lent.wait_for(std::chrono::milliseconds{10}) == std::future_status::timeout);
    }
  };
  pester();
  ipc::borrow(path, [&](auto) { pester(); });
  CHECK_NOTHROW(lent.get());
}

TEST_CASE("an importer that fails is an error for the exporter") {
  const test::scratch_folder folder;
  const std::string path = folder.path() / "tensor";
  const ipc::listener exporter{path};
  auto lent = std::async(std::launch::async, [&] { exporter.lend({}); });
  CHECK_THROWS_WITH(ipc::borrow(path, [](auto) {}), Contains("not a tensor descriptor"));
  CHECK_THROWS_WITH(lent.get(), Contains("the importer has gone"));
}

TEST_CASE("a bad path is refused, and a file that is there is kept") {
  const test::scratch_folder folder;
  folder.write("precious", "data");
  CHECK_THROWS_WITH(ipc::listener{folder.path() / "precious"}, Contains("File exists"));
  CHECK_THROWS_WITH(ipc::borrow(folder.path() / "precious", [](auto) {}), Contains("no exporter"));
  CHECK(std::filesystem::file_size(folder.path() / "precious") == 4);
  CHECK_THROWS_WITH(ipc::listener{folder.path() / "no/such"}, Contains("No such file"));
  CHECK_THROWS_WITH(ipc::listener{folder.path() / std::string(108, 'x')}, Contains("too long"));
}
