// A new implementation of genetic, which gets that problem's checks and baselines.
#include <twinbench/sdk.hpp>
#ifdef TWINBENCH_WITH_CUDA
#include <twinbench/common/cuda.hpp>
#endif

#include "job.hpp"

namespace sdk = twinbench::sdk;

// A case whose setup throws Declined is skipped, with the reason.
static Job job_of(const sdk::Setup& setup) {
  if (setup.text("objective") != "offset_sphere" || setup.text("precision") != "double" ||
      setup.text("crossover") != "one_point" || setup.integer("elites") > 0 ||
      setup.integer("generations") == 0 || setup.has("target") ||
      setup.vector("lower").size() + setup.vector("upper").size() > 2) {
    throw sdk::Declined(
        "it takes only offset_sphere in double, with one cut, one pair of bounds, some "
        "generations, no elites and no target");
  }
  const auto count = [&](const char* name) {
    return static_cast<std::size_t>(setup.integer(name));
  };
  return {count("population"),
          count("dimensions"),
          count("generations"),
          count("tournament"),
          setup.vector("lower")[0],
          setup.vector("upper")[0],
          setup.real("copy_probability"),
          setup.real("mutation_probability"),
          setup.real("mutation_scale")};
}

static std::size_t places_of(const sdk::Arguments& point) {
  return 2 * point.integer("runs") * point.integer("population");
}

// With keep_populations, the problem checks the operators as well as the outcome. Without it, the
// job works in scratch memory.
static void point_at_arrays(Job& job, const sdk::Call& call, double* reals, std::int32_t* places) {
  job.seed = call.seed();
  job.best_genome = call.output<double>("best_genome").data();
  job.best_fitness = call.output<double>("best_fitness").data();
  job.last_generation = call.output<std::int32_t>("generations").data();
  job.generation_best = call.output<double>("generation_best").data();
  job.generation_mean = call.output<double>("generation_mean").data();
  const bool kept = call.boolean("keep_populations");
  job.fitnesses = kept ? call.output<double>("fitnesses").data() : reals;
  job.populations = kept ? call.output<double>("populations").data() : reals + places_of(call);
  job.parents = kept ? call.output<std::int32_t>("parents").data() : places;
}

class Cpu {
 public:
  explicit Cpu(const sdk::Setup& setup)
      : job_(job_of(setup)),
        reals_(places_of(setup) * (job_.dimensions + 1)),
        places_(places_of(setup)) {}

  void run(const sdk::Call& call) {
    point_at_arrays(job_, call, reals_.data(), places_.data());
    const std::int64_t runs = call.integer("runs");
#pragma omp parallel for num_threads(call.integer("threads"))
    for (std::int64_t index = 0; index < runs; ++index) {
      job_.evolve(index);
    }
  }

 private:
  Job job_;
  std::vector<double> reals_;
  std::vector<std::int32_t> places_;
};

#ifdef TWINBENCH_WITH_CUDA
cudaError_t launch(const Job& job, unsigned runs, cudaStream_t stream);  // in kernel.cu

class Cuda {
 public:
  explicit Cuda(const sdk::Setup& setup)
      : job_(job_of(setup)),
        reals_(places_of(setup) * (job_.dimensions + 1)),
        places_(places_of(setup)) {}

  // The outputs are on the GPU, and the harness waits for the kernel.
  void run(const sdk::Call& call) {
    point_at_arrays(job_, call, reals_.data(), places_.data());
    twinbench::check_cuda(launch(job_, call.integer("runs"), call.stream()),
                          "launching the kernel");
  }

 private:
  Job job_;
  twinbench::DeviceArray<double> reals_;
  twinbench::DeviceArray<std::int32_t> places_;
};
#endif

TWINBENCH_PLUGIN(plugin, "@NAME@", "0.1") {
  plugin.add_implementation({.problem = "genetic",
                             .name = "@NAME@",
                             .settings = {sdk::threads()},
                             .steps = sdk::steps<Cpu>()});
  plugin.add_implementation({.problem = "genetic",
                             .name = "@NAME@_cuda",
                             .device = "cuda",
                             .steps = TWINBENCH_IF_CUDA(sdk::steps<Cuda>())});
}
