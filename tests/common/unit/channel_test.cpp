#include <sample/child_process.hpp>

#include <doctest/doctest.h>

namespace {

struct socket_pair {
  socket_pair() {
    std::array<int, 2> ends{};
    REQUIRE(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) == 0);
    *ours.put() = ends[0];
    *theirs.put() = ends[1];
  }

  sample::descriptor ours;
  sample::descriptor theirs;
};

} // namespace

TEST_CASE_FIXTURE(socket_pair, "last words arrive although the sender left a message unread") {
  CHECK(sample::send_message(ours.get(), "never read"));
  CHECK(sample::send_message(theirs.get(), "goodbye"));
  theirs.reset();

  CHECK(sample::receive_message(ours.get()).bytes == "goodbye");
  CHECK(sample::receive_message(ours.get()).bytes.empty());
  CHECK(!sample::send_message(ours.get(), "too late"));
}

TEST_CASE_FIXTURE(socket_pair, "a message that could not be received as it is, is not sent") {
  CHECK_THROWS_AS(sample::send_message(ours.get(), std::string(70'000, 'x')), std::system_error);
  CHECK_THROWS_AS(sample::send_message(ours.get(), ""), std::system_error);
}
