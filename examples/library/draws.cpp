// Fills an array with Poisson draws, using SIMD and every core.
#include <twinbench/poisson/table.hpp>

#include <cstdio>
#include <numeric>
#include <vector>

int main() {
  std::vector<std::int32_t> counts(1'000'000);
  twinbench::poisson::sample(twinbench::poisson::Table(30), {.seed = 42}, counts);
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  std::printf("mean %.1f\n", total / static_cast<double>(counts.size()));
}
