#include "verdict.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

namespace twinbench::poisson_checks {
namespace {

/// The smallest and the largest draw, against the chance that any of so many goes as far.
double range_score(const Law& law, const Tally& tally, double draws) {
  const auto tail = [](auto cell, const auto& end, auto probability) {
    double sum = *probability;
    while (*cell == 0 && ++cell != end) {
      sum += *++probability;
    }
    return sum;
  };
  const double low = tail(tally.cells.begin(), tally.cells.end(), law.probabilities.begin());
  const double high = tail(tally.cells.rbegin(), tally.cells.rend(), law.probabilities.rbegin());
  return score_of(-std::log(draws * std::min(low, high)));
}

void add_chi_square(const std::string& name, double least_share, const Law& law, const Tally& tally,
                    double draws, std::vector<Score>& scores) {
  // With fewer expected draws in a group, the far tail of Pearson's statistic is not chi-square.
  constexpr double least_expected = 100;
  const std::vector<int> groups = group_cells(law, std::max(least_share, least_expected / draws));
  const std::size_t count = groups.back() + 1;
  if (count < 2) {
    return;
  }
  std::vector<double> observed(count);
  std::vector<double> expected(count);
  for (std::size_t cell = 0; cell < groups.size(); ++cell) {
    observed[groups[cell]] += static_cast<double>(tally.cells[cell]);
    expected[groups[cell]] += draws * law.probabilities[cell];
  }
  double statistic = 0;
  for (std::size_t group = 0; group < count; ++group) {
    statistic += std::pow(observed[group] - expected[group], 2) / expected[group];
  }
  scores.push_back({name, chi_square_score(statistic, static_cast<double>(count - 1))});
}

/// The law's orthonormal polynomials of degree 1 to 3, at each cell; fewer where it has too few
/// cells. Each answers to one moment and is blind to errors in those before it.
std::vector<std::vector<double>> orthonormal_polynomials(const Law& law) {
  const std::size_t cells = law.probabilities.size();
  const auto mode = std::ranges::max_element(law.probabilities) - law.probabilities.begin();
  const auto product = [&](const std::vector<double>& left, const std::vector<double>& right) {
    double sum = 0;
    for (std::size_t cell = 0; cell < cells; ++cell) {
      sum += law.probabilities[cell] * left[cell] * right[cell];
    }
    return sum;
  };
  std::vector<std::vector<double>> basis{std::vector<double>(cells, 1.0)};
  while (basis.size() < std::min<std::size_t>(4, cells)) {
    std::vector<double> next = basis.back();
    for (std::size_t cell = 0; cell < cells; ++cell) {
      next[cell] *= law.positions.empty() ? static_cast<double>(cell) - static_cast<double>(mode)
                                          : law.positions[cell];
    }
    for (const std::vector<double>& earlier : basis) {
      const double overlap = product(next, earlier);
      std::ranges::transform(next, earlier, next.begin(),
                             [&](double value, double other) { return value - overlap * other; });
    }
    const double norm = std::sqrt(product(next, next));
    std::ranges::transform(next, next.begin(), [&](double value) { return value / norm; });
    basis.push_back(std::move(next));
  }
  basis.erase(basis.begin());
  return basis;
}

double polynomial_score(const std::vector<double>& polynomial, const Law& law, const Tally& tally,
                        double draws) {
  const double sum = std::inner_product(
      polynomial.begin(), polynomial.end(), tally.cells.begin(), 0.0, std::plus{},
      [](double value, std::uint64_t count) { return value * static_cast<double>(count); });
  return mean_score(polynomial, law.probabilities, sum / draws, draws);
}

Score neighbour_score(const Law& law, const Tally& tally) {
  const std::vector<std::int8_t> ranks = cell_ranks(law);
  std::map<int, double> rank_law;
  for (std::size_t cell = 0; cell < ranks.size(); ++cell) {
    rank_law[ranks[cell]] += law.probabilities[cell];
  }
  std::vector<double> products;
  std::vector<double> probabilities;
  for (const auto& [left, left_probability] : rank_law) {
    for (const auto& [right, right_probability] : rank_law) {
      products.push_back(left * right);
      probabilities.push_back(left_probability * right_probability);
    }
  }
  Score worst{"neighbours"};
  const auto pairs = static_cast<double>(tally.pairs);
  for (std::size_t set = 0; set < tally.rank_products.size(); ++set) {
    const double mean = static_cast<double>(tally.rank_products[set]) / pairs;
    const double score = mean_score(products, probabilities, mean, pairs);
    if (score > worst.value) {
      worst.value = score;
      worst.detail = "at a distance of " + std::to_string(lags[set / 2]);
    }
  }
  return worst;
}

/// Every test but that of the total.
std::vector<Score> judge_cells(const Law& law, const Tally& tally,
                               std::span<const std::int32_t> counts) {
  if (tally.first_outside) {
    return {{"range", std::numeric_limits<double>::infinity(),
             "counts[" + std::to_string(*tally.first_outside) + "] is " +
                 std::to_string(counts[*tally.first_outside])}};
  }
  const auto draws = static_cast<double>(counts.size());
  std::vector<Score> scores{{"range", range_score(law, tally, draws)}};
  constexpr double coarse_share = 1.0 / 32;
  add_chi_square("chi_square", 0, law, tally, draws, scores);
  add_chi_square("coarse_chi_square", coarse_share, law, tally, draws, scores);
  const std::vector<std::vector<double>> polynomials = orthonormal_polynomials(law);
  if (polynomials.size() > 1) {
    scores.push_back({"variance", polynomial_score(polynomials[1], law, tally, draws)});
  }
  if (polynomials.size() > 2) {
    scores.push_back({"skewness", polynomial_score(polynomials[2], law, tally, draws)});
  }
  if (tally.pairs > 0 && law.probabilities.size() > 1) {
    scores.push_back(neighbour_score(law, tally));
  }
  return scores;
}

}  // namespace

SampleScores judge_one_rate(double rate, const Law& law, std::span<const std::int32_t> counts) {
  const Tally tally =
      tally_draws(law, counts.size(), [&](std::size_t first, std::span<std::int64_t> cells) {
        std::ranges::transform(counts.subspan(first, cells.size()), cells.begin(),
                               [&](std::int32_t count) { return count - law.first; });
      });
  SampleScores verdict{judge_cells(law, tally, counts), moments(counts)};
  verdict.scores.push_back(
      {"mean", poisson_score(verdict.moments.total, rate * static_cast<double>(counts.size()))});
  return verdict;
}

template <class Real>
SampleScores judge_own_rates(std::span<const Real> rates, const Laws& laws,
                             std::span<const std::int32_t> counts) {
  if (std::ranges::adjacent_find(rates, std::not_equal_to{}) == rates.end()) {
    return judge_one_rate(rates[0], laws.at(rates[0]), counts);  // the sharper test
  }
  const UniformCells uniform(laws);
  const Law law = UniformCells::law();
  const Tally tally =
      tally_draws(law, counts.size(), [&](std::size_t first, std::span<std::int64_t> cells) {
        for (std::size_t index = first; index < first + cells.size(); ++index) {
          cells[index - first] = uniform.cell(rates[index], counts[index], index);
        }
      });
  SampleScores verdict{judge_cells(law, tally, counts), moments(counts)};
  const long double expected = std::accumulate(rates.begin(), rates.end(), 0.0L);
  verdict.scores.push_back(
      {"mean", poisson_score(verdict.moments.total, static_cast<double>(expected))});
  return verdict;
}

template SampleScores judge_own_rates(std::span<const float>, const Laws&,
                                      std::span<const std::int32_t>);
template SampleScores judge_own_rates(std::span<const double>, const Laws&,
                                      std::span<const std::int32_t>);

}  // namespace twinbench::poisson_checks
