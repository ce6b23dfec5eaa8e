#include "study/shards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <tuple>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

/// 0 unless it is a whole number from 1 to `most`.
std::int64_t number_up_to(std::string_view text, std::int64_t most) {
  std::int64_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return stop == text.data() + text.size() && number >= 1 && number <= most ? number : 0;
}

/// The product of its sizes.
double weight_of(const PlannedPoint& point) {
  double weight = 1;
  for (const auto& [name, value] : point.parameters) {
    const auto* whole = std::get_if<std::int64_t>(&value);
    if (whole != nullptr && find_by_name(point.problem->parameters, name)->is_size) {
      weight *= static_cast<double>(*whole);
    }
  }
  return weight;
}

}  // namespace

Shard parse_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  const std::int64_t count =
      slash == std::string::npos ? 0 : number_up_to(text.substr(slash + 1), most_shards);
  const std::int64_t index = number_up_to(text.substr(0, slash), count);
  if (index == 0) {
    throw InputError(fmt::format("--shard takes I/N, with I from 1 to N and N at most {}, not {}",
                                 most_shards, quote(text)));
  }
  return {index, count};
}

std::int64_t parse_shard_count(const std::string& text) {
  const std::int64_t count = number_up_to(text, most_shards);
  if (count == 0) {
    throw InputError(
        fmt::format("--shards takes a number from 1 to {}, not {}", most_shards, quote(text)));
  }
  return count;
}

std::vector<std::vector<std::size_t>> divide_points(const Plan& plan, std::int64_t count) {
  // They are dealt out by size, so that each shard gets its share of the large ones. Points that
  // differ only in their `measure` stay together, since their cases may be compared.
  std::map<std::tuple<std::string, double, std::string, std::uint64_t>, std::vector<std::size_t>>
      deck;
  for (std::size_t place = 0; place < plan.points.size(); ++place) {
    const PlannedPoint& point = plan.points[place];
    deck[{point.problem->name, weight_of(point), format_values(point.parameters), point.point.seed}]
        .push_back(place);
  }
  std::vector<std::vector<std::size_t>> shares(count);
  std::size_t dealt = 0;
  for (const auto& [key, places] : deck) {
    std::ranges::copy(places, std::back_inserter(shares[dealt++ % shares.size()]));
  }
  std::ranges::for_each(shares, std::ranges::sort);
  return shares;
}

std::vector<std::size_t> points_of(const Plan& plan, const std::optional<Shard>& shard) {
  if (shard) {
    return divide_points(plan, shard->count).at(shard->index - 1);
  }
  std::vector<std::size_t> all(plan.points.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace twinbench::harness
