// Compiled to PTX, in which a test looks for any use of double.
#include <twinbench/poisson/draw.hpp>

using twinbench::poisson::draw;
using twinbench::poisson::Method;

__global__ void draw_in_float(const float* rates, std::int32_t* counts) {
  twinbench::PhiloxEngine bits({}, threadIdx.x);
  counts[0] = draw<Method::inversion>(rates[0], bits);
  counts[1] = draw<Method::ahrens_dieter>(rates[1], bits);
  counts[2] = draw<Method::count>(rates[2], bits);
}
