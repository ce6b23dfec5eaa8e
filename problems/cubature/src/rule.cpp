// The fully symmetric rule of degree 9 is from Genz and Malik, "An imbedded family of fully
// symmetric numerical integration rules" (1983), with the generators of Berntsen, Espelid and Genz,
// "An adaptive algorithm for the approximate calculation of multiple integrals" (1991). The weights
// and null rules are solved for here.
#include "rule.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <numeric>

namespace twinbench::cubature::detail {
namespace {

using Wide = long double;
using Row = std::array<Wide, max_orbits>;

/// Close enough to a face to leave little unseen, yet not on a jump that lies along it.
constexpr double probe_node = 1 - 0x1p-20;
constexpr int most_dimensions_with_listed_corners = 12;

/// The positive nodes of the 15-point Kronrod extension of the 7-point Gauss rule.
constexpr std::array<Wide, max_generators> kronrod_nodes{
    0.991455371120812639206854697526329L, 0.949107912342758524526189684047851L,
    0.864864423359769072789712788640926L, 0.741531185599394439863864773280788L,
    0.586087235467691130294144838258730L, 0.405845151377397166906606412076961L,
    0.207784955007898467600689403773245L};

/// The squares of the four generators on the axes, and then of the corners'. The last two are free;
/// the others follow from the equations for degree 9.
std::array<Wide, 5> squared_generators() {
  constexpr Wide corner = 0.4707L;
  constexpr Wide first = 4 / (15 - 5 / corner);
  constexpr Wide share = (1 - first / corner) / 27;
  constexpr Wide second = (5 - 7 * first - 35 * share) / (7 - 35 * first / 3 - 35 * share / corner);
  constexpr Wide rest = share * (1 - second / corner) / 3;
  constexpr Wide third = (7 - 9 * (first + second) + 63 * first * second / 5 - 63 * rest) /
                         (9 - 63 * (first + second) / 5 + 21 * first * second - 63 * rest / corner);
  return {first, second, third, 0.0625L, corner};
}

/// An orbit is all the points whose coordinates have these squares, in any order, and otherwise 0.
using Orbit = std::vector<Wide>;

/// The mean over an orbit of the product of x[k]^(2 * powers[k]).
// NOLINTNEXTLINE(misc-no-recursion): once for each of at most four powers
Wide moment(const Orbit& orbit, int dimensions, std::vector<int> powers) {
  if (powers.empty()) {
    return 1;
  }
  const int power = powers.back();
  powers.pop_back();
  Wide sum = 0;
  for (auto square = orbit.begin(); square != orbit.end();) {
    const auto alike = std::count(square, orbit.end(), *square);
    Orbit others = orbit;
    others.erase(others.begin() + (square - orbit.begin()));
    sum += static_cast<Wide>(alike) * std::pow(*square, power) *
           moment(others, dimensions - 1, powers);
    square += alike;
  }
  return sum / dimensions;
}

Wide dot(const Row& left, const Row& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), Wide{0});
}

/// A monomial's means over the orbits, made orthogonal to those of the monomials before it.
struct Direction {
  Row row;
  Wide exact;  ///< what the rule must give for it
  int degree;
};

/// Gram-Schmidt. Each direction gives 0 for the monomials of lower degree, so it is a null rule,
/// and their sum weighted by `exact` integrates them all.
std::vector<Direction> orthonormalise(const std::vector<Orbit>& orbits, int dimensions,
                                      const std::vector<std::vector<int>>& monomials) {
  std::vector<Direction> basis;
  for (const std::vector<int>& powers : monomials) {
    if (std::ssize(powers) > dimensions) {
      continue;
    }
    Direction next{{}, 1, 2 * std::accumulate(powers.begin(), powers.end(), 0)};
    for (std::size_t orbit = 0; orbit < orbits.size(); ++orbit) {
      next.row[orbit] = moment(orbits[orbit], dimensions, powers);
    }
    for (const int power : powers) {
      next.exact /= 2 * power + 1;
    }
    const auto subtract = [&next](const Direction& other, Wide share) {
      for (int orbit = 0; orbit < max_orbits; ++orbit) {
        next.row[orbit] -= share * other.row[orbit];
      }
      next.exact -= share * other.exact;
    };
    const Wide before = std::sqrt(dot(next.row, next.row));
    for (int sweep = 0; sweep < 2; ++sweep) {
      for (const Direction& earlier : basis) {
        subtract(earlier, dot(next.row, earlier.row));
      }
    }
    if (const Wide length = std::sqrt(dot(next.row, next.row)); length > 1e-10L * before) {
      std::ranges::for_each(next.row, [length](Wide& entry) { entry /= length; });
      next.exact /= length;
      basis.push_back(next);
    }
  }
  return basis;
}

