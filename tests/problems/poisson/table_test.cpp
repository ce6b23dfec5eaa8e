#include <twinbench/poisson/table.hpp>

#include <cmath>
#include <memory>

#include "poisson/law.hpp"
#include "support/catch.hpp"

namespace twinbench::poisson {

TEST_CASE("a table holds the Poisson law to 2^-50 in its tails and 1e-12 within") {
  for (const double rate : {0.0, 2e-10, 0.5, 30.0, 110.0, 750.0, 1e4, 1e6, 1e9}) {
    const Table table(rate);
    const TableView view = table.view();
    const double columns = view.mask + 1.0;
    std::vector<long double> held(view.mask + 1);
    for (std::uint32_t column = 0; column <= view.mask; ++column) {
      const long double own = (view.entries[column] & ~view.mask) * 0x1p-32L / columns +
                              view.remainders[column] * 0x1p-64L;
      held[column] += own;
      held[view.entries[column] & view.mask] += 1 / columns - own;
    }
    const poisson_checks::Law law = poisson_checks::poisson_law(rate);
    double distance = 0;
    double left_out = 0;
    for (std::size_t cell = 0; cell < law.probabilities.size(); ++cell) {
      const auto column = static_cast<std::size_t>(law.first - view.first) + cell;
      const double probability = column < held.size() ? static_cast<double>(held[column]) : 0;
      distance += std::abs(probability - law.probabilities[cell]);
      left_out += probability == 0 ? law.probabilities[cell] : 0;
    }
    INFO("rate " << rate);
    CHECK(distance < 1e-12);
    CHECK(left_out <= 0x1p-50);
  }
}

TEST_CASE("a tie with the threshold is settled by a second word") {
  const std::array<std::uint32_t, 2> entries{0x80000001, 1};
  const std::array<std::uint32_t, 2> remainders{100, 0};
  const auto draw = [&](std::uint32_t word, std::uint32_t second) {
    auto more = [second] { return second; };
    return detail::look_up({entries.data(), remainders.data(), 1, 5}, word, more);
  };
  CHECK(draw(0x7FFFFFFE, 200) == 5);
  CHECK(draw(0x80000000, 99) == 5);
  CHECK(draw(0x80000000, 100) == 6);
  CHECK(draw(0x80000002, 0) == 6);
}

TEST_CASE("table draws do not depend on the instruction set, the threads or the size") {
  // At this rate about one draw in 8,000 is a tie. The larger size takes the streaming stores.
  const Table table(1e9);
  const RandomStream stream{5, 1};
  for (const std::size_t size : {std::size_t{3}, (std::size_t{1} << 24) + 77}) {
    std::vector<std::int32_t> room(size + 16);
    void* start = room.data();
    std::size_t space = 4 * room.size();
    const std::span counts(static_cast<std::int32_t*>(std::align(64, 4 * size, start, space)),
                           size);
    std::vector<std::int32_t> expected(size);
    for (std::size_t index = 0; index < size; ++index) {
      expected[index] = sample_at(table.view(), stream, index);
    }
    for (const InstructionSet set : instruction_sets) {
      if (is_supported(set)) {
        std::ranges::fill(counts, -1);
        sample(table, stream, counts, {1 + static_cast<int>(set), set});
        CHECK(std::ranges::equal(counts, expected));
      }
    }
  }
}

TEST_CASE("a table refuses an impossible rate") {
  for (const double rate : {-1.0, 1e10, double{NAN}, double{INFINITY}}) {
    CHECK_THROWS_WITH(Table(rate), tests::mentions("from 0 to 1e9"));
  }
}

}  // namespace twinbench::poisson
