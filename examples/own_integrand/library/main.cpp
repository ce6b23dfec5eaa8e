// Finds the mean of a density on each device. It is exactly `bend`.
#include <twinbench/cubature/integrate.hpp>

#ifdef TWINBENCH_WITH_CUDA
#include <twinbench/cubature/device_integrator.hpp>
#endif

#include <cmath>
#include <cstdio>

#include "model.hpp"

namespace cubature = twinbench::cubature;

static bool report(const char* device, const cubature::Result& result, const Banana& banana) {
  const double mean = result.integral[1] / result.integral[0];
  std::printf("%s: mean %.9f, %s\n", device, mean, cubature::describe(result).c_str());
  return result.converged() && std::abs(mean - banana.bend) < 1e-7;
}

int main() try {
  const Banana banana{.bend = 0.3};
  const cubature::Box plane = cubature::Box::cube(2, -HUGE_VAL, HUGE_VAL);
  const cubature::Options options{.rtol = 1e-8};
  bool right = report("CPU", cubature::integrate(banana, plane, options), banana);
#ifdef TWINBENCH_WITH_CUDA
  if (int devices = 0; cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0) {
    cubature::DeviceIntegrator<Banana> gpu(2, options);
    right = report("GPU", gpu.integrate(banana, plane), banana) && right;
  }
#endif
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
