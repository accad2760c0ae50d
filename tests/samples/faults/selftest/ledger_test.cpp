#include "driver/ledger.hpp"

#include <doctest/doctest.h>

TEST_CASE("the topologies") {
  CHECK(fault::ledger{"both"}.can_access(1, 0));
  CHECK(fault::ledger{"one-way"}.can_access(0, 1));
  CHECK(!fault::ledger{"one-way"}.can_access(1, 0));
  CHECK(!fault::ledger{"none"}.can_access(0, 1));
  CHECK(!fault::ledger{"both"}.can_access(0, 0));
  CHECK_THROWS(fault::ledger{"some"});
}

TEST_CASE("a peer's pool needs a grant of its own, even for a copy") {
  fault::ledger books{"both"};
  const int pool = 0;
  books.adopt(&pool, 1);
  books.allocate(1000, {100, 1, &pool});
  CHECK(books.may_use(1, 1000));
  CHECK(books.may_use(0, 999));
  CHECK(books.may_use(0, 1100));
  CHECK(!books.may_use(0, 1099));

  books.set_access(0, nullptr, true);
  CHECK(!books.may_use(0, 1000, true));
  books.set_access(0, &pool, true);
  CHECK(books.may_use(0, 1000));

  SUBCASE("revoked") {
    books.set_access(0, &pool, false);
  }
  SUBCASE("a new pool with the same handle") {
    books.adopt(&pool, 1);
  }
  CHECK(!books.may_use(0, 1000));
  books.free(1000);
  CHECK(books.may_use(0, 1000));
}

TEST_CASE("a plain allocation can be copied without a grant, and a grant is one-way") {
  fault::ledger books{"both"};
  books.allocate(1000, {100, 0, nullptr});
  books.allocate(2000, {100, 1, nullptr});
  CHECK(!books.may_use(0, 2000));
  CHECK(books.may_use(0, 2000, true));
  CHECK(books.set_access(0, nullptr, true));
  CHECK(!books.set_access(0, nullptr, true));
  CHECK(books.may_use(0, 2000));
  CHECK(!books.may_use(1, 1000));
}
