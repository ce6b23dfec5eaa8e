// The draws that take a rate for each sample, and the faults that other libraries have had.
#include <twinbench/poisson/sample.hpp>

#include <random>

#include "every_method.hpp"
#include "poisson/verdict.hpp"

namespace twinbench::poisson {
namespace {

namespace checks = poisson_checks;

double worst_score(double rate, const std::vector<std::int32_t>& counts) {
  return std::ranges::max(checks::judge_one_rate(rate, checks::poisson_law(rate), counts).scores,
                          {}, &checks::Score::value)
      .value;
}

template <class Real>
std::vector<std::int32_t> many(Real rate, std::size_t size, Method method,
                               RandomStream stream = {}) {
  std::vector<std::int32_t> counts(size);
  sample(rate, stream, counts, method);
  return counts;
}

/// The total variation distance between the exact law and the one that inversion gives, from the
/// uniform at which each count begins, which bisection finds.
template <class Real>
double inversion_error(Real rate) {
  constexpr int bits = is_single<Real> ? 32 : 53;
  const auto count_at = [&](std::int64_t place) {
    const auto word = static_cast<std::int32_t>(place >> (bits - 32));
    if constexpr (is_single<Real>) {
      return detail::invert(rate, signed_uniform<Real>(word));
    } else {
      return detail::invert(rate, signed_uniform<Real>(word, static_cast<std::int32_t>(place)));
    }
  };
  const checks::Law law = checks::poisson_law(rate);
  double distance = 0;
  std::int64_t start = 0;
  for (std::size_t cell = 0; cell < law.probabilities.size(); ++cell) {
    std::int64_t low = start;
    for (std::int64_t high = std::int64_t{1} << bits; low < high;) {
      const std::int64_t middle = (low + high) / 2;
      const bool beyond = count_at(middle) > law.first + static_cast<std::int64_t>(cell);
      (beyond ? high : low) = beyond ? middle : middle + 1;
    }
    distance += std::abs(std::ldexp(low - start, -bits) - law.probabilities[cell]) / 2;
    start = low;
  }
  return distance;
}

}  // namespace

TEST_CASE("inversion is as close to the exact law as the documentation says") {
  // NOLINTNEXTLINE(bugprone-float-loop-counter): a sweep, whose exact points do not matter
  for (double rate = 1e-10; rate < 2e4; rate *= rate > 1 && rate < 200 ? 1.05 : 3.1) {
    INFO("rate " << rate);
    CHECK(inversion_error(static_cast<float>(rate)) < 1e-6 + 2e-7 * std::sqrt(rate));
    CHECK(inversion_error(rate) < 1e-12);
  }
  for (const float rate :
       {std::nextafter(10.0F, 0.0F), 10.0F, std::nextafter(20.0F, 0.0F), 20.0F, 1e4F, 1e6F}) {
    INFO("rate " << rate);
    CHECK(inversion_error(rate) < 1e-6 + 2e-7 * std::sqrt(rate));
    CHECK(inversion_error(double{rate}) < 1e-12);
  }
  CHECK(inversion_error(1e9) < 1e-10);
}

TEST_CASE("every method passes the checks, also where exp(-rate) underflows") {
  for_every_method([]<class Real>(auto method, Real /*zero*/) {
    for (const Real rate : {0.5F, 6.1F, 10.0F, 110.0F, 750.0F}) {
      const auto size = static_cast<std::size_t>(method == Method::count ? 2e7 / (rate + 10) : 4e6);
      INFO("rate " << rate);
      CHECK(worst_score(rate, many(rate, size, method)) < checks::score_limit);
    }
  });
}

TEST_CASE("float does not inflate the variance at 1e6, and double holds 1e9") {
  for (const Method method : {Method::inversion, Method::ahrens_dieter}) {
    CHECK(worst_score(1e6, many(1e6F, 1 << 24, method)) < checks::score_limit);
    CHECK(worst_score(1e9, many(1e9, 1 << 22, method)) < checks::score_limit);
  }
}

TEST_CASE("Ahrens-Dieter forced at rate 6.1 fails the checks") {
  std::vector<std::int32_t> counts(1 << 25);
  parallel_ranges(counts.size(), 1024, 0, [&](std::size_t begin, std::size_t end) {
    PhiloxEngine bits({}, 0);
    for (std::size_t index = begin; index < end; ++index) {
      bits = index % 1024 == 0 ? PhiloxEngine({}, index) : bits;
      counts[index] = detail::ahrens_dieter_at_any_rate(6.1, bits);
    }
  });
  CHECK(worst_score(6.1, counts) > 2 * checks::score_limit);
  CHECK(worst_score(6.1, many(6.1, counts.size(), Method::ahrens_dieter)) < checks::score_limit);
}

TEST_CASE("rates of 0 and 2e-10 give 0, never -1") {
  for_every_method([]<class Real>(auto method, Real /*zero*/) {
    for (const Real rate : {0.0F, -0.0F, 2e-10F}) {
      CHECK(many(rate, 100'000, method) == std::vector(100'000, 0));
    }
    for (const std::uint32_t word : {0U, 0x7FFFFFFFU, 0x80000000U, ~0U}) {
      CHECK(draw<method()>(Real{0}, [=] { return word; }) == 0);
    }
  });
}

TEST_CASE("a rate that is NaN, infinite, negative or would overflow gives the marker") {
  for_every_method([]<class Real>(auto method, Real /*zero*/) {
    const Real too_large = std::nextafter(largest_rate<Real, method()>, Real{INFINITY});
    for (const Real rate :
         {Real{NAN}, Real{INFINITY}, Real{-INFINITY}, Real{-1e-30F}, Real{1e10F}, too_large}) {
      CHECK(many(rate, 100, method) == std::vector(100, invalid_count));
    }
  });
}

TEST_CASE("a float rate from 1e6 to 1e9 gives the exact law, down to single counts") {
  for (const float rate : {1.0001e6F, 3.3e7F, 1e9F}) {
    for (const Method method : {Method::inversion, Method::ahrens_dieter}) {
      const std::vector<std::int32_t> counts = many(rate, 4'000'000, method);
      CHECK(worst_score(rate, counts) < checks::score_limit);
      // A float that large is a multiple of 64, and a draw must not be.
      const auto odd = std::ranges::count_if(counts, [](int count) { return count % 2 == 1; });
      CHECK(std::abs(odd - 2'000'000) < 6000);
    }
    CHECK(std::abs(static_cast<float>(draw(rate, std::mt19937(1))) - rate) < 6 * std::sqrt(rate));
  }
}

TEST_CASE("a source that is stuck cannot hang a draw or give a wild count") {
  for_every_method([]<class Real>(auto method, Real /*zero*/) {
    for (const Real rate : {1e-3F, 9.9F, 10.0F, 20.0F, 63.0F, 108.0F, 1e4F}) {
      for (const std::uint32_t word : {0U, 1U, 0x7FFFFFFFU, 0x80000000U, ~0U}) {
        const std::int32_t count = draw<method()>(rate, [=] { return word; });
        CHECK(
            (count >= (method == Method::inversion ? 0 : invalid_count) && count < 2 * rate + 400));
      }
    }
  });
}

TEST_CASE("successive calls share no random words") {
  for_every_method([]<class Real>(auto method, Real /*zero*/) {
    const std::vector<std::int32_t> first = many(Real{30}, 100'000, method, {1, 0});
    const std::vector<std::int32_t> second = many(Real{30}, first.size(), method, {1, 1});
    std::vector<std::int32_t> woven;
    for (std::size_t index = 0; index < first.size(); ++index) {
      woven.insert(woven.end(), {first[index], second[index]});
    }
    CHECK(worst_score(30, woven) < checks::score_limit);
  });
}

TEST_CASE("any standard engine serves as the source") {
  const auto score = [](auto engine) {
    std::vector<std::int32_t> counts(200'000);
    std::ranges::generate(counts, [&] { return draw(30.0F, engine); });
    return worst_score(30, counts);
  };
  CHECK(score(std::mt19937(1)) < checks::score_limit);
  CHECK(score(std::mt19937_64(1)) < checks::score_limit);
  CHECK(score(std::minstd_rand(1)) < checks::score_limit);
  CHECK(score(std::ranlux24(1)) < checks::score_limit);
}

TEST_CASE("bulk draws are the single ones, for any instruction set and threads") {
  for_every_method([]<class Real>(auto method, Real /*zero*/) {
    const std::vector<Real> rates = awkward_rates<Real>(method, 300'007);
    std::vector<std::int32_t> expected(rates.size());
    for (std::size_t index = 0; index < rates.size(); ++index) {
      expected[index] = sample_at<method()>(rates[index], {3, 4}, index);
    }
    for (const InstructionSet set : instruction_sets) {
      std::vector<std::int32_t> counts(rates.size());
      if (is_supported(set)) {
        sample(rates, {3, 4}, counts, method, {1 + static_cast<int>(set), set});
        CHECK((counts == expected));
      }
    }
    CHECK_THROWS_WITH(sample(rates, {}, std::span(expected).first(5)),
                      tests::mentions("for 5 counts"));
  });
}

}  // namespace twinbench::poisson
