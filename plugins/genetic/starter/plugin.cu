// A new implementation of genetic, which gets that problem's checks and baselines.
// A textbook genetic algorithm for offset_sphere, for host and device, to improve upon.
#include <twinbench/common/philox.hpp>
#include <twinbench/common/uniform.hpp>
#include <twinbench/sdk.hpp>

#include <cmath>

namespace sdk = twinbench::sdk;

struct Job {
  std::size_t population, dimensions, generations, tournament;
  double lower, upper, copy_probability, mutation_probability, mutation_scale;
  std::uint64_t seed = 0;
  double* best_genome = nullptr;
  double* best_fitness = nullptr;
  std::int32_t* last_generation = nullptr;
  double* generation_best = nullptr;
  double* generation_mean = nullptr;
  double* populations = nullptr;
  double* fitnesses = nullptr;
  std::int32_t* parents = nullptr;

  TWINBENCH_INLINE static double uniform(twinbench::PhiloxEngine& words) {
    return (words() + 0.5) * 0x1p-32;
  }

  TWINBENCH_INLINE static std::size_t below(std::size_t count, twinbench::PhiloxEngine& words) {
    return words() * count >> 32;
  }

  TWINBENCH_INLINE void breed(const double* first, const double* second, double* child,
                              twinbench::PhiloxEngine& words) const {
    const bool copied = uniform(words) < copy_probability;
    const std::size_t cut = copied ? dimensions : below(dimensions, words);
    for (std::size_t gene = 0; gene < dimensions; ++gene) {
      child[gene] = gene < cut ? first[gene] : second[gene];
    }
    if (!copied && uniform(words) < mutation_probability) {
      double& gene = child[below(dimensions, words)];
      gene += mutation_scale * twinbench::draw_normal<double>(words);
      gene = std::fmin(std::fmax(gene, lower), upper);
    }
  }

  TWINBENCH_INLINE void choose_parents(const double* fitness, std::int32_t* pairs,
                                       twinbench::PhiloxEngine& words) const {
    for (std::size_t place = 0; place < population; ++place) {
      std::size_t winner = below(population, words);
      for (std::size_t draw = 1; draw < tournament; ++draw) {
        const std::size_t rival = below(population, words);
        winner = fitness[rival] > fitness[winner] ? rival : winner;
      }
      const std::size_t before = (place + population - 1) % population;
      pairs[2 * place] = pairs[2 * before + 1] = static_cast<std::int32_t>(winner);
    }
  }

  // One whole run. Generations alternate between two halves, so that the last is in the second.
  TWINBENCH_INLINE void evolve(std::size_t run) const {
    std::int32_t* pairs = parents + 2 * run * population;
    best_fitness[run] = 0;
    for (std::size_t generation = 0; generation <= generations; ++generation) {
      twinbench::PhiloxEngine words({seed, static_cast<std::uint32_t>(run)}, generation);
      const std::size_t half = 2 * run + 1 - (generations - generation) % 2;
      const double* old = populations + (half ^ 1) * population * dimensions;
      if (generation > 0) {
        choose_parents(fitnesses + (half ^ 1) * population, pairs, words);
      }
      double best = 0;
      double sum = 0;
      for (std::size_t place = 0; place < population; ++place) {
        double* child = populations + (half * population + place) * dimensions;
        if (generation > 0) {
          breed(old + pairs[2 * place] * dimensions, old + pairs[2 * place + 1] * dimensions, child,
                words);
        }
        double squares = 0;
        for (std::size_t gene = 0; gene < dimensions; ++gene) {
          child[gene] = generation > 0 ? child[gene] : lower + (upper - lower) * uniform(words);
          squares += (child[gene] - 0.5) * (child[gene] - 0.5);
        }
        const double fitness = fitnesses[half * population + place] = 1 / (1 + std::sqrt(squares));
        for (std::size_t gene = 0; fitness > best_fitness[run] && gene < dimensions; ++gene) {
          best_genome[run * dimensions + gene] = child[gene];
        }
        best_fitness[run] = std::fmax(best_fitness[run], fitness);
        best = std::fmax(best, fitness);
        sum += fitness;
      }
      generation_best[run * (generations + 1) + generation] = best;
      generation_mean[run * (generations + 1) + generation] = sum / static_cast<double>(population);
    }
    last_generation[run] = static_cast<std::int32_t>(generations);
  }
};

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

#ifdef __CUDACC__
#include <twinbench/common/cuda.hpp>

// One thread does a whole run. Giving each child a thread is the first thing to do.
static __global__ void evolve_runs(Job job) {
  job.evolve(blockIdx.x);
}

class Cuda {
 public:
  explicit Cuda(const sdk::Setup& setup)
      : job_(job_of(setup)),
        reals_(places_of(setup) * (job_.dimensions + 1)),
        places_(places_of(setup)) {}

  // The outputs are on the GPU, and the harness waits for the kernel.
  void run(const sdk::Call& call) {
    point_at_arrays(job_, call, reals_.data(), places_.data());
    evolve_runs<<<call.integer("runs"), 1, 0, call.stream()>>>(job_);
    twinbench::check_cuda(cudaGetLastError(), "launching the kernel");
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
