// The problem `particle_filter`: the built-in models, their parameters and their oracles.
#include <twinbench/particle_filter/detail/family.hpp>
#include <twinbench/poisson/draw.hpp>

#include "oracles.hpp"

namespace twinbench::particle_filter::detail {
namespace {

constexpr double huge = 1e30;  // so that float holds every parameter

/// `read` gives an aggregate of the model's parameters.
template <template <class> class Model, class Read>
Family family_from(std::string name, std::vector<sdk::Parameter> parameters, Read read) {
  Family family{.name = std::move(name), .parameters = std::move(parameters)};
  add_model<Model<float>>(family,
                          [read](const Values& values) { return Model<float>(read(values)); });
  add_model<Model<double>>(family,
                           [read](const Values& values) { return Model<double>(read(values)); });
  if constexpr (Observable<Model<double>>) {
    family.simulate = simulator<Model<double>>(
        [read](const Values& values) { return Model<double>(read(values)); });
  }
  return family;
}

Family linear_gaussian() {
  const LinearGaussianParameters usual;
  const auto read = [](const Values& value) -> LinearGaussianParameters {
    return {value.real("initial_mean"), value.real("initial_variance"), value.real("persistence"),
            value.real("state_variance"), value.real("observation_variance")};
  };
  Family family = family_from<LinearGaussian>(
      "linear_gaussian",
      {sdk::real("initial_mean", usual.initial_mean, "the first state's mean").range(-huge, huge),
       sdk::real("initial_variance", usual.initial_variance, "its variance").range(0, huge),
       sdk::real("persistence", usual.persistence, "what a move multiplies by").range(-huge, huge),
       sdk::real("state_variance", usual.state_variance, "of a move").range(0, huge),
       sdk::real("observation_variance", usual.observation_variance, "0 rules out every particle")
           .range(0, huge)},
      read);
  family.exact = [read](const Values& values, auto data, std::size_t /*count*/) {
    return kalman_filter(read(values), data);
  };
  return family;
}

Family stochastic_volatility() {
  const StochasticVolatilityParameters usual;
  const auto read = [](const Values& value) -> StochasticVolatilityParameters {
    if (std::abs(value.real("rho")) == 1) {
      throw sdk::InvalidParameter(
          "rho", "rho must be strictly between -1 and 1, or there is no stationary law");
    }
    return {value.real("mu"), value.real("rho"), value.real("sigma")};
  };
  Family family = family_from<StochasticVolatility>(
      "stochastic_volatility",
      {sdk::real("mu", usual.mu, "the mean log-variance").range(-huge, huge),
       sdk::real("rho", usual.rho, "its persistence").range(-1, 1),
       sdk::real("sigma", usual.sigma, "a move's standard deviation").range(0, huge)},
      read);
  family.exact = [read](const Values& values, auto data, std::size_t /*count*/) {
    return grid_filter(read(values), data);
  };
  return family;
}

struct ObservedSir : Sir<double> {
  using Sir::Sir;

  static double observe(const State<double, 4>& state, Random<double>& random) {
    if (state[3] > poisson::max_rate / 2) {
      throw std::range_error("the epidemic is too large to simulate counts for; give data");
    }
    return poisson::draw(state[3] + background * random.exponential(), random);
  }
};

Family sir() {
  constexpr double most_people = 0x1p52;
  const SirParameters usual;
  const auto read = [](const Values& value) -> SirParameters {
    if (value.point().text("precision") == "float" &&
        value.real("susceptible") + value.real("infected") > 0x1p24) {
      throw sdk::InvalidParameter("susceptible",
                                  "float counts only to 2^24; set precision to double");
    }
    return {value.real("susceptible"), value.real("infected"), value.real("beta"),
            value.real("gamma"),       value.real("waning"),   value.integer("substeps")};
  };
  Family family = family_from<Sir>(
      "sir",
      {sdk::integer("susceptible", std::llround(usual.susceptible), "at the start")
           .range(0, most_people),
       sdk::integer("infected", std::llround(usual.infected), "at the start").range(0, most_people),
       sdk::real("beta", usual.beta, "the daily rate of contact").range(0, huge),
       sdk::real("gamma", usual.gamma, "the daily rate of recovery").range(0, huge),
       sdk::real("waning", usual.waning, "the daily rate at which immunity is lost").range(0, huge),
       sdk::integer("substeps", usual.substeps, "moves in a day").range(1, 1000)},
      read);
  family.simulate =
      simulator<ObservedSir>([read](const Values& values) { return ObservedSir(read(values)); });
  family.exact = [read](const Values& values, auto data, std::size_t count) {
    constexpr double budget = 2e10;  // some 15 seconds of one core
    return forward_recursion(read(values), data, budget / static_cast<double>(count));
  };
  family.independent = [read](const Values& values) { return plain_sir(read(values)); };
  family.cost = [read](const Values& values) { return 5.0 * read(values).substeps; };
  family.counts = true;
  return family;
}

}  // namespace
}  // namespace twinbench::particle_filter::detail

TWINBENCH_PLUGIN(plugin, "particle_filter", TWINBENCH_VERSION) {
  using namespace twinbench::particle_filter::detail;
  declare(plugin, {"particle_filter",
                   "A bootstrap particle filter, and its estimate of the likelihood",
                   1,
                   {linear_gaussian(), stochastic_volatility(), sir()}});
}
