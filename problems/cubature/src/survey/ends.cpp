#include "ends.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

namespace twinbench::cubature::detail {
namespace {

/// The mass per unit of ln q falls at the rate 1 toward a regular end, and at 1 + a where the
/// integrand goes as the distance to the power a. Bisection copes with rates above this.
constexpr double gentle_rate = 0.9;
constexpr double rung_step = 2.5;  // in ln q

struct End {
  int axis;
  int side;

  [[nodiscard]] double sign() const { return side == 0 ? -1 : 1; }
};

/// The bound that a change goes toward.
double limit_of(const Change& change, int side) {
  if (change.form == Change::line) {
    return side == 0 ? -HUGE_VAL : HUGE_VAL;
  }
  if (side == 0) {
    return change.origin;
  }
  return change.form == Change::interval ? change.end : std::copysign(HUGE_VAL, change.scale);
}

/// Short of where a position would round to the end, or a product over the axes could overflow.
double deepest(const Change& change, int side, int dimensions) {
  const double end = limit_of(change, side);
  const double in_range = std::min(140.0, 420.0 / dimensions);
  return end != 0 && is_finite(end)
             ? std::min(in_range, std::log(std::abs(change.scale / end) * 0x1p50))
             : in_range;
}

/// The points of one line toward an end, and what each component's mass does along it.
class Ladder {
 public:
  struct Rung {
    double depth;
    double mass;   ///< per unit of depth
    double noise;  ///< the share of that which the integrand's own rounding may explain
  };

  /// The other coordinates are near the middle, at no special place.
  Ladder(std::span<const Change> changes, End end, int line, std::span<const double> depths) {
    std::array<double, max_dimensions> point{};
    for (std::size_t axis = 0; axis < changes.size() && changes.size() > 1; ++axis) {
      const double turn =
          std::numbers::phi * static_cast<double>(axis + 1 + std::size_t{max_dimensions} * line);
      point[axis] = at_log_odds(changes[axis], 0.5 * (turn - std::floor(turn)) - 0.25).position;
    }
    const Change& change = changes[end.axis];
    const double limit = limit_of(change, end.side);
    const double size = is_finite(limit) ? std::max(std::abs(limit), std::abs(change.scale)) : 0;
    for (const double depth : depths) {
      const AtOdds at = at_log_odds(change, end.sign() * depth);
      point[end.axis] = at.position;
      points.insert(points.end(), point.begin(), point.begin() + std::ssize(changes));
      rungs_.push_back({end.sign() * at.log_odds, at.slope, 0x1p-49 * size / at.slope});
    }
  }

  /// `values` are this ladder's, by point and component.
  [[nodiscard]] std::vector<Rung> rungs(const double* values, int component, int components) const {
    std::vector<Rung> own = rungs_;
    for (std::size_t rung = 0; rung < own.size(); ++rung) {
      own[rung].mass *= std::abs(values[rung * components + component]);
    }
    return own;
  }

  Points points;

