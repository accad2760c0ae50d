#include <partner/channel.hpp>

#include <doctest/doctest.h>

#include <string>
#include <system_error>

using sample::packet_kind;

TEST_CASE("last words arrive although the sender left a message unread") {
  auto [ours, theirs] = sample::make_socket_pair();
  CHECK(sample::send_packet(ours.get(), packet_kind::data, "never read"));
  CHECK(sample::send_packet(theirs.get(), packet_kind::result, "goodbye"));
  theirs = sample::descriptor{};

  CHECK(sample::receive_packet(ours.get()).value_or(sample::packet{}).body == "goodbye");
  CHECK(!sample::receive_packet(ours.get()));
  CHECK(!sample::send_packet(ours.get(), packet_kind::data, "too late"));
}

TEST_CASE("a message that could not be received whole is not sent") {
  const auto ends = sample::make_socket_pair();
  CHECK_THROWS_AS(
      sample::send_packet(ends.first.get(), packet_kind::data, std::string(70'000, 'x')),
      std::system_error);
}
