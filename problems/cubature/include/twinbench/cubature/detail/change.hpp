// Changes of variable, which bring an infinite range, a narrow peak or a singular end within reach
// of the methods. NVRTC compiles this file too, so it includes nothing and keeps to built-in types.
#pragma once

#ifdef __CUDACC__
#define TWINBENCH_CUBATURE_INLINE __host__ __device__ __forceinline__
#define TWINBENCH_CUBATURE_MATH(function) ::function
#else
#define TWINBENCH_CUBATURE_INLINE [[gnu::always_inline]] inline
#define TWINBENCH_CUBATURE_MATH(function) __builtin_##function
#endif

namespace twinbench::cubature::detail {

/// A coordinate after a change of variable, and the derivative of that change.
template <class Real>
struct Mapped {
  Real position;
  Real slope;
};

/// From a working coordinate u within (0, 1) to one axis of the integrand, by way of the odds
/// q = u / (1 - u).
///
/// Near a singular end, or in a heavy tail, the mass per unit of ln q falls as a small power of q.
/// A bent change has the odds u^m / (1 - u)^n, whose powers make that level in u. Deeper than the
/// integrand can be evaluated, the same power law is extrapolated.
struct Change {
  enum Form : unsigned char {
    interval,   ///< origin + scale q / (1 + q)
    half_line,  ///< origin + scale q, for a scale of either sign
    line,       ///< origin + scale (q - 1 / q) / 4
  };

  Form form;
  double origin;
  double scale;
  double end;       ///< an interval's upper one
  double skew = 1;  ///< a factor of the odds, which moves a rule's nodes off a bad point
  double powers[2] = {1, 1};
  double depths[2] = {};  ///< how far ln q goes toward each end

  [[nodiscard]] TWINBENCH_CUBATURE_INLINE bool is_bent() const { return powers[0] + powers[1] > 2; }
};

struct AtOdds {
  double position;
  double log_odds;  ///< of the position as it was rounded
  double slope;     ///< there, for each unit of those
};

TWINBENCH_CUBATURE_INLINE AtOdds at_log_odds(const Change& change, double log_odds) {
  const double odds = TWINBENCH_CUBATURE_MATH(exp)(log_odds);
  if (change.form == Change::line) {
    const double quarter = change.scale / 4;
    return {change.origin + quarter * (odds - 1 / odds), log_odds, quarter * (odds + 1 / odds)};
  }
  if (change.form == Change::half_line) {
    const double position = change.origin + change.scale * odds;
    const double distance = position - change.origin;
    return {position, TWINBENCH_CUBATURE_MATH(log)(distance / change.scale),
            distance < 0 ? -distance : distance};
  }
  const double position = log_odds < 0 ? change.origin + change.scale * (odds / (1 + odds))
                                       : change.end - change.scale / (1 + odds);
  const double below = position - change.origin;
  const double above = change.end - position;
  return {position, TWINBENCH_CUBATURE_MATH(log)(below / above), below * (above / change.scale)};
}

inline constexpr double least_gap = 0x1p-53;  // between a working coordinate and an infinite end

TWINBENCH_CUBATURE_INLINE Mapped<double> bend(const Change& change, double u) {
  const double below = u < least_gap ? least_gap : u;
  const double above = 1 - u < least_gap ? least_gap : 1 - u;
  const double log_odds = change.powers[0] * TWINBENCH_CUBATURE_MATH(log)(below) -
                          change.powers[1] * TWINBENCH_CUBATURE_MATH(log)(above / change.skew);
  double reached = log_odds < -change.depths[0] ? -change.depths[0] : log_odds;
  reached = reached > change.depths[1] ? change.depths[1] : reached;
  const AtOdds at = at_log_odds(change, reached);
  const double fall =
      (log_odds - at.log_odds) / (log_odds < 0 ? change.powers[0] : -change.powers[1]);
  return {at.position, at.slope * TWINBENCH_CUBATURE_MATH(exp)(fall) *
                           (change.powers[0] / below + change.powers[1] / above)};
}

/// `Real` is a double, or a vector of them.
template <class Real>
TWINBENCH_CUBATURE_INLINE Mapped<Real> unfold(const Change& change, Real u) {
  if (change.is_bent()) {
    if constexpr (sizeof(Real) == sizeof(double)) {
      return bend(change, u);
    } else {
      Real positions{};
      Real slopes{};
      for (unsigned lane = 0; lane < sizeof(Real) / sizeof(double); ++lane) {
        const Mapped<double> one = bend(change, u[lane]);
        positions[lane] = one.position;
        slopes[lane] = one.slope;
      }
      return {positions, slopes};
    }
  }
  const Real least = Real{} + least_gap;
  const Real above = 1 - u < least ? least : 1 - u;
  const double size = change.skew * (change.scale < 0 ? -change.scale : change.scale);
  if (change.form == Change::line) {
    const Real below = change.skew * (u < least ? least : u);
    const Real stretch = 0.5 / (below * above);
    return {change.origin + 0.5 * change.scale * ((below - above) * (below + above) * stretch),
            size * ((below * below + above * above) * stretch * stretch)};
  }
  const Real below = change.skew * u;
  const Real stretch = 1 / (change.form == Change::interval ? below + above : above);
  return {change.origin + change.scale * (below * stretch), size * (stretch * stretch)};
}

}  // namespace twinbench::cubature::detail