 private:
  std::vector<Rung> rungs_;
};

using Rungs = std::vector<Ladder::Rung>;

double rate_at(const Rungs& rungs, std::size_t rung) {
  return std::log(rungs[rung - 1].mass / rungs[rung].mass) /
         (rungs[rung].depth - rungs[rung - 1].depth);
}

/// What extrapolating from one rung would mean.
struct Law {
  double rate;
  double doubt;
};

double mass_up_to(const Rungs& rungs, std::size_t last) {
  double mass = 0;
  for (std::size_t rung = 0; rung <= last; ++rung) {
    mass += is_finite(rungs[rung].mass) ? rungs[rung].mass * rung_step : 0;
  }
  return mass;
}

/// The error, as a share of the mass, if it is taken to fall at `rate` beyond the rung. It allows
/// for the drift of the rate, and for what deeper rungs say against it.
double doubt_of(const Rungs& rungs, std::size_t rung, double rate) {
  constexpr double safety = 4;
  const Ladder::Rung& last = rungs[rung];
  const double own = rate_at(rungs, rung);
  const double drift = std::max(std::abs(own - rate_at(rungs, rung - 1)),
                                std::abs(rate_at(rungs, rung - 1) - rate_at(rungs, rung - 2))) /
                       rung_step;
  double error = last.mass / rate;
  if (last.mass > 0 && own > 0) {
    error = safety * last.mass * (drift / (own * own * own) + std::abs(1 / rate - 1 / own));
    error = drift < 0.1 * own || own > gentle_rate ? error : HUGE_VAL;
  } else if (last.mass != 0) {
    return HUGE_VAL;
  }
  for (std::size_t deeper = rung + 1; deeper < rungs.size(); ++deeper) {
    const double expected = last.mass * std::exp(-rate * (rungs[deeper].depth - last.depth));
    const double miss = std::abs(rungs[deeper].mass - expected) - rungs[deeper].noise * expected;
    error += miss > 0 && is_finite(miss) ? miss * rung_step : 0;
  }
  return error == 0 ? 0 : error / (mass_up_to(rungs, rung) + last.mass / rate);
}

/// The slowest rate among the lines and components, and the worst doubt of using it for all.
Law law_at(const std::vector<Rungs>& all, std::size_t rung) {
  Law law{1, 0};
  for (const Rungs& rungs : all) {
    law.rate = std::fmin(law.rate, rate_at(rungs, rung));
  }
  constexpr double least_rate = 1e-4;
  for (const Rungs& rungs : all) {
    const double doubt = law.rate > least_rate ? doubt_of(rungs, rung, law.rate) : HUGE_VAL;
    law.doubt = std::max(law.doubt, std::isnan(doubt) ? HUGE_VAL : doubt);
  }
  return law;
}

/// Where no law holds, the last rung's share of the mass stands for a hundred more.
double doubt_without_law(const std::vector<Rungs>& all) {
  double worst = 0;
  for (const Rungs& rungs : all) {
    const auto last = std::find_if(rungs.rbegin(), rungs.rend(),
                                   [](const auto& rung) { return is_finite(rung.mass); });
    if (last != rungs.rend() && last->mass > 0) {
      worst = std::max(worst, 100 * last->mass * rung_step / mass_up_to(rungs, rungs.size() - 1));
    }
  }
  return worst;
}

double bend_end(Probe& probe, std::span<Change> changes, End end) {
  Change& change = changes[end.axis];
  std::vector<double> depths{0};
  while (depths.back() + rung_step < deepest(change, end.side, probe.dimensions())) {
    depths.push_back(depths.back() + rung_step);
  }
  std::vector<Rungs> all;
  for (int line = 0; line < std::min(probe.dimensions(), 2); ++line) {
    const Ladder ladder(changes, end, line, depths);
    const double* values = probe.values(ladder.points).data();
    for (int component = 0; component < probe.components(); ++component) {
      all.push_back(ladder.rungs(values, component, probe.components()));
    }
  }
  Law best{1, doubt_without_law(all)};
  std::size_t chosen = 0;
  // Where what is out of reach is negligible, a law still saves bisections.
  best.doubt = std::max(best.doubt, rounding_share);
  for (std::size_t rung = 3; rung < depths.size(); ++rung) {
    if (const Law law = law_at(all, rung); law.doubt <= best.doubt) {
      best = law;
      chosen = rung;
    }
  }
  if (best.rate < gentle_rate) {
    change.powers[end.side] = 1 / best.rate;
    change.depths[end.side] = depths[chosen];
  }
  return best.doubt;
}

}  // namespace

double bend_ends(Probe& probe, const Box& box, std::span<Change> changes) {
  // Two points show whether an end needs the whole ladder.
  constexpr double shallow = 10;
  constexpr double deep = 25;
  std::vector<std::pair<End, Ladder>> ends;
  Points points;
  for (int axis = 0; axis < box.dimensions(); ++axis) {
    for (const int side : {0, 1}) {
      const double depth = changes[axis].depths[side] =
          deepest(changes[axis], side, box.dimensions());
      const double limit = limit_of(changes[axis], side);
      if ((limit == box.lower[axis] || limit == box.upper[axis]) && depth > shallow + rung_step) {
        const End end{axis, side};
        ends.emplace_back(end, Ladder(changes, end, 0, std::array{shallow, std::min(deep, depth)}));
        points.insert(points.end(), ends.back().second.points.begin(),
                      ends.back().second.points.end());
      }
    }
  }
  const double* values = probe.values(points).data();
  std::vector<End> suspects;
  for (const auto& [end, ladder] : ends) {
    for (int component = 0; component < probe.components(); ++component) {
      const Rungs rungs = ladder.rungs(values, component, probe.components());
      if (is_finite(rungs[0].mass) && rungs[1].mass != 0 && !(rate_at(rungs, 1) >= gentle_rate)) {
        suspects.push_back(end);
        break;
      }
    }
    values += 2L * probe.components();
  }
  double doubt = 0;
  for (const End end : suspects) {
    doubt += bend_end(probe, changes, end);
  }
  return doubt;
}

}  // namespace twinbench::cubature::detail
