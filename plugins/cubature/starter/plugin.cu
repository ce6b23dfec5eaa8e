// A new implementation of cubature, which gets that problem's checks and baselines.
// The two-point Gauss rule on ever finer grids, for the Gaussian on the unit cube.
#include <twinbench/common/portable.hpp>
#include <twinbench/sdk.hpp>

#include <algorithm>
#include <cmath>

namespace sdk = twinbench::sdk;

struct Grid {
  int dimensions;
  int nodes;  // on each axis
  double a[30];
  double u[30];

  [[nodiscard]] TWINBENCH_INLINE double value_at(std::int64_t point) const {
    double exponent = 0;
    for (int axis = 0; axis < dimensions; ++axis, point /= nodes) {
      const auto node = static_cast<int>(point % nodes);
      const double x = ((node | 1) + (node % 2 == 0 ? -1 : 1) / std::sqrt(3.0)) / nodes;
      exponent -= a[axis] * a[axis] * (x - u[axis]) * (x - u[axis]);
    }
    return std::exp(exponent);
  }
};

// A case whose setup throws Declined is skipped, with the reason.
static Grid accepted_grid(const sdk::Setup& setup) {
  Grid grid{static_cast<int>(setup.integer("dimensions")), 2, {}, {}};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    // One number stands for that number on every axis.
    const auto of = [&](const char* name) {
      return setup.vector(name)[setup.vector(name).size() > 1 ? axis : 0];
    };
    if (setup.has("expression") || setup.text("integrand") != "gaussian" || of("lower") != 0 ||
        of("upper") != 1) {
      throw sdk::Declined("it takes only the gaussian, on the unit cube");
    }
    grid.a[axis] = of("a");
    grid.u[axis] = of("u");
  }
  return grid;
}

struct Answer {
  double integral = 0;
  double error = HUGE_VAL;
  std::int64_t evaluations = 0;
};

// `sum(grid, points)` adds up the grid's values.
template <class Sum>
Answer refine(Grid grid, const sdk::Call& call, const Sum& sum) {
  Answer answer;
  const auto budget = static_cast<double>(call.integer("max_evaluations"));
  while (answer.error > std::max(call.real("atol"), call.real("rtol") * answer.integral)) {
    const double points = std::pow(grid.nodes, grid.dimensions);
    if (points + static_cast<double>(answer.evaluations) > budget) {
      call.report_unconverged("the budget was spent");
      break;
    }
    const double integral = sum(grid, static_cast<std::int64_t>(points)) / points;
    answer = {integral, grid.nodes > 2 ? std::abs(integral - answer.integral) : HUGE_VAL,
              answer.evaluations + static_cast<std::int64_t>(points)};
    grid.nodes *= 2;
  }
  return answer;
}

class Cpu {
 public:
  explicit Cpu(const sdk::Setup& setup) : grid_(accepted_grid(setup)) {}

  void run(const sdk::Call& call) const {
    const Answer answer = refine(grid_, call, [&](const Grid& grid, std::int64_t points) {
      double sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(call.integer("threads"))
      for (std::int64_t point = 0; point < points; ++point) {
        sum += grid.value_at(point);
      }
      return sum;
    });
    call.output<double>("integral")[0] = answer.integral;
    call.output<double>("error")[0] = answer.error;
    call.output<std::int64_t>("evaluations")[0] = answer.evaluations;
  }

 private:
  Grid grid_;
};

#ifdef __CUDACC__
#include <twinbench/common/cuda.hpp>

using twinbench::check_cuda;

static __global__ void add_up(const __grid_constant__ Grid grid, std::int64_t points, double* sum) {
  double own = 0;
  for (std::int64_t point = blockIdx.x * blockDim.x + threadIdx.x; point < points;
       point += std::int64_t{gridDim.x} * blockDim.x) {
    own += grid.value_at(point);
  }
  atomicAdd(sum, own);
}

template <class Number>
static void copy(Number* target, const Number* source, const sdk::Call& call) {
  check_cuda(cudaMemcpyAsync(target, source, sizeof *source, cudaMemcpyDefault, call.stream()),
             "copying a number");
  check_cuda(cudaStreamSynchronize(call.stream()), "waiting for the GPU");
}

class Cuda {
 public:
  explicit Cuda(const sdk::Setup& setup) : grid_(accepted_grid(setup)) {}

  // The outputs are on the GPU.
  void run(const sdk::Call& call) const {
    double* total = call.output<double>("integral").data();
    const Answer answer = refine(grid_, call, [&](const Grid& grid, std::int64_t points) {
      double sum = 0;
      copy(total, &sum, call);
      add_up<<<256, 256, 0, call.stream()>>>(grid, points, total);
      check_cuda(cudaGetLastError(), "launching the kernel");
      copy(&sum, total, call);
      return sum;
    });
    copy(total, &answer.integral, call);
    copy(call.output<double>("error").data(), &answer.error, call);
    copy(call.output<std::int64_t>("evaluations").data(), &answer.evaluations, call);
  }

 private:
  Grid grid_;
};
#endif

// Both add in an order that varies, so neither repeats its bits.
TWINBENCH_PLUGIN(plugin, "@NAME@", "0.1") {
  plugin.add_implementation({.problem = "cubature",
                             .name = "@NAME@",
                             .settings = {sdk::threads()},
                             .repeatable = false,
                             .steps = sdk::steps<Cpu>()});
  plugin.add_implementation({.problem = "cubature",
                             .name = "@NAME@_cuda",
                             .device = "cuda",
                             .repeatable = false,
                             .steps = TWINBENCH_IF_CUDA(sdk::steps<Cuda>())});
}
