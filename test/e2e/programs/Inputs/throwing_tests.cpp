// Sends exceptions through googletest's templates, fixtures and destructors.
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

template <typename Container> class Lookup : public testing::Test {
protected:
  Container items;
};
using Containers = testing::Types<std::vector<int>, std::map<int, std::string>, std::string>;
TYPED_TEST_SUITE(Lookup, Containers);

TYPED_TEST(Lookup, ThrowsOutOfRange) {
  for (int key = 0; key < 10; key++)
    EXPECT_THROW((void)this->items.at(key), std::out_of_range);
}

TYPED_TEST(Lookup, ReportsTheWrongException) {
  EXPECT_NONFATAL_FAILURE(EXPECT_THROW((void)this->items.at(0), std::bad_alloc), "out_of_range");
}

class Depth : public testing::TestWithParam<int> {};

static int descend(int depth) {
  SCOPED_TRACE(depth);
  if (depth == 0)
    throw std::runtime_error("bottom");
  return descend(depth - 1) + 1;
}

TEST_P(Depth, Unwinds) { EXPECT_ANY_THROW(descend(GetParam())); }
INSTANTIATE_TEST_SUITE_P(UpToFour, Depth, testing::Range(0, 5));
