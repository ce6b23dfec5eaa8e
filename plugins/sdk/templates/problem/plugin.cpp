// A moving average: means[i] is the mean of signal[i] to signal[i + window - 1].
#include <twinbench/common/philox.hpp>
#include <twinbench/sdk.hpp>

#include <algorithm>
#include <numeric>

namespace sdk = twinbench::sdk;
sdk::Steps cuda_steps();  // in kernel.cu

static void prepare(const sdk::Preparation& point) {
  const std::int64_t length = point.integer("length");
  const auto signal = point.add_input<float>("signal", {length + point.integer("window") - 1});
  for (std::size_t i = 0; i < signal.size(); ++i) {
    signal[i] = static_cast<float>(twinbench::random_word({point.seed()}, i)) * 0x1p-32F;
  }
  point.add_output<float>("means", {length});
  point.set_work(static_cast<double>(length), "means");
}

static void reference(const sdk::Call& call) {
  const float* signal = call.input<float>("signal").data();
  const auto window = static_cast<int>(call.integer("window"));
  for (float& mean : call.output<float>("means")) {
    mean = static_cast<float>(std::accumulate(signal, signal + window, 0.0) / window);
    ++signal;
  }
}

static void cpu(const sdk::Call& call) {
  const auto signal = call.input<float>("signal");
  const auto means = call.output<float>("means");
  const auto window = static_cast<std::size_t>(call.integer("window"));
  const auto tile = static_cast<std::size_t>(call.integer("tile"));
#pragma omp parallel for num_threads(call.integer("threads"))
  for (std::size_t first = 0; first < means.size(); first += tile) {
    const auto sums = means.subspan(first, std::min(tile, means.size() - first));
    std::ranges::fill(sums, 0.0F);
    for (std::size_t offset = 0; offset < window; ++offset) {
      for (std::size_t i = 0; i < sums.size(); ++i) {
        sums[i] += signal[first + offset + i] * (1.0F / static_cast<float>(window));
      }
    }
  }
}

TWINBENCH_PLUGIN(plugin, "@NAME@", "0.1") {
  const std::string name = "@NAME@";
  const auto tile = sdk::integer("tile", 256, "means computed together").range(1, 1024);
  plugin.add_problem({.name = name, .summary = "A moving average",
      .parameters = {sdk::integer("length", 100'000, "number of means").range(1, 1e9).size(),
                     sdk::integer("window", 16, "values in each mean").range(1, 1024)},
      .inputs = {{"signal", "the values"}}, .outputs = {{"means", "their averages"}},
      .reference = "reference", .rtol = 1e-5, .atol = 1e-6, .prepare = prepare});
  plugin.add_implementation({.problem = name, .name = "reference", .steps = sdk::steps<reference>()});
  plugin.add_implementation({.problem = name, .name = "cpu", .settings = {tile, sdk::threads()},
                             .steps = sdk::steps<cpu>()});
  plugin.add_implementation({.problem = name, .name = "cuda", .device = "cuda", .settings = {tile},
                             .steps = TWINBENCH_IF_CUDA(cuda_steps())});
}
