#include "sizes.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <stdexcept>
#include <string>

namespace twinbench::particle_filter::detail {
namespace {

void require(bool holds, const char* rule, std::size_t given) {
  if (!holds) {
    throw std::invalid_argument(rule + (", not " + std::to_string(given)));
  }
}

void check_size(const char* name, std::size_t given, std::size_t needed) {
  if (given != 0 && given != needed) {
    throw std::invalid_argument("outputs." + std::string(name) + " has " + std::to_string(given) +
                                " elements, but this call gives " + std::to_string(needed));
  }
}

}  // namespace

Layout lay_out(const Settings& settings, std::size_t filters, std::size_t variables,
               std::size_t real_bytes) {
  require(settings.particles >= 1 && settings.particles <= max_particles,
          "a filter has 1 to 2^30 particles", settings.particles);
  require(variables >= 1 && variables <= most_variables, "a model has 1 to 32 variables",
          variables);
  if (!(settings.ess_threshold >= 0 && settings.ess_threshold <= 1)) {
    throw std::invalid_argument("ess_threshold is a share of the particles, from 0 to 1");
  }
  Layout layout{};
  layout.particles = static_cast<std::uint32_t>(settings.particles);
  layout.tiles = divide_up(layout.particles, tile_size);
  layout.padded = layout.tiles * tile_size;
  layout.groups = divide_up(layout.tiles, group_size);
  layout.variables = static_cast<std::uint32_t>(variables);
  layout.headroom = 31 - std::bit_width(layout.tiles - 1);
  layout.ess_threshold = settings.ess_threshold;
  require(filters >= 1 && filters <= (std::size_t{1} << 31) / layout.tiles,
          "a batch has at least one filter, and at most 2^39 particles in all", filters);

  const auto take = [&](std::size_t bytes, std::size_t alignment = 8) {
    const std::size_t start = round_up(layout.bytes, alignment);
    layout.bytes = start + bytes;
    return start;
  };
  constexpr std::size_t line = 128;  // of a GPU's cache
  const std::size_t tiles = layout.tiles;
  const std::size_t padded = layout.padded;
  take(sizeof(Summary));
  layout.starts = take(tiles * sizeof(std::uint64_t));
  layout.shifts = take(tiles * sizeof(std::uint32_t));
  layout.totals = take(tiles * sizeof(std::uint32_t));
  layout.exponents = take(tiles * real_bytes);
  layout.moments = take(tiles * (variables + 1) * real_bytes);
  layout.second_tile_sums = take(layout.bytes - layout.totals) - layout.totals;
  layout.top_exponent = take(sizeof(std::uint64_t));
  layout.group_totals = take(layout.groups * sizeof(std::uint64_t));
  layout.group_moments = take(layout.groups * (variables + 1) * sizeof(double));
  layout.cumulative = take(2 * padded * sizeof(std::uint32_t), line);
  layout.states = take(2 * padded * variables * real_bytes);
  layout.log_weights = take(padded * real_bytes);
  return layout;
}

template <class Real>
Selection check_call(const Layout& layout, std::size_t filters, std::size_t earlier,
                     std::size_t steps, const Outputs<Real>& outputs, const Recording& recording) {
  require(steps >= 1, "a call needs at least one observation", steps);
  require(earlier + steps <= std::numeric_limits<int>::max(),
          "a filter takes fewer than 2^31 observations", earlier + steps);
  require(recording.variables.size() <= most_variables, "at most 32 variables are recorded",
          recording.variables.size());
  Selection selection{};
  for (const std::size_t variable : recording.variables) {
    require(variable < layout.variables, "a recorded variable is one of the model's, from 0",
            variable);
    selection.variables[selection.count++] = static_cast<std::uint8_t>(variable);
  }
  for (; recording.variables.empty() && selection.count < layout.variables; ++selection.count) {
    selection.variables[selection.count] = static_cast<std::uint8_t>(selection.count);
  }
  const std::vector<std::size_t>& times = recording.times;
  if (std::adjacent_find(times.begin(), times.end(), std::greater_equal()) != times.end()) {
    throw std::invalid_argument("the times of snapshots must rise");
  }
  if (!times.empty()) {
    require(times.back() < steps, "a snapshot is at one of the call's observations, from 0",
            times.back());
  }
  require(recording.trajectories <= layout.particles,
          "there are at most as many trajectories as particles", recording.trajectories);

  const std::size_t recorded = times.size() * filters * layout.particles;
  check_size("log_likelihood", outputs.log_likelihood.size(), filters);
  check_size("means", outputs.means.size(), filters * steps * layout.variables);
  check_size("effective_sizes", outputs.effective_sizes.size(), filters * steps);
  check_size("running_log_likelihood", outputs.running_log_likelihood.size(), filters * steps);
  check_size("states", outputs.states.size(), recorded * selection.count);
  check_size("log_weights", outputs.log_weights.size(), recorded);
  check_size("trajectories", outputs.trajectories.size(),
             filters * recording.trajectories * steps * selection.count);
  return selection;
}

template Selection check_call(const Layout&, std::size_t, std::size_t, std::size_t,
                              const Outputs<float>&, const Recording&);
template Selection check_call(const Layout&, std::size_t, std::size_t, std::size_t,
                              const Outputs<double>&, const Recording&);

std::size_t count_steps(const Form& form, std::size_t observations, const Schedule& schedule) {
  require(observations % form.observations == 0,
          "each step has a value for each of the model's observations", observations);
  const std::size_t steps = observations / form.observations;
  require(!form.is_timed || schedule.firsts.size() == steps + 1,
          "a timed model's schedule has one more of `firsts` than there are steps",
          schedule.firsts.size());
  require(schedule.instants.size() % (instant_header + form.covariates) == 0,
          "a schedule has whole rows of the model's covariates", schedule.instants.size());
  return steps;
}

void check_simulated(std::size_t given, std::size_t recorded, const Form& form, bool can_observe) {
  if (given > 0 && !can_observe) {
    throw std::invalid_argument(
        "outputs.simulated needs a model with `observe` and named observations");
  }
  check_size("simulated", given, recorded * form.observations);
}

void check_model_bytes(std::size_t given, std::size_t held) {
  if (given != held) {
    throw std::invalid_argument("set_models needs one model for each filter of the batch");
  }
}

}  // namespace twinbench::particle_filter::detail
