// Fits a damped oscillation to readings. The frequency gives the error many local minima. It is
// written once, for SIMD lanes and for the GPU.
#include <twinbench/genetic/objective.hpp>
#include <twinbench/genetic/plugin.hpp>
#include <twinbench/genetic/settings.hpp>

namespace ga = twinbench::genetic;
namespace sdk = twinbench::sdk;

struct DecayFit {
  using Real = float;
  static constexpr int count = 12;

  Real interval = 0.25F;  // between readings
  Real readings[count]{2.00F, 0.56F,  -1.25F, -1.13F, 0.34F, 1.07F,
                       0.33F, -0.65F, -0.62F, 0.16F,  0.57F, 0.19F};

  // The genes are the amplitude, the damping and the angular frequency.
  template <class Lanes>
  TWINBENCH_INLINE Lanes operator()(std::span<const Lanes> genes) const {
    Lanes squares{};
    for (int index = 0; index < count; ++index) {
      const Real time = interval * static_cast<Real>(index);
      const Lanes fitted =
          genes[0] * twinbench::math::exp(-genes[1] * time) * twinbench::math::cos(genes[2] * time);
      squares += (fitted - readings[index]) * (fitted - readings[index]);
    }
    return -squares;
  }
};

static ga::Settings decay_settings() {
  return {.population = 512,
          .dimensions = 3,
          .generations = 200,
          .lower = {0, 0, 0},
          .upper = {5, 2, 12},
          .mutation_probability = 0.5,
          .mutation_scale = 0.02,
          .elites = 1};
}

static DecayFit make(const sdk::Arguments& point) {
  return {.interval = static_cast<float>(point.real("interval"))};
}

// The objective as a problem that a spec can run, check and time on both devices.
TWINBENCH_PLUGIN(plugin, "decay", "1.0") {
  ga::add_problem<DecayFit>(
      plugin, {.name = "decay",
               .summary = "A damped oscillation, fitted to readings",
               .defaults = decay_settings(),
               .fixed_dimensions = true,
               .parameters = {sdk::real("interval", 0.25, "between readings").range(0, 10)},
               .make = make});
}
