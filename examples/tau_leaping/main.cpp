// Simulates many cells, and checks their mean number of proteins against the exact one.
#include <cmath>
#include <cstdio>

#include "network.hpp"

// Every rate is linear in the state, so the means take the same leaps without the noise.
static double exact_mean() {
  double messengers = Cell{}.messengers;
  double proteins = Cell{}.proteins;
  for (int leap = 0; leap < leaps; ++leap) {
    proteins += translation * messengers - protein_decay * proteins;
    messengers += transcription - messenger_decay * messengers;
  }
  return proteins;
}

static bool report(const char* device, const std::vector<Cell>& cells) {
  const double exact = exact_mean();
  const auto count = static_cast<double>(cells.size());
  double bias = 0;
  double variance = 0;
  for (const Cell& cell : cells) {
    bias += (cell.proteins - exact) / count;
    variance += std::pow(cell.proteins - exact, 2) / count;
  }
  const double error = std::sqrt((variance - bias * bias) / count);
  std::printf("%s: %.2f +- %.2f proteins; exactly %.2f\n", device, exact + bias, error, exact);
  return std::abs(bias) < 5 * error;
}

int main() {
  constexpr std::uint64_t seed = 1;
  std::vector<Cell> cells(50'000);
#pragma omp parallel for
  for (std::size_t index = 0; index < cells.size(); ++index) {
    cells[index] = simulate(seed, index);
  }
  bool right = report("CPU", cells);
#ifdef WITH_GPU
  if (const std::vector<Cell> on_gpu = simulate_on_gpu(seed, cells.size()); !on_gpu.empty()) {
    right = report("GPU", on_gpu) && right && on_gpu == cells;
    std::puts(on_gpu == cells ? "Every cell is the same on both." : "The cells differ.");
  }
#endif
  return right ? 0 : 1;
}
