// The optimiser on the CPU. The plugin's tests hold its operators to their laws.
#include <algorithm>

#include "results.hpp"

namespace twinbench::tests {

TEST_CASE("every instruction set and number of threads gives the plain loops' bits") {
  for_awkward_settings([]<class Objective>(const Objective& objective, const Settings& settings) {
    Results<typename Objective::Real> plain(settings);
    const auto engine = genetic::detail::host_engine(
        genetic::detail::cpu_kernels<genetic::detail::KernelsOf<Objective>, Objective>(
            default_instruction_set())
            .plain,
        settings, 1);
    engine->run(&objective, test_stream, plain.outputs(), {});
    plain.at_target = engine->runs_at_target();
    int threads = 0;
    for (const InstructionSet set : instruction_sets) {
      if (is_supported(set)) {
        CHECK(on_cpu(objective, settings, {1 + threads++ % 2, set}).differences(plain) == "");
      }
    }
  });
}

TEST_CASE("a mutation_scale of 0.001 reaches 0.999 in a median of 4,000 to 5,000 generations") {
  const Settings settings{
      .runs = 100, .generations = 20'000, .target = 0.999, .mutation_scale = 0.001};
  std::vector<std::int32_t> generations(settings.runs);
  genetic::Optimiser<StandardObjective<double>> optimiser(settings);
  optimiser.run({}, {}, {.generations = generations});
  std::ranges::sort(generations);
  CHECK(optimiser.runs_at_target() == 100);
  CHECK(generations[49] >= 4000);
  CHECK(generations[50] <= 5000);
}

TEST_CASE("differential evolution reaches a cost of 1e-8 on every standard objective") {
  const Settings settings{.population = 100,
                          .runs = 20,
                          .generations = 5000,
                          .method = Method::differential_evolution,
                          .target_cost = 1e-8};
  genetic::Optimiser<StandardObjective<double>> optimiser(settings, {1});
  const StandardObjective<double> objective{static_cast<Function>(GENERATE(0, 1, 2, 3, 4))};
  std::vector<double> best(settings.runs * settings.dimensions);
  optimiser.run(objective, {1}, {.best_genome = best});
  CHECK(optimiser.runs_at_target() >= 18);
  CHECK(objective.cost(std::span<const double>(best).first(settings.dimensions)) <= 1.0001e-8);
}

TEST_CASE("bounds may be the largest numbers there are") {
  const Settings settings{.population = 50,
                          .dimensions = 2,
                          .generations = 3,
                          .lower = {-1.7e308},
                          .upper = {1.7e308},
                          .mutation_probability = 1,
                          .method = GENERATE(Method::genetic, Method::differential_evolution)};
  for (int function = 0; function < 5; ++function) {
    const auto results =
        on_cpu(StandardObjective<double>{static_cast<Function>(function)}, settings);
    CHECK(std::ranges::all_of(results.populations,
                              [](double gene) { return std::abs(gene) <= 1.7e308; }));
    CHECK(std::ranges::max(results.populations) > 1e307);
    CHECK(std::ranges::min(results.populations) < -1e307);
    CHECK(results.best_fitness[0] >= 0);
  }
}

TEST_CASE("the standard costs have their textbook values") {
  const auto [function, optimum, cost] =
      GENERATE(table<Function, double, double>({{Function::offset_sphere, 0.5, 2.5},
                                                {Function::rastrigin, 0, 25.25},
                                                {Function::rosenbrock, 1, 104},
                                                {Function::ackley, 0, 5.9720297799},
                                                {Function::griewank, 0, 0.9205421473}}));
  const StandardObjective<double> objective{function};
  const std::vector<double> genes = function == Function::offset_sphere
                                        ? std::vector<double>{2, -1.5}
                                        : std::vector<double>{-1, 2, 0.5};
  const std::size_t count = function == Function::rosenbrock ? 2 : genes.size();
  CHECK(objective.cost(std::span(genes).first(count)) == Approx(cost).epsilon(1e-9));
  const std::vector<double> best(4, optimum);
  CHECK(objective(std::span(best)) == Approx(1).epsilon(1e-15));
}

TEST_CASE("every individual of every generation is evaluated, copies and elites too") {
  int calls = 0;
  on_cpu(Terraces{.calls = &calls},
         {.population = 37, .runs = 2, .generations = 9, .copy_probability = 0.5, .elites = 4});
  CHECK(calls == 37 * 2 * 10);
}

TEST_CASE("a NaN never wins, and is left out of the mean") {
  const Settings settings{.population = 4, .dimensions = 1, .generations = 1, .tournament = 200};
  const auto some = on_cpu(Terraces{}, settings, {1}, {3, -3, 4, -2});
  CHECK(some.parents == std::vector<std::int32_t>(8, 3));
  CHECK(some.bests[0] == -4);
  CHECK(some.means[0] == -5);
  CHECK(some.best_genome[0] == -2);

  const auto all = on_cpu(Terraces{.cliff = -6}, {.generations = 3, .target = -HUGE_VAL});
  CHECK(all.at_target == 0);
  CHECK(all.generations[0] == 3);
  CHECK(std::isnan(all.best_fitness[0]));
  CHECK(std::isnan(all.means[3]));
}

TEST_CASE("the first drawn wins a tie") {
  const std::vector<double> level(50, 0.5);
  Settings settings{.population = 50, .dimensions = 1, .generations = 1};
  const auto seven = on_cpu(Terraces{}, settings, {1}, level);
  settings.tournament = 1;
  CHECK(seven.parents == on_cpu(Terraces{}, settings, {1}, level).parents);
  CHECK(std::ranges::count(seven.parents, seven.parents[0]) < 20);
}

TEST_CASE("the best genome is kept though later generations lose it") {
  const auto results = on_cpu(StandardObjective<double>{},
                              {.population = 2,
                               .dimensions = 1,
                               .generations = 20,
                               .copy_probability = 0,
                               .mutation_probability = 1,
                               .mutation_scale = 1},
                              {1}, {3, 0.5});
  CHECK(results.best_genome[0] == 0.5);
  CHECK(results.best_fitness[0] == 1);
  CHECK(results.bests[20] < 1);
}

TEST_CASE("a run of a batch is the same as that run alone") {
  const StandardObjective<float> objective{Function::ackley};
  const auto batch = on_cpu(objective, {.runs = 3, .generations = 10});
  const auto alone =
      on_cpu(objective, {.generations = 10}, {1}, {}, {test_stream.seed, test_stream.id + 2});
  CHECK(std::equal(alone.means.begin(), alone.means.end(), batch.means.begin() + 22));
  CHECK(batch.means[0] != alone.means[0]);
}

TEST_CASE("a start is clamped, to bounds that are rounded inwards") {
  const auto results =
      on_cpu(StandardObjective<float>{},
             {.population = 1, .dimensions = 3, .generations = 0, .lower = {-0.1}, .upper = {0.1}},
             {1}, {7, NAN, 0.05F});
  const float inside = std::nextafter(0.1F, 0.0F);
  CHECK(results.best_genome == std::vector<float>{inside, -inside, 0.05F});
}

TEST_CASE("settings and spans that cannot work are refused with the cause") {
  using Optimiser = genetic::Optimiser<StandardObjective<float>>;
  const auto refusal = [](const Settings& settings) -> std::string {
    try {
      std::vector<float> genome(11);
      Optimiser(settings).run({}, {}, {.best_genome = genome});
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
    return "";
  };
  CHECK(refusal({}) == "best_genome must have 10 elements, not 11");
  CHECK_THAT(refusal({.population = 0}), mentions("population must be from 1"));
  CHECK_THAT(refusal({.dimensions = 0}), mentions("dimensions must be from 1"));
  CHECK_THAT(refusal({.tournament = 0}), mentions("tournament must be from 1"));
  CHECK_THAT(refusal({.elites = 201}), mentions("elites must be from 0 to 200, not 201"));
  CHECK_THAT(refusal({.target = NAN}), mentions("target must not be NaN"));
  CHECK_THAT(refusal({.lower = {}}), mentions("lower must have one number"));
  CHECK_THAT(refusal({.lower = {6}}), mentions("lower must not be above upper"));
  CHECK_THAT(refusal({.upper = {1e39}}), mentions("must be finite"));
  CHECK_THAT(refusal({.copy_probability = NAN}), mentions("copy_probability must be from 0"));
  CHECK_THAT(refusal({.mutation_scale = -1}), mentions("not negative"));
}

}  // namespace twinbench::tests
