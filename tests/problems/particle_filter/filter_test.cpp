#include <twinbench/particle_filter/detail/weights.hpp>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <random>

#include "results.hpp"
#include "support/catch.hpp"

namespace {
std::atomic<std::size_t> bytes_allocated = 0;
}

[[gnu::noinline]] void* operator new(std::size_t size) {
  bytes_allocated += size;
  return std::malloc(std::max<std::size_t>(size, 1));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace twinbench::tests {
namespace {

using Linear = pf::LinearGaussian<float>;

/// How often each particle is chosen when these log-weights are resampled.
std::vector<int> offspring(const std::vector<float>& log_weights, RandomStream stream) {
  const std::size_t count = log_weights.size();
  std::vector<float> names(count);
  std::iota(names.begin(), names.end(), 0.0F);
  pf::Filter filter(Linear({.state_variance = 0}), {.particles = count});
  filter.set_state({1, stream, names, log_weights, {0}});
  filter.advance(std::vector{NAN}, {.states = names}, {.times = {0}});
  std::vector<int> counts(count);
  for (const float name : names) {
    ++counts.at(static_cast<std::size_t>(name));
  }
  return counts;
}

template <class Real>
void check_cpu_paths_agree(std::size_t particles, double threshold) {
  each_batch<Real>([&](const auto& models, const std::vector<Real>& data) {
    const pf::Settings settings{particles, threshold, {7, 3}};
    const pf::Recording recording{.times = {0, 4},
                                  .trajectories = std::min<std::size_t>(particles, 5)};
    const auto plain = on_cpu(models, settings, data, recording, {1}, pf::detail::Loops::plain);
    int threads = 1;
    for (const InstructionSet set : instruction_sets) {
      if (is_supported(set) && (particles < 10'000 || set == default_instruction_set())) {
        INFO(particles << " particles, " << to_string(set) << ", " << models[0].variables[0]);
        CHECK(on_cpu(models, settings, data, recording, {threads += 2, set}) == plain);
      }
    }
  });
}

}  // namespace

TEST_CASE("vector code has the bits of plain loops, for any instruction set and thread count") {
  const auto [particles, threshold] =
      GENERATE(table<std::size_t, double>({{1, 1}, {257, 0}, {3000, 0.5}, {66'000, 1}}));
  check_cpu_paths_agree<float>(particles, threshold);
  check_cpu_paths_agree<double>(particles, threshold);
}

TEST_CASE("each particle gets its share of offspring to within one, however uneven the weights") {
  const double spread = GENERATE(0, 1, 30, 1e6);
  std::mt19937 engine(1);
  std::vector<float> log_weights(70'001);
  for (std::size_t particle = 0; particle < log_weights.size(); ++particle) {
    const bool ruled_out = spread > 0 && particle / 700 % 3 == 1;
    log_weights[particle] =
        ruled_out ? -INFINITY
                  : static_cast<float>(spread * std::normal_distribution()(engine) - 50);
  }
  const double top = *std::ranges::max_element(log_weights);
  double total = 0;
  for (const double log_weight : log_weights) {
    total += std::exp(log_weight - top);
  }
  const std::vector<int> counts = offspring(log_weights, {5});
  double worst = 0;
  for (std::size_t particle = 0; particle < counts.size(); ++particle) {
    const double share =
        std::exp(log_weights[particle] - top) / total * static_cast<double>(counts.size());
    worst = std::max(worst, std::abs(counts[particle] - share) - 1e-4 * share +
                                (share == 0 ? counts[particle] : 0));
  }
  CHECK(worst < 1.001);
}

TEST_CASE("resampling stays inside the particles when its uniform is next to 1") {
  for (const std::uint64_t total : {1ULL << 31, (1ULL << 40) + 12'345, 1ULL << 62}) {
    for (const std::uint32_t points : {1U, 3U, 1U << 20}) {
      const pf::detail::Comb comb = pf::detail::comb_over(total, points, 0xFFFFFFFF);
      CHECK(comb.offset + (points - 1) * comb.spacing < total);
    }
  }
  RandomStream stream;
  while (pf::detail::comb_word(stream, 0, pf::detail::Purpose::resampling) < 0xFFFFFE00) {
    ++stream.id;
  }
  std::vector<float> log_weights(300, 0.1F);
  log_weights.back() = -INFINITY;
  const std::vector<int> counts = offspring(log_weights, stream);
  CHECK(counts[298] == 2);
  CHECK(counts[299] == 0);
}

TEST_CASE("the likelihood is right whether steps resample always, sometimes or never") {
  const double threshold = GENERATE(1, 0.5, 0);
  // The two observations are jointly normal, with variances 2 and 4 and covariance 1.
  const double exact =
      -std::log(2 * M_PI) - std::log(7.0) / 2 - (4 * 2.0 * 2 - 2 * 2 * -1.0 + 2 * 1) / 7 / 2;
  const auto results = on_cpu(std::vector{Linear({})}, {400'000, threshold}, {2, NAN, -1});
  CHECK(results.log_likelihood[0] == Approx(exact).margin(0.03));
  CHECK(results.means[0] == Approx(1).margin(0.01));
  CHECK((results.sizes[1] == 400'000) == (threshold > 0));
}

TEST_CASE("a missing observation adds nothing, even the first, and the state still moves") {
  const auto results =
      on_cpu(std::vector{Linear({.initial_mean = 8, .persistence = 0.5})}, {10'000}, {NAN, NAN});
  CHECK(results.log_likelihood[0] == 0);
  CHECK(results.means[0] == Approx(8).margin(0.1));
  CHECK(results.means[1] == Approx(4).margin(0.1));
}

TEST_CASE("an impossible filter gives minus infinity, and the others are as they would be alone") {
  const double threshold = GENERATE(1, 0.5);
  const std::vector<float> data{NAN, 1, NAN, 2};
  const auto batch = on_cpu(std::vector{Linear({.observation_variance = 0}), Linear({})},
                            {1000, threshold, {9, 4}}, data, {.trajectories = 1});
  const auto alone = on_cpu(std::vector{Linear({})}, {1000, threshold, {9, 5}}, data);
  CHECK(batch.log_likelihood == std::vector{-HUGE_VAL, alone.log_likelihood[0]});
  CHECK(std::vector(batch.sizes.begin(), batch.sizes.begin() + 4) ==
        std::vector<double>{1000, 0, 0, 0});
  CHECK(std::vector(batch.means.begin() + 4, batch.means.end()) == alone.means);
  CHECK(std::isnan(batch.trajectories[0]));
}

TEST_CASE("a model for plain scalars runs, sees the step, and may rule particles out with NaN") {
  const auto results = on_cpu(std::vector{Queue{1}}, {200'000}, {0, 0});
  // All of n arrivals leave with probability 2^-n.
  CHECK(results.log_likelihood[0] == Approx(-0.5).margin(0.01));
  CHECK(results.means == std::vector<double>{0, 0, 0, 1});
}

TEST_CASE("weights far below the range of exp still give a likelihood") {
  const auto results = on_cpu(std::vector{Linear({.initial_variance = 0})}, {500}, {1e6});
  CHECK(results.log_likelihood[0] == Approx(-5e11));
  CHECK(results.sizes[0] == 500);
}

TEST_CASE("the Poisson log-mass is precise in float at small and large counts") {
  for (const float count : {0.0F, 1.0F, 2.0F, 9.0F, 10.0F, 1e3F, 1e6F}) {
    for (const float mean :
         {1e-6F, count * 0.8F + 1, count + std::sqrt(count) + 1, 3 * count + 1}) {
      const double exact = count * std::log(double{mean}) - mean - std::lgamma(count + 1.0);
      CHECK(pf::log_poisson_mass(count, mean) == Approx(exact).epsilon(3e-6).margin(5e-6));
    }
  }
  CHECK(pf::log_poisson_mass(1.0F, 0.0F) == -INFINITY);
  CHECK(pf::log_poisson_mass(-1.0F, 2.0F) == -INFINITY);
  for (const float count : {0.0F, 3.0F}) {
    CHECK(pf::log_poisson_mass(count, -2.0F) == -INFINITY);
    CHECK(pf::log_poisson_mass(count, INFINITY) == -INFINITY);
    CHECK(std::isnan(pf::log_poisson_mass(count, NAN)));
  }
  CHECK(std::isnan(pf::log_poisson_mass(NAN, 2.0F)));
  CHECK(pf::log_poisson_mass(2.0F, 1e-42F) == Approx(2 * std::log(double{1e-42F}) - std::log(2.0)));
}

TEST_CASE("snapshots hold the chosen variables, and trajectories are real lineages") {
  const std::vector<float> data{3, 2, 5, 1, 6, 4};
  const std::vector models{pf::Sir<float>({})};
  const auto all = on_cpu(models, {700}, data, {.times = {2, 5}, .trajectories = 50});
  const auto chosen =
      on_cpu(models, {700}, data, {.variables = {3, 0}, .times = {5}, .trajectories = 50});
  for (std::size_t particle = 0; particle < 700; ++particle) {
    REQUIRE(chosen.states[2 * particle] == all.states[4 * (700 + particle) + 3]);
    REQUIRE(chosen.states[2 * particle + 1] == all.states[4 * (700 + particle)]);
    const float infections = std::max(chosen.states[2 * particle], 1e-6F);
    REQUIRE((infections < 1 ||
             chosen.log_weights[particle] == Approx(pf::log_poisson_mass(4.0F, infections))));
  }
  for (std::size_t index = 0; index < 50 * data.size(); ++index) {
    const float before = index % data.size() == 0 ? 1000 : chosen.trajectories[2 * index - 1];
    REQUIRE(before - chosen.trajectories[2 * index + 1] == chosen.trajectories[2 * index]);
    REQUIRE(chosen.trajectories[2 * index] > 0);
  }
}

TEST_CASE("a filter that is stopped, saved and restored elsewhere goes on with the same bits") {
  const double threshold = GENERATE(1, 0.4);
  each_batch<float>(
      [&]<class Model>(const std::vector<Model>& models, const std::vector<float>& data) {
        const auto whole = on_cpu(models, {1500, threshold, {3}}, data, {.times = {5}});
        for (std::size_t stop = 1; stop < data.size(); ++stop) {
          pf::Filter<Model> first(models, {1500, threshold, {3}});
          first.advance(std::span(data).first(stop), {});
          pf::Filter<Model> second(models, {1500, threshold});
          second.set_state(first.state());
          for (pf::Filter<Model>* filter : {&first, &second}) {
            Results<float> rest(models.size(), 1500, Model::variables.size(), data.size() - stop,
                                {.times = {0}});
            filter->advance(std::span(data).subspan(stop), rest.outputs(), {.times = {5 - stop}});
            CHECK(same_bits(rest.log_likelihood, whole.log_likelihood));
            CHECK(same_bits(rest.states, whole.states));
          }
        }
      });
}

TEST_CASE("a filter restarted with other parameters is a new filter") {
  const std::vector<float> data{1, 2, 0};
  const std::vector other{Linear({.persistence = 0.3})};
  pf::Filter filter(Linear({.observation_variance = 0}), {600});
  filter.advance(data, {});
  filter.set_models(other);
  filter.restart({8});
  std::vector<double> result(1);
  filter.advance(data, {result});
  CHECK(result == on_cpu(other, {600, 1, {8}}, data).log_likelihood);
}

TEST_CASE("without trajectories, memory does not grow with the observations") {
  const auto allocated = [](std::size_t steps, std::size_t paths) {
    const std::vector<float> data(steps, 1);
    const pf::Recording recording{.times = {3}, .trajectories = paths};
    Results<float> results(1, 512, 1, steps, recording);
    const std::size_t before = bytes_allocated;
    pf::Filter(Linear({}), {512}, {1}).advance(data, results.outputs(), recording);
    return bytes_allocated - before;
  };
  CHECK(allocated(2000, 0) == allocated(10, 0));
  CHECK(allocated(2000, 1) > allocated(10, 1));
}

TEST_CASE("sizes and settings that cannot work are refused with the cause") {
  const Linear model({});
  CHECK_THROWS_WITH(pf::Filter(model, {0}), mentions("1 to 2^30 particles, not 0"));
  CHECK_THROWS_WITH(pf::Filter(model, {10, NAN}), mentions("ess_threshold"));
  CHECK_THROWS_WITH(pf::Filter<Linear>(std::span<const Linear>{}, {}),
                    mentions("at least one filter"));
  pf::Filter filter(model, {10});
  const std::vector<float> data{1, 2};
  std::vector<double> three(3);
  CHECK_THROWS_WITH(filter.advance({}, {}), mentions("at least one observation"));
  CHECK_THROWS_WITH(filter.advance(data, {.means = three}),
                    mentions("means has 3 elements, but this call gives 2"));
  CHECK_THROWS_WITH(filter.advance(data, {}, {.variables = {1}}), mentions("recorded variable"));
  CHECK_THROWS_WITH(filter.advance(data, {}, {.times = {1, 1}}), mentions("must rise"));
  CHECK_THROWS_WITH(filter.advance(data, {}, {.times = {2}}), mentions("from 0, not 2"));
  CHECK_THROWS_WITH(filter.advance(data, {}, {.trajectories = 11}), mentions("trajectories"));
  CHECK_THROWS_WITH(filter.set_models(std::vector{model, model}), mentions("one model for each"));
  CHECK_THROWS_WITH(filter.set_state({1, {}, {1}, {0}, {0}}), mentions("of 10 particles"));
  CHECK(filter.state().steps == 0);
}

}  // namespace twinbench::tests
