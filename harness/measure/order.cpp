#include "measure/order.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace twinbench::harness {

std::vector<std::size_t> round_order(std::size_t cases, std::size_t round, std::uint64_t seed) {
  std::vector<std::size_t> order(cases);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937_64(seed));
  if (cases > 0) {
    std::ranges::rotate(order, order.begin() + static_cast<std::ptrdiff_t>(round / 2 % cases));
  }
  if (round % 2 == 1) {
    std::ranges::reverse(order);
  }
  return order;
}

}  // namespace twinbench::harness