/// The directions of 1, x^2, x^4, ... on one axis.
std::vector<Direction> axis_basis(const std::vector<Wide>& squares) {
  std::vector<Orbit> orbits{{}};
  std::vector<std::vector<int>> monomials{{}};
  for (const Wide square : squares) {
    monomials.push_back({static_cast<int>(orbits.size())});
    orbits.push_back({square});
  }
  return orthonormalise(orbits, 1, monomials);
}

std::vector<Direction> box_basis(const std::vector<Wide>& squares, int dimensions) {
  const Wide first = squares[0];
  std::vector<Orbit> orbits{{}};
  for (const Wide square : squares) {
    orbits.push_back({square});
  }
  orbits.insert(orbits.end(), {{first, first}, {first, squares[1]}, {first, first, first}});
  orbits.emplace_back(dimensions, squared_generators().back());
  if (dimensions == 2) {
    orbits.erase(orbits.end() - 2);
  }
  std::vector<Direction> basis = orthonormalise(
      orbits, dimensions,
      {{}, {1}, {2}, {1, 1}, {3}, {2, 1}, {1, 1, 1}, {4}, {3, 1}, {2, 2}, {2, 1, 1}, {1, 1, 1, 1}});
  if (dimensions == 2) {
    for (Direction& direction : basis) {
      std::swap(direction.row[max_orbits - 2], direction.row[max_orbits - 1]);
    }
  }
  return basis;
}

/// The Lagrange polynomial in x^2 of `squares[own]`, at the probe.
Wide lagrange_at_probe(const std::vector<Wide>& squares, std::size_t own) {
  Wide product = 1;
  for (std::size_t other = 0; other < squares.size(); ++other) {
    if (other != own) {
      product *= (Wide{probe_node} * probe_node - squares[other]) / (squares[own] - squares[other]);
    }
  }
  return product;
}

void weigh_axes(const std::vector<Wide>& squares, RuleWeights& weights) {
  std::vector<Wide> with_centre = squares;
  with_centre.insert(with_centre.begin(), 0);
  const std::vector<Direction> basis = axis_basis(squares);
  for (std::size_t at = 0; at < with_centre.size(); ++at) {
    const int nodes = at == 0 ? 1 : 2;
    for (int degree = 0; degree < axis_degrees; ++degree) {
      weights.even_parts[degree][at] = static_cast<double>(basis[degree + 2].row[at] / nodes);
    }
    weights.even_at_probe[at] = static_cast<double>(lagrange_at_probe(with_centre, at) / nodes);
    if (at > 0) {
      weights.odd_at_probe[at] = static_cast<double>(
          lagrange_at_probe(squares, at - 1) * probe_node / std::sqrt(with_centre[at]) / nodes);
    }
  }
  weights.blind_share = static_cast<double>(1 - std::sqrt(squares[0])) / 2;
}

void weigh_orbits(const std::vector<Direction>& basis, const RuleLayout& layout, int dimensions,
                  RuleWeights& weights) {
  const int generators = weights.generators;
  for (int orbit = 0; orbit <= generators + (dimensions > 1 ? summed_orbits : 0); ++orbit) {
    int size = orbit == 0 ? 1 : 2 * dimensions;
    if (const int summed = orbit - generators - 1; summed >= 0) {
      const int end = summed + 1 < summed_orbits ? layout.starts[summed + 1] : layout.points;
      size = std::max(end - layout.starts[summed], 1);
    }
    Wide mean = 0;
    for (std::size_t index = 0; index < basis.size(); ++index) {
      const Direction& direction = basis[index];
      mean += direction.exact * direction.row[orbit];
      if (index > 0) {
        weights.nulls[index - 1][orbit] = static_cast<double>(direction.row[orbit] / size);
        // One null rule may vanish by chance, so in one dimension they go in pairs.
        weights.group_of_null[index - 1] =
            (basis.back().degree - direction.degree) / (dimensions > 1 ? 2 : 4);
      }
    }
    weights.mean[orbit] = static_cast<double>(mean / size);
  }
}

