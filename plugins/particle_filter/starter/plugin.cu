// A new implementation of particle_filter, which gets that problem's checks and baselines.
// A textbook filter for the model linear_gaussian, for host and device, to improve upon.
#include <twinbench/common/philox.hpp>
#include <twinbench/common/uniform.hpp>
#include <twinbench/sdk.hpp>

#include <cmath>

namespace sdk = twinbench::sdk;

struct Job {
  double initial_mean, initial_variance, persistence, state_variance, observation_variance;
  std::size_t particles;
  std::size_t steps;
  std::uint64_t seed = 0;
  const float* observations = nullptr;
  double* log_likelihoods = nullptr;
  double* means = nullptr;
  double* effective_sizes = nullptr;

  // A case whose setup throws Declined is skipped, with the reason.
  explicit Job(const sdk::Setup& setup)
      : particles(setup.integer("particles")), steps(setup.integer("steps")) {
    if (setup.text("model") != "linear_gaussian" || setup.text("precision") != "float" ||
        setup.has("vary") || setup.has_output("states") || setup.has_output("trajectories") ||
        setup.real("ess_threshold") < 1 || setup.real("observation_variance") == 0) {
      throw sdk::Declined("it takes only plain linear_gaussian filters in float");
    }
    initial_mean = setup.real("initial_mean");
    initial_variance = setup.real("initial_variance");
    persistence = setup.real("persistence");
    state_variance = setup.real("state_variance");
    observation_variance = setup.real("observation_variance");
  }

  void bind(const sdk::Call& call) {
    seed = call.seed();
    observations = call.input<float>("observations").data();
    log_likelihoods = call.output<double>("log_likelihood").data();
    means = call.output<double>("means").data();
    effective_sizes = call.output<double>("effective_sizes").data();
  }

  // One whole filter. `scratch` has three numbers for each particle of every filter.
  TWINBENCH_INLINE void run(std::size_t filter, double* scratch) const {
    double* states = scratch + 3 * filter * particles;
    double* moved = states + particles;
    double* weights = moved + particles;
    twinbench::PhiloxEngine words({seed}, filter);
    const auto count = static_cast<double>(particles);
    log_likelihoods[filter] = 0;
    for (std::size_t step = 0; step < steps; ++step) {
      const bool seen = !std::isnan(observations[step]);
      double total = 0;
      double squares = 0;
      double sum = 0;
      for (std::size_t i = 0; i < particles; ++i) {
        const auto normal = twinbench::draw_normal<double>(words);
        moved[i] = step == 0 ? initial_mean + std::sqrt(initial_variance) * normal
                             : persistence * states[i] + std::sqrt(state_variance) * normal;
        const double error = observations[step] - moved[i];
        weights[i] = seen ? std::exp(-error * error / (2 * observation_variance)) /
                                std::sqrt(2 * M_PI * observation_variance)
                          : 1;
        total += weights[i];
        squares += weights[i] * weights[i];
        sum += weights[i] * moved[i];
      }
      log_likelihoods[filter] += std::log(total / count);
      means[filter * steps + step] = sum / total;
      effective_sizes[filter * steps + step] = total * total / squares;

      double left = (words() + 0.5) * 0x1p-32 * total / count;
      for (std::size_t i = 0, ancestor = 0; i < particles; ++i, left += total / count) {
        for (; left >= weights[ancestor] && ancestor + 1 < particles; ++ancestor) {
          left -= weights[ancestor];
        }
        states[i] = moved[ancestor];
      }
    }
  }
};

class Cpu {
 public:
  explicit Cpu(const sdk::Setup& setup)
      : job_(setup), scratch_(3 * job_.particles * setup.integer("filters")) {}

  void run(const sdk::Call& call) {
    job_.bind(call);
    const std::int64_t filters = call.integer("filters");
#pragma omp parallel for num_threads(call.integer("threads"))
    for (std::int64_t filter = 0; filter < filters; ++filter) {
      job_.run(filter, scratch_.data());
    }
  }

 private:
  Job job_;
  std::vector<double> scratch_;
};

#ifdef __CUDACC__
#include <twinbench/common/cuda.hpp>

// One thread runs a whole filter. Sharing its particles among threads is the first thing to do.
static __global__ void run_filters(Job job, double* scratch) {
  job.run(blockIdx.x, scratch);
}

class Cuda {
 public:
  explicit Cuda(const sdk::Setup& setup)
      : job_(setup), scratch_(3 * job_.particles * setup.integer("filters")) {}

  // The arrays are on the GPU already, and the harness waits for the kernel.
  void run(const sdk::Call& call) {
    job_.bind(call);
    run_filters<<<call.integer("filters"), 1, 0, call.stream()>>>(job_, scratch_.data());
    twinbench::check_cuda(cudaGetLastError(), "launching the kernel");
  }

 private:
  Job job_;
  twinbench::DeviceArray<double> scratch_;
};
#endif

TWINBENCH_PLUGIN(plugin, "@NAME@", "0.1") {
  plugin.add_implementation({.problem = "particle_filter",
                             .name = "@NAME@",
                             .settings = {sdk::threads()},
                             .steps = sdk::steps<Cpu>()});
  plugin.add_implementation({.problem = "particle_filter",
                             .name = "@NAME@_cuda",
                             .device = "cuda",
                             .steps = TWINBENCH_IF_CUDA(sdk::steps<Cuda>())});
}
