// Prints a sum over many cells for each method and precision. Built as SYCL, it simulates them on
// the default device, and otherwise in a plain loop. Both print the same.
#include <cstdio>
#include <vector>

#ifdef SYCL_LANGUAGE_VERSION
#include <sycl/sycl.hpp>
#endif

#include "cell.hpp"

namespace {

using twinbench::poisson::Method;

template <class Real, Method method>
void print_sum(const char* name) {
  constexpr std::uint64_t seed = 1;
  constexpr std::size_t count = 20'000;
  const auto cell_at = [](std::size_t index) {
    return simulate<Real, method>(twinbench::PhiloxEngine({seed}, index));
  };
  std::vector<Cell> cells(count);
#ifdef SYCL_LANGUAGE_VERSION
  sycl::buffer buffer(cells);
  sycl::queue().submit([&](sycl::handler& handler) {
    const sycl::accessor results(buffer, handler, sycl::write_only);
    handler.parallel_for(count, [=](sycl::id<1> index) { results[index] = cell_at(index); });
  });
  const sycl::host_accessor done(buffer);
  cells.assign(done.begin(), done.end());
#else
  for (std::size_t index = 0; index < count; ++index) {
    cells[index] = cell_at(index);
  }
#endif
  unsigned long long sum = 0;
  for (const Cell& cell : cells) {
    sum = (sum * 1'000'003 + cell.messengers) * 1'000'003 + cell.proteins;
  }
  std::printf("%016llx %s\n", sum, name);
}

}  // namespace

int main() {
  print_sum<float, Method::inversion>("inversion in float");
  print_sum<float, Method::ahrens_dieter>("ahrens_dieter in float");
  print_sum<float, Method::count>("count in float");
#ifndef ONLY_FLOAT
  print_sum<double, Method::inversion>("inversion in double");
  print_sum<double, Method::ahrens_dieter>("ahrens_dieter in double");
#endif
}
