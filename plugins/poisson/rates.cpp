#include "rates.hpp"

#include <twinbench/common/cpu.hpp>
#include <twinbench/common/math.hpp>
#include <twinbench/common/philox.hpp>
#include <twinbench/plugin_common/detail/defaults.hpp>
#include <twinbench/plugin_common/detail/last_file.hpp>
#include <twinbench/poisson/rate.hpp>
#include <twinbench/sdk/npy.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace twinbench::poisson_plugin {
namespace {

using poisson::Method;

struct RateFile {
  std::int64_t size = 0;
  double largest = 0;
  bool is_float = false;
};

template <class Real>
void require_rates(std::span<const Real> rates, double largest, const std::string& source) {
  const auto is_bad = [limit = static_cast<Real>(largest)](Real rate) {
    return !(rate >= 0) | !(rate <= limit);
  };
  if (std::ranges::count_if(rates, is_bad) > 0) {  // unlike a search, this is vectorised
    const auto bad = std::ranges::find_if(rates, is_bad);
    const char* cause = *bad < 0 ? "negative" : "too large";
    throw std::runtime_error(
        fmt::format("{}: the rate at index {} is {} ({}); rates are from 0 to 1e{:.0f}", source,
                    bad - rates.begin(), std::isfinite(*bad) ? cause : "not finite", *bad,
                    std::log10(largest)));
  }
}

RateFile inspect_file(const std::string& path) {
  try {
    const sdk::NpyArray array = sdk::read_npy(path);
    const std::vector<double> rates = array.as<double>();
    if (rates.empty()) {
      throw std::runtime_error(path + " holds no rates");
    }
    require_rates<double>(rates, poisson::max_rate, path);
    return {std::ssize(rates), std::ranges::max(rates), array.type == TWINBENCH_FLOAT32};
  } catch (const std::runtime_error& error) {
    throw sdk::InvalidParameter("rates", error.what());
  }
}

RateFile resolve_file(const sdk::Resolution& point) {
  for (const char* other : {"rate", "rate_max"}) {
    if (point.has(other)) {
      throw sdk::InvalidParameter(
          other, fmt::format("give either '{}' or a file of 'rates', not both", other));
    }
  }
  thread_local plugins::detail::LastFile<RateFile> last;
  const std::string path(point.text("rates"));
  const RateFile file = last.get(path, "", [&] { return inspect_file(path); });
  if (point.has("samples") && point.integer("samples") != file.size) {
    throw sdk::InvalidParameter(
        "samples", fmt::format("{} holds {} rates; leave 'samples' out", path, file.size));
  }
  point.set_default("samples", file.size);
  return file;
}

/// Returns the largest rate.
double resolve_range(const sdk::Resolution& point) {
  plugins::detail::Defaults defaults(point);
  defaults.set("rate", 10.0);
  defaults.set("samples", std::int64_t{1'000'000});
  const double rate = defaults.arguments().real("rate");
  if (!point.has("rate_max")) {
    return rate;
  }
  if (point.real("rate_max") < rate) {
    throw sdk::InvalidParameter("rate_max",
                                fmt::format("rate_max must be at least rate, which is {}", rate));
  }
  constexpr double least_positive = 1e-30;
  if (rate < least_positive && point.real("rate_max") > rate) {
    throw sdk::InvalidParameter("rate", "log-uniform rates need a 'rate' of at least 1e-30");
  }
  return point.real("rate_max");
}

}  // namespace

void resolve_rates(const sdk::Resolution& point) {
  const RateFile rates = point.has("rates")
                             ? resolve_file(point)
                             : RateFile{.largest = resolve_range(point), .is_float = true};
  const bool float_suffices = rates.largest <= poisson::largest_direct_rate<float>;
  point.set_default("precision", rates.is_float && float_suffices ? "float" : "double");

  const std::string_view method = point.text("method");
  if (method == "table" && has_rate_array(point)) {
    throw sdk::InvalidParameter(
        "method", "a table serves one rate; with a rate for each sample, use inversion");
  }
  if (method == "count" && rates.largest > poisson::largest_rate<double, Method::count>) {
    throw sdk::InvalidParameter(
        "method",
        fmt::format("the rate {} is too large to count to; the limit is 1e4", rates.largest));
  }
  const bool by_table = !has_rate_array(point) && (method == "auto" || method == "table");
  if (!by_table && !float_suffices && point.has("precision") &&
      point.text("precision") == "float") {
    throw sdk::InvalidParameter(
        "precision",
        fmt::format("the rate {} is too large for float, whose limit is 1e6; use double",
                    rates.largest));
  }
}

void admit_rates(const sdk::Admission& point) {
  with_precision(point, [&]<class Real>(Real /*zero*/) {
    const double largest = point.text("method") == "count"
                               ? poisson::largest_rate<Real, Method::count>
                               : poisson::largest_direct_rate<Real>;
    require_rates(point.input<Real>("rates"), largest, "rates");
  });
}

template <class Real>
std::span<const Real> add_rate_array(const sdk::Preparation& point) {
  const std::span<Real> rates = point.add_input<Real>("rates", {point.integer("samples")});
  if (!point.needs_input_values()) {
    return rates;
  }
  if (point.has("rates")) {
    const std::vector<Real> given = sdk::read_npy(std::string(point.text("rates"))).as<Real>();
    if (given.size() != rates.size()) {
      throw std::runtime_error("the file of rates has changed during the run");
    }
    std::ranges::copy(given, rates.begin());
    return rates;
  }
  // A limited set of rates lets the checks tabulate each one's law. No sampler gains from it.
  constexpr std::size_t distinct_rates = 1024;
  const double low = point.real("rate");
  const double high = point.real("rate_max");
  std::vector<Real> levels(distinct_rates, static_cast<Real>(low));
  for (std::size_t level = 1; level < distinct_rates && high > low; ++level) {
    const double share = static_cast<double>(level) / (distinct_rates - 1);
    levels[level] =
        static_cast<Real>(std::min(high, low * math::exp(share * math::log(high / low))));
  }
  const RandomStream choices{point.seed(), ~0U};  // implementations count their streams up from 0
  constexpr std::size_t grain = 65536;
  parallel_ranges(rates.size(), grain, 0, [&](std::size_t begin, std::size_t end) {
    PhiloxEngine words(choices, begin);
    for (std::size_t index = begin; index < end; ++index) {
      words = index % grain == 0 ? PhiloxEngine(choices, index) : words;
      rates[index] = levels[words() % distinct_rates];
    }
  });
  return rates;
}

template std::span<const float> add_rate_array(const sdk::Preparation&);
template std::span<const double> add_rate_array(const sdk::Preparation&);

}  // namespace twinbench::poisson_plugin