/// Generator g has the nodes 2g + 1, below the centre, and 2g + 2.
struct Offset {
  int axis;
  int generator;
};

void add_every_sign(std::initializer_list<Offset> offsets, std::vector<NodeCode>& codes) {
  for (unsigned signs = 0; signs < 1U << offsets.size(); ++signs) {
    NodeCode code{};
    unsigned rest = signs;
    for (const auto [axis, generator] : offsets) {
      (axis < 16 ? code.low : code.high) |= Word{2 * generator + 1 + rest % 2} << 4 * (axis % 16);
      rest /= 2;
    }
    codes.push_back(code);
  }
}

void list_points(int dimensions, RuleLayout& layout, std::vector<NodeCode>& codes) {
  codes.push_back({});
  for (int axis = 0; axis < dimensions; ++axis) {
    for (int generator = 0; generator < layout.line / 2; ++generator) {
      add_every_sign({{axis, generator}}, codes);
    }
  }
  const auto start_orbit = [&](int orbit, const auto& add_pair) {
    layout.starts[orbit] = static_cast<int>(codes.size());
    for (int first = 0; first < dimensions; ++first) {
      for (int second = first + 1; second < dimensions; ++second) {
        add_pair(first, second);
      }
    }
  };
  start_orbit(0, [&](int first, int second) { add_every_sign({{first, 0}, {second, 0}}, codes); });
  start_orbit(1, [&](int first, int second) {
    add_every_sign({{first, 0}, {second, 1}}, codes);
    add_every_sign({{first, 1}, {second, 0}}, codes);
  });
  start_orbit(2, [&](int first, int second) {
    for (int third = second + 1; third < dimensions; ++third) {
      add_every_sign({{first, 0}, {second, 0}, {third, 0}}, codes);
    }
  });
  layout.starts[3] = static_cast<int>(codes.size());
  const int corners = dimensions > 1 ? 1 << dimensions : 0;
  layout.points = layout.starts[3] + corners;
  if (dimensions <= most_dimensions_with_listed_corners) {
    for (int signs = 0; signs < corners; ++signs) {
      codes.push_back(corner_code(signs));
    }
  }
  layout.listed = static_cast<int>(codes.size());
}

}  // namespace

Rule::Rule(int dimensions) {
  std::vector<Wide> squares;
  if (dimensions == 1) {
    for (const Wide kronrod : kronrod_nodes) {
      squares.push_back(kronrod * kronrod);
    }
  } else {
    const std::array all = squared_generators();
    squares.assign(all.begin(), all.end() - 1);
    layout.nodes[lower_corner_node + 1] = static_cast<double>(std::sqrt(all.back()));
    layout.nodes[lower_corner_node] = -layout.nodes[lower_corner_node + 1];
  }
  weights.generators = static_cast<int>(squares.size());
  layout.line = 2 * weights.generators + 2;
  layout.node_mask = dimensions == 1 ? 31 : 15;
  for (std::size_t generator = 0; generator <= squares.size(); ++generator) {
    const double distance = generator < squares.size()
                                ? static_cast<double>(std::sqrt(squares[generator]))
                                : probe_node;
    layout.nodes[2 * generator + 1] = -distance;
    layout.nodes[2 * generator + 2] = distance;
  }
  list_points(dimensions, layout, codes);
  weigh_axes(squares, weights);
  weigh_orbits(dimensions == 1 ? axis_basis(squares) : box_basis(squares, dimensions), layout,
               dimensions, weights);
  // Both were fitted to random draws from Genz's families. The terms that mix five axes, which the
  // rule misses, grow in number with the dimensions, and one bisection changes ever fewer of them.
  weights.mixing = dimensions < 5 ? 0 : std::pow(dimensions, 4) / 300;
  weights.parent_share = std::max(1.0, dimensions / 8.0);
}

}  // namespace twinbench::cubature::detail
