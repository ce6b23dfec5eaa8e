#include "oracle.hpp"

#include <algorithm>
#include <cmath>

namespace twinbench::cubature::detail {
namespace {

/// A reference searches any box for peaks, with other points than the answer's and this many times
/// as many.
constexpr int scrutiny = 8;

class Oracle {
 public:
  Oracle(const sdk::Preparation& point, const Source& source)
      : point_(point),
        source_(source),
        box_(box_of(point)),
        function_(source.cpu(cpu_.instruction_set).vector) {}

  [[nodiscard]] std::span<double> add(const std::string& name) const {
    const auto members = static_cast<std::int64_t>(std::max<std::size_t>(source_.members, 1));
    const std::span<double> numbers =
        point_.add_oracle<double>(name, {members * source_.components, 2});
    for (std::size_t at = 0; at < numbers.size(); ++at) {
      numbers[at] = at % 2 == 0 ? 0 : HUGE_VAL;
    }
    return numbers;
  }

  void run_one() const {
    const auto [sampled, rule] = run_both(source_.integrand.get(), 1 << 26);
    if (sampled) {
      write(*sampled, 0, add("vegas"));
    }
    if (rule) {
      write(*rule, 0, add("adaptive"));
    }
  }

  /// Every member gets a far stricter run of the rule, and a few are sampled as well.
  void run_batch() const {
    constexpr std::size_t sampled_members = 4;
    constexpr double finest_rtol = 1e-13;
    Options options = stricter(Method::automatic, 16, 1 << 24);
    options.rtol = std::max(options.rtol, std::min(finest_rtol, point_.real("rtol") / 2));
    const auto solver =
        host_batch_solver({box_.dimensions(), source_.components, options}, function_, cpu_);
    const BatchResult& all = solver->solve(source_.integrands(), box_, stream());
    const std::span<double> adaptive = add("adaptive");
    for (std::size_t member = 0; member < source_.members; ++member) {
      if (all.status[member] == Status::converged) {
        write(all[member], member, adaptive);
      }
    }
    const std::span<double> vegas = add("vegas");
    const std::size_t count = std::min(sampled_members, source_.members);
    for (std::size_t turn = 0; turn < count; ++turn) {
      const std::size_t member = turn * (source_.members - 1) / std::max<std::size_t>(count - 1, 1);
      if (const auto sampled = run_both(source_.integrands()[member], 1 << 22).first) {
        write(*sampled, member, vegas);
      }
    }
  }

 private:
  /// A seed that no implementation gets.
  [[nodiscard]] RandomStream stream() const { return {point_.seed() ^ std::uint64_t{1} << 62}; }

  [[nodiscard]] Options stricter(Method method, double times, std::int64_t most_evaluations) const {
    const Options own = options_of(point_);
    return {method, own.rtol / times, own.atol / times,
            std::clamp<std::int64_t>(own.max_evaluations, 1 << 22, most_evaluations)};
  }

  /// The rule's estimate is no guarantee, so it is kept only if it converged to what sampling
  /// allows. A sampler's bound fails where the variance is infinite, as beside a singularity. So
  /// unless it has converged or the rule agrees, it can refute only an answer that is grossly
  /// wrong.
  [[nodiscard]] std::pair<std::optional<Result>, std::optional<Result>> run_both(
      const void* integrand, std::int64_t most_samples) const {
    const auto run = [&](Method method, std::int64_t most) {
      return cpu_solver(
                 {box_.dimensions(), source_.components, stricter(method, 4, most), scrutiny},
                 function_, cpu_)
          ->solve(integrand, box_, stream());
    };
    Result sampled = run(Method::vegas, most_samples);
    if (sampled.status == Status::non_finite || sampled.status == Status::only_zeros) {
      return {};
    }
    const Result rule = run(Method::adaptive, 4 * most_samples);
    bool agrees = rule.converged();
    for (std::size_t component = 0; component < rule.integral.size(); ++component) {
      agrees = agrees && std::isfinite(sampled.error[component]) &&
               std::abs(rule.integral[component] - sampled.integral[component]) <=
                   rule.error[component] + sampled.error[component];
    }
    constexpr double gross = 100;
    for (double& bound : sampled.error) {
      bound *= agrees || sampled.converged() ? 1 : gross;
    }
    return {sampled, agrees ? std::optional(rule) : std::nullopt};
  }

  static void write(const Result& result, std::size_t member, std::span<double> numbers) {
    const std::size_t components = result.integral.size();
    for (std::size_t component = 0; component < components; ++component) {
      numbers[2 * (member * components + component)] = result.integral[component];
      numbers[2 * (member * components + component) + 1] = result.error[component];
    }
  }

  const sdk::Preparation& point_;
  const Source& source_;
  Box box_;
  CpuOptions cpu_;
  BlockFunction function_;
};

/// Empty unless they are all known.
std::vector<double> exact_values(const sdk::Preparation& point, const Source& source,
                                 const decltype(ProblemDescription::exact)& exact) {
  if (point.has("exact")) {
    return {point.vector("exact").begin(), point.vector("exact").end()};
  }
  std::vector<double> known;
  bool is_whole = true;
  const Box box = box_of(point);
  const auto add = [&](const sdk::Arguments& member) {
    const std::vector<double> own = exact(member, box);
    if (!own.empty() && std::ssize(own) != source.components) {
      throw std::invalid_argument("the problem's `exact` must give a number for each component");
    }
    is_whole = is_whole && !own.empty();
    known.insert(known.end(), own.begin(), own.end());
  };
  if (exact) {
    each_member(point, source.members, add);
  }
  return is_whole ? known : std::vector<double>();
}

}  // namespace

void prepare_oracle(const sdk::Preparation& point, const Source& source,
                    const decltype(ProblemDescription::exact)& exact) {
  const auto members = static_cast<std::int64_t>(source.members);
  for (const char* name : {"integral", "error"}) {
    members > 0 ? point.add_output<double>(name, {members, source.components})
                : point.add_output<double>(name, {source.components});
  }
  point.add_output<std::int64_t>("evaluations", {std::max<std::int64_t>(members, 1)});
  if (members > 0) {
    point.add_output<std::int32_t>("outcome", {members});
  }
  // Speed is the time to the tolerance, whatever points it takes.
  point.set_work(std::max(static_cast<double>(members), 1.0), "integrals");
  if (!point.needs_oracle()) {
    return;
  }
  const Oracle oracle(point, source);
  if (const std::vector<double> known = exact_values(point, source, exact); !known.empty()) {
    const std::span<double> numbers = oracle.add("exact");
    for (std::size_t at = 0; at < known.size(); ++at) {
      numbers[2 * at] = known[at];
      numbers[2 * at + 1] = 0;
    }
  } else {
    members > 0 ? oracle.run_batch() : oracle.run_one();
  }
}

}  // namespace twinbench::cubature::detail
