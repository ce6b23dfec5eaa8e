#include "problems.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace twinbench::tests {
namespace {

constexpr std::int64_t length = 100'000;

void prepare_blur(const sdk::Preparation& point, std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  std::ranges::generate(point.add_input<float>("signal", {length + window - 1}),
                        [&] { return std::uniform_real_distribution<float>()(engine); });
  point.add_output<float>("means", {length});
}

/// The mean is a half, of uniform draws and of the estimates alike.
void check_mean(const sdk::Checking& point) {
  const auto values = point.output<double>("values");
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / length;
  point.add_check("mean", std::abs(mean - 0.5) * std::sqrt(12.0 * length), 7);
}

void prepare_values(const sdk::Preparation& point) {
  point.add_output<double>("values", {length});
}

void draw_with_seed(Call call) {
  draw_uniforms(call, call.seed());
}

/// A grid of estimates of i / length, each with a little noise or else exact.
template <bool noisy>
void estimate(Call call) {
  std::mt19937_64 engine(call.seed());
  double place = 0.5;
  for (double& value : call.output<double>("values")) {
    value = place++ / length + (noisy ? std::normal_distribution(0.0, 0.01)(engine) : 0);
  }
}

}  // namespace

void blur(std::span<const float> signal, std::span<float> means) {
  for (std::size_t index = 0; index < means.size(); ++index) {
    const std::span<const float> values = signal.subspan(index, window);
    means[index] = static_cast<float>(std::accumulate(values.begin(), values.end(), 0.0) / window);
  }
}

void blur_call(Call call) {
  blur(call.input<float>("signal"), call.output<float>("means"));
}

void draw_uniforms(Call call, std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  std::ranges::generate(call.output<double>("values"),
                        [&] { return std::uniform_real_distribution()(engine); });
}

void draw_counts(Call call, std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  std::poisson_distribution law(call.real("rate"));
  std::ranges::generate(call.output<std::int32_t>("counts"), [&] { return law(engine); });
}

}  // namespace twinbench::tests

TWINBENCH_PLUGIN(plugin, "guards", "1") {
  using namespace twinbench::tests;
  namespace sdk = twinbench::sdk;
  for (const bool fixed : {false, true}) {
    const std::string name = fixed ? "fixed_blur" : "blur";
    plugin.add_problem({.name = name,
                        .inputs = {{"signal"}},
                        .outputs = {{"means"}},
                        .reference = "reference",
                        .rtol = 1e-4,
                        .prepare = [fixed](const sdk::Preparation& point) {
                          prepare_blur(point, fixed ? 0 : point.seed());
                        }});
    add(plugin, name, "reference", sdk::steps<blur_call>());
  }
  for (const char* name : {"draws", "estimates"}) {
    plugin.add_problem({.name = name,
                        .outputs = {{"values"}},
                        .checks = {{"mean"}},
                        .prepare = prepare_values,
                        .check = check_mean});
  }
  plugin.add_problem({.name = "costly",
                      .outputs = {{"values"}},
                      .checks = {{"mean"}},
                      .prepare =
                          [](const sdk::Preparation& point) {
                            prepare_values(point);
                            point.set_cost({.bytes = 1e13});
                          },
                      .check = check_mean});
  add(plugin, "costly", "too_quick", sdk::steps<draw_with_seed>());
  add(plugin, "draws", "seeded", sdk::steps<draw_with_seed>());
  add(plugin, "estimates", "monte_carlo", sdk::steps<estimate<true>>());
  add(plugin, "estimates", "closed_form", sdk::steps<estimate<false>>());
  add_sloppy(plugin);
  add_honest(plugin);
#ifdef TWINBENCH_WITH_CUDA
  add_kernels(plugin);
#else
  for (const char* name : {"cuda", "cuda_by_pointer", "cuda_by_seed", "cuda_looks_done"}) {
    add(plugin, "blur", name, sdk::unavailable("it was built without CUDA"), {.device = "cuda"});
  }
#endif
}
