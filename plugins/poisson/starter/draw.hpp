// One Poisson draw for host and device: count unit exponentials until they pass the rate.
#pragma once

#include <twinbench/common/philox.hpp>
#include <twinbench/sdk.hpp>

#include <cmath>

TWINBENCH_INLINE std::int32_t draw(double rate, std::uint64_t seed, std::uint64_t index) {
  twinbench::PhiloxEngine words({seed}, index);
  std::int32_t count = -1;
  for (double time = 0; time <= rate; ++count) {
    time -= std::log((words() + 0.5) * 0x1p-32);
  }
  return count;
}

// A case whose setup throws Declined is skipped, with the reason.
inline double accepted_rate(const twinbench::sdk::Setup& setup) {
  if (setup.has_input("rates") || setup.real("rate") > 1000) {
    throw twinbench::sdk::Declined("it takes one rate, of at most 1,000");
  }
  return setup.real("rate");
}
