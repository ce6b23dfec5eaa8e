// Laws as the oracle's arrays, which carry them from `prepare` to `check`.
#pragma once

#include <twinbench/sdk.hpp>

#include <algorithm>

#include "mixed.hpp"

namespace twinbench::poisson_plugin {

inline void add_laws(const sdk::Preparation& point, const poisson_checks::Laws& laws) {
  std::int64_t cells = 0;
  for (const auto& [rate, law] : laws) {
    cells += std::ssize(law.probabilities);
  }
  auto heading = point.add_oracle<double>("rate_first_size", {std::ssize(laws), 3}).begin();
  auto probabilities = point.add_oracle<double>("probabilities", {cells}).begin();
  for (const auto& [rate, law] : laws) {
    *heading++ = rate;
    *heading++ = static_cast<double>(law.first);
    *heading++ = static_cast<double>(law.probabilities.size());
    probabilities = std::ranges::copy(law.probabilities, probabilities).out;
  }
}

inline poisson_checks::Laws read_laws(const sdk::Checking& point) {
  const auto headings = point.oracle<double>("rate_first_size");
  auto probabilities = point.oracle<double>("probabilities").begin();
  poisson_checks::Laws laws;
  for (std::size_t at = 0; at < headings.size(); at += 3) {
    const auto end = probabilities + static_cast<std::ptrdiff_t>(headings[at + 2]);
    laws[headings[at]] = {static_cast<std::int64_t>(headings[at + 1]), {probabilities, end}};
    probabilities = end;
  }
  return laws;
}

}  // namespace twinbench::poisson_plugin
