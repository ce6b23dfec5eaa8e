#include "analysis/sweeps.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

namespace twinbench::harness {
namespace {

std::optional<double> as_number(const Value& value) {
  std::optional<double> number;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    number = static_cast<double>(*whole);
  } else if (const auto* real = std::get_if<double>(&value)) {
    number = *real;
  } else if (const auto* all = std::get_if<std::vector<double>>(&value); all && all->size() == 1) {
    number = all->front();  // a vector that is one number throughout
  }
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string key_without(Values values, const std::string& axis) {
  values.erase(axis);
  return format_values(values);
}

Values given_parameters(const PooledPoint& point) {
  return named_in(*point.example, point.example->parameters);
}

std::string resolved_key(const Stop& stop, const std::string& axis) {
  return key_without(stop.point->example->parameters, axis);
}

/// Joins stops whose other parameters agree as resolved, or as given: the first misses a default
/// that follows the axis, and the second a given value that is the default at only some stops.
std::vector<std::vector<Stop>> join_stops(const std::vector<Stop>& stops, const std::string& axis) {
  boost::disjoint_sets_with_storage<> curves(stops.size());
  std::map<std::string, std::size_t> resolved;
  std::map<std::string, std::size_t> given;
  for (std::size_t index = 0; index < stops.size(); ++index) {
    const Stop& stop = stops[index];
    curves.union_set(index, resolved.emplace(resolved_key(stop, axis), index).first->second);
    const std::string key = key_without(given_parameters(*stop.point), axis);
    curves.union_set(index, given.emplace(key, index).first->second);
  }
  std::map<std::size_t, std::vector<Stop>> joined;
  for (std::size_t index = 0; index < stops.size(); ++index) {
    joined[curves.find_set(index)].push_back(stops[index]);
  }
  std::vector<std::vector<Stop>> groups;
  for (auto& [root, group] : joined) {
    std::ranges::stable_sort(group, {}, &Stop::value);
    // Two stops at one value show that two curves were joined.
    const bool tangled = std::ranges::adjacent_find(group, {}, &Stop::value) != group.end();
    std::map<std::string, std::vector<Stop>> parts;
    for (const Stop& stop : group) {
      parts[tangled ? resolved_key(stop, axis) : ""].push_back(stop);
    }
    for (auto& [key, part] : parts) {
      groups.push_back(std::move(part));
    }
  }
  return groups;
}

void add_sweeps(const std::vector<const PooledPoint*>& family, std::vector<Sweep>& sweeps) {
  std::set<std::string> axes;
  for (const PooledPoint* point : family) {
    for (const auto& [name, value] : given_parameters(*point)) {
      axes.insert(name);
    }
  }
  for (const std::string& axis : axes) {
    std::vector<Stop> stops;
    for (const PooledPoint* point : family) {
      const auto found = point->example->parameters.find(axis);
      if (found != point->example->parameters.end() && as_number(found->second)) {
        stops.push_back({*as_number(found->second), point});
      }
    }
    for (std::vector<Stop>& group : join_stops(stops, axis)) {
      Values fixed;
      for (const Stop& stop : group) {
        fixed.merge(given_parameters(*stop.point));
      }
      fixed.erase(axis);
      if (group.size() > 1) {
        sweeps.push_back({axis, std::move(fixed), std::move(group)});
      }
    }
  }
}

}  // namespace

std::vector<Sweep> find_sweeps(std::span<const PooledPoint> points) {
  std::map<std::string, std::vector<const PooledPoint*>> families;
  for (const PooledPoint& point : points) {
    families[point.family].push_back(&point);
  }
  std::vector<Sweep> sweeps;
  for (const auto& [name, family] : families) {
    add_sweeps(family, sweeps);
  }
  std::set<const PooledPoint*> swept;
  for (const Sweep& sweep : sweeps) {
    for (const Stop& stop : sweep.stops) {
      swept.insert(stop.point);
    }
  }
  for (const PooledPoint& point : points) {
    if (!swept.contains(&point)) {
      sweeps.push_back({"", given_parameters(point), {{0, &point}}});
    }
  }
  std::ranges::stable_sort(sweeps, {}, [](const Sweep& sweep) { return sweep.stops[0].point; });
  return sweeps;
}

}  // namespace twinbench::harness
