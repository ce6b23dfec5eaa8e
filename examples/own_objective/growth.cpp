// Fits a logistic curve to counts, whose three parameters differ in size by a million. It is
// written once, for SIMD lanes and for the GPU.
#include <twinbench/genetic/objective.hpp>
#include <twinbench/genetic/plugin.hpp>

namespace ga = twinbench::genetic;
namespace sdk = twinbench::sdk;

struct GrowthFit {
  using Real = double;
  enum Column : std::uint8_t { day, count, error };

  Real background = 0;
  ga::Data<Real> data{};

  // The genes are the capacity, the rate and the midpoint, and the cost is chi squared.
  template <class Lanes>
  [[nodiscard]] TWINBENCH_INLINE Lanes cost(std::span<const Lanes> genes) const {
    Lanes squares{};
    for (int row = 0; row < data.rows; ++row) {
      const Lanes curve =
          genes[0] / (1 + twinbench::math::exp(genes[1] * (genes[2] - data(row, day))));
      const Lanes misfit = (background + curve - data(row, count)) / data(row, error);
      squares += misfit * misfit;
    }
    return squares;
  }
};

static GrowthFit make(const sdk::Arguments& point) {
  return {.background = point.real("background")};
}

// The objective as a problem that a spec can run, check and time on both devices.
TWINBENCH_PLUGIN(plugin, "growth", "1.0") {
  ga::add_problem<GrowthFit>(
      plugin,
      {.name = "growth",
       .summary = "A logistic curve, fitted to counts",
       .defaults = {.dimensions = 3, .lower = {1e3, 0.01, 0}, .upper = {1e6, 2, 60}},
       .fixed_dimensions = true,
       .parameters = {sdk::real("background", 0, "the count before any growth")},
       .make = make,
       .columns = {"day", "count", "error"},
       .usual_data = {{0, 15, 30, 45, 60}, {100, 900, 5200, 9300, 9900}, {90, 90, 200, 300, 300}}});
}
