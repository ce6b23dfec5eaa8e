#include "point.hpp"

#include <limits>

namespace twinbench::genetic::detail {

Settings settings_of(const sdk::Arguments& point, std::span<const sdk::Parameter> own) {
  const auto has = [&](const char* name) { return point.has(name) && !declares(own, name); };
  const auto number = [&](const char* name) {
    return has(name) ? std::optional(point.real(name)) : std::nullopt;
  };
  const auto count = [&](const char* name) {
    return static_cast<std::size_t>(point.integer(name));
  };
  const auto numbers = [&](const char* name) {
    return std::vector<double>(point.vector(name).begin(), point.vector(name).end());
  };
  return {
      .population = count("population"),
      .dimensions = count("dimensions"),
      .runs = count("runs"),
      .generations = point.has("generations") ? count("generations") : 0,
      .target = number("target"),
      .lower = numbers("lower"),
      .upper = numbers("upper"),
      .tournament = count("tournament"),
      .copy_probability = point.real("copy_probability"),
      .crossover = point.text("crossover") == "uniform" ? Crossover::uniform : Crossover::one_point,
      .mutation_probability = point.real("mutation_probability"),
      .mutation_scale = number("mutation_scale"),
      .elites = count("elites"),
      .mutation_scales =
          has("mutation_scales") ? numbers("mutation_scales") : std::vector<double>(),
      .method = has("method") && point.text("method") != "genetic" ? Method::differential_evolution
                                                                   : Method::genetic,
      .target_cost = number("target_cost"),
      .patience = has("patience") ? count("patience") : 0};
}

Answer::Answer(const Definition& definition, const sdk::Checking& checking)
    : point(checking),
      settings(settings_of(checking, definition.parameters)),
      scales(mutation_scales_of(settings)),
      epsilon(with_precision(checking, []<class Real>(Real /*zero*/) -> double {
        return std::numeric_limits<Real>::epsilon();
      })) {}

std::vector<double> Answer::reals(const char* output, std::size_t row, std::size_t size) const {
  return with_precision(point, [&]<class Real>(Real /*zero*/) {
    const std::span<const Real> values = point.output<Real>(output).subspan(row * size, size);
    return std::vector<double>(values.begin(), values.end());
  });
}

double Answer::rounded(double value) const {
  return epsilon == std::numeric_limits<double>::epsilon() ? value : static_cast<float>(value);
}

Population::Population(const Answer& answer, std::size_t run, std::size_t age)
    : dimensions(answer.settings.dimensions),
      genes(answer.reals("populations", 2 * run + age, answer.settings.population * dimensions)),
      fitnesses(answer.reals("fitnesses", 2 * run + age, answer.settings.population)) {}

}  // namespace twinbench::genetic::detail
