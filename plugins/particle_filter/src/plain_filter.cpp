#include "plain_filter.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "point.hpp"

namespace twinbench::particle_filter::detail {
namespace {

/// Rows of numbers, one for each particle.
void keep_rows(std::vector<double>& rows, const std::vector<std::size_t>& chosen) {
  const std::size_t width = rows.size() / chosen.size();
  std::vector<double> kept(rows.size());
  for (std::size_t row = 0; row < chosen.size(); ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      kept[row * width + column] = rows[chosen[row] * width + column];
    }
  }
  rows.swap(kept);
}

std::vector<std::size_t> systematic(const std::vector<double>& weights, double uniform) {
  std::vector<std::size_t> chosen(weights.size());
  std::size_t ancestor = 0;
  double sum = weights[0];
  for (std::size_t place = 0; place < chosen.size(); ++place) {
    const double point =
        (static_cast<double>(place) + uniform) / static_cast<double>(chosen.size());
    while (sum <= point && ancestor + 1 < weights.size()) {
      sum += weights[++ancestor];
    }
    chosen[place] = ancestor;
  }
  return chosen;
}

void append_means(const std::vector<double>& rows, const std::vector<double>& weights, bool squared,
                  std::vector<double>& means) {
  const std::size_t width = rows.size() / weights.size();
  for (std::size_t column = 0; column < width; ++column) {
    double sum = 0;
    for (std::size_t row = 0; row < weights.size(); ++row) {
      const double value = weights[row] > 0 ? rows[row * width + column] : 0;
      sum += weights[row] * (squared ? value * value : value);
    }
    means.push_back(sum);
  }
}

}  // namespace

PlainRun run_plain_filter(const PlainModel& model, std::size_t variables,
                          const Series<double>& series, std::size_t steps, const Settings& settings,
                          bool with_paths) {
  const std::size_t count = settings.particles;
  const double share = 1 / static_cast<double>(count);
  std::mt19937_64 engine(settings.stream.seed ^ std::uint64_t{settings.stream.id} << 32);
  std::vector<double> states(count * variables);
  std::vector<double> paths(with_paths ? states.size() * path_features : 0);
  std::vector<double> weights(count, share);
  std::vector<double> added(count);
  PlainRun run;
  for (std::uint32_t step = 0; step < steps; ++step) {
    const std::vector<double> before = with_paths ? states : std::vector<double>{};
    model(series.step(settings.stream, step, step), states, added);
    for (std::size_t index = 0; index < before.size(); ++index) {
      paths[index * path_features] += states[index];
      paths[index * path_features + 1] += step > 0 ? std::pow(states[index] - before[index], 2) : 0;
    }

    double top = -HUGE_VAL;
    for (std::size_t particle = 0; particle < count; ++particle) {
      top = weights[particle] > 0 && added[particle] > top ? added[particle] : top;
    }
    if (!std::isfinite(top)) {
      run.log_likelihood = -HUGE_VAL;
      return run;
    }
    double total = 0;
    for (std::size_t particle = 0; particle < count; ++particle) {
      weights[particle] *= added[particle] <= top ? std::exp(added[particle] - top) : 0;
      total += weights[particle];
    }
    double squares = 0;
    for (double& weight : weights) {
      weight /= total;
      squares += weight * weight;
    }
    run.log_likelihood += top + std::log(total);
    run.running_log_likelihood.push_back(run.log_likelihood);
    run.effective_sizes.push_back(1 / squares);
    append_means(states, weights, false, run.means);

    if (step + 1 < steps &&
        (settings.ess_threshold >= 1 || share / squares < settings.ess_threshold)) {
      const auto chosen = systematic(weights, std::uniform_real_distribution()(engine));
      keep_rows(states, chosen);
      keep_rows(paths, chosen);
      std::ranges::fill(weights, share);
    }
  }
  append_means(paths, weights, false, run.path_means);
  append_means(paths, weights, true, run.path_squares);
  return run;
}

PlainModel model_from_kernels(const Family& family, const Values& values) {
  return with_precision(values.point(), [&]<class Real>(Real /*zero*/) -> PlainModel {
    return [model = family.model.in<Real>().make(values), variables = family.variables.size(),
            width = family.form.observations,
            kernels = family.model.in<Real>().cpu(default_instruction_set())](
               const Step<double>& step, std::span<double> states, std::span<double> log_weights) {
      const std::vector<Real> seen(step.observations, step.observations + width);
      const Step<Real> own_step{step.stream, step.number,   seen[0],
                                seen.data(), step.instants, step.substeps};
      std::vector<std::byte> shared((step.substeps + 1) * kernels.shared_bytes);
      kernels.share(model.get(), own_step, shared.data());
      Layout layout{};
      layout.variables = variables;
      layout.padded = (log_weights.size() + tile_size - 1) / tile_size * tile_size;
      std::vector<Real> memory(2 * variables * layout.padded);
      const Cloud<Real> cloud{layout, reinterpret_cast<std::byte*>(memory.data()), nullptr};
      for (std::uint32_t first = 0; first < log_weights.size(); first += tile_size) {
        Tile<Real> tile{};
        tile.first = first;
        tile.count = std::min<std::size_t>(tile_size, log_weights.size() - first);
        const auto each_element = [&](const auto& copy) {
          for (std::size_t variable = 0; variable < variables; ++variable) {
            for (std::size_t particle = first; particle < first + tile.count; ++particle) {
              copy(states[particle * variables + variable],
                   cloud.states(step.number, variable)[particle]);
            }
          }
        };
        each_element([](double plain, Real& own) { own = static_cast<Real>(plain); });
        kernels.vector(model.get(), cloud, own_step, shared.data(), tile);
        each_element([](double& plain, Real own) { plain = own; });
        std::copy_n(tile.log_weights, tile.count, log_weights.begin() + first);
      }
    };
  });
}

}  // namespace twinbench::particle_filter::detail
