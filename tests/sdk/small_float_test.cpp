#include <twinbench/sdk/small_float.hpp>

#include <bit>
#include <cmath>
#include <limits>

#include "support/catch.hpp"

namespace twinbench::tests {

TEST_CASE("small floats have their formats' bits") {
  CHECK(sdk::Float16(1).bits == 0x3C00);
  CHECK(sdk::Float16(-2).bits == 0xC000);
  CHECK(sdk::Float16(65504).bits == 0x7BFF);
  CHECK(sdk::Float16(0x1p-24).bits == 1);
  CHECK(sdk::Float16(1.0 / 3).bits == 0x3555);
  CHECK(sdk::BFloat16(3.140625).bits == 0x4049);
  CHECK(sdk::Float8E4M3(448).bits == 0x7E);
  CHECK(sdk::Float8E4M3(0x1p-9).bits == 1);
  CHECK(sdk::Float8E5M2(57344).bits == 0x7B);
  CHECK(sdk::Float8E5M2(0x1p-16).bits == 1);
}

TEST_CASE("a number that is too large for a small float is infinite, or else NaN") {
  CHECK(sdk::Float16(65519.9).bits == 0x7BFF);
  CHECK(std::isinf(+sdk::Float16(65520)));
  CHECK(+sdk::BFloat16(-1e300) == -std::numeric_limits<float>::infinity());
  CHECK(+sdk::Float8E4M3(464) == 448);
  CHECK(std::isnan(+sdk::Float8E4M3(465)));
  CHECK(std::isnan(+sdk::Float8E5M2(std::nan(""))));
}

TEMPLATE_TEST_CASE("every small float survives a round trip, and a tie rounds to even", "",
                   sdk::Float16, sdk::BFloat16, sdk::Float8E4M3, sdk::Float8E5M2) {
  using Bits = decltype(TestType::bits);
  const auto value_of = [](unsigned bits) {
    return double{std::bit_cast<TestType>(static_cast<Bits>(bits))};
  };
  unsigned mistakes = 0;
  unsigned bits = 0;
  for (; std::isfinite(value_of(bits + 1)); ++bits) {
    const double tie = (value_of(bits) + value_of(bits + 1)) / 2;
    mistakes += TestType(value_of(bits)).bits != bits;
    mistakes += +TestType(-value_of(bits)) != -value_of(bits);
    mistakes += TestType(tie).bits != bits + bits % 2;
    mistakes += TestType(std::nextafter(tie, 0)).bits != bits;
    mistakes += TestType(std::nextafter(tie, HUGE_VAL)).bits != bits + 1;
  }
  CHECK(bits > 100);
  CHECK(mistakes == 0);
}

}  // namespace twinbench::tests
