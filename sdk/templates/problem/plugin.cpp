// A moving average: means[i] is the mean of signal[i] to signal[i + window - 1].
#include <twinbench/common/philox.hpp>
#include <twinbench/sdk.hpp>

#include <numeric>

namespace sdk = twinbench::sdk;
sdk::Steps cuda_steps();  // in kernel.cu

static void prepare(const sdk::Preparation& point) {
  const std::int64_t length = point.integer("length");
  twinbench::PhiloxEngine words({point.seed()}, 0);
  for (float& value : point.add_input<float>("signal", {length + point.integer("window") - 1})) {
    value = static_cast<float>(words()) * 0x1p-32F;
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

// Each tile keeps a running sum, so a mean costs two additions whatever the window.
static void cpu(const sdk::Call& call) {
  const float* signal = call.input<float>("signal").data();
  const auto means = call.output<float>("means");
  const auto window = static_cast<int>(call.integer("window"));
  const std::size_t tile = call.integer("tile");
#pragma omp parallel for num_threads(call.integer("threads"))
  for (std::size_t first = 0; first < means.size(); first += tile) {
    double sum = std::accumulate(signal + first, signal + first + window - 1, 0.0);
    for (std::size_t i = first; i < first + tile && i < means.size(); sum -= signal[i++]) {
      sum += signal[i + window - 1];
      means[i] = static_cast<float>(sum / window);
    }
  }
}

TWINBENCH_PLUGIN(plugin, "@NAME@", "0.1") {
  const std::string name = "@NAME@";
  const auto length = sdk::integer("length", 100'000, "number of means").range(1, 1e9).size();
  const auto window = sdk::integer("window", 16, "values in each mean").range(1, 256);
  const auto tile = sdk::integer("tile", 256, "means computed together").range(1, 1024);
  // clang-format off
  plugin.add_problem({.name = name, .summary = "A moving average", .parameters = {length, window},
                      .inputs = {{"signal", "the values"}}, .outputs = {{"means", "their means"}},
                      .reference = "reference", .rtol = 1e-5, .atol = 1e-6, .prepare = prepare});
  plugin.add_implementation({.problem = name, .name = "reference",
                             .steps = sdk::steps<reference>()});
  plugin.add_implementation({.problem = name, .name = "cpu", .settings = {tile, sdk::threads()},
                             .steps = sdk::steps<cpu>()});
  plugin.add_implementation({.problem = name, .name = "cuda", .device = "cuda", .settings = {tile},
                             .steps = TWINBENCH_IF_CUDA(cuda_steps())});
  // clang-format on
}
