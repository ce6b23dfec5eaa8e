#include "measure/guards/trials.hpp"

#include <twinbench/sdk/element_types.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <random>

namespace twinbench::harness {
namespace {

bool have_equal_bytes(const PackedArrays& left, const PackedArrays& right) {
  Pack left_pack(left.file.get());
  Pack right_pack(right.file.get());
  return std::ranges::equal(left_pack.map(left.layouts), right_pack.map(right.layouts),
                            [](const ArrayView& one, const ArrayView& other) {
                              return std::memcmp(one.data, other.data, one.layout.bytes()) == 0;
                            });
}

/// A common factor keeps order, signs, zeros and symmetry, and so most of what code relies on.
template <class Real>
bool scale(std::span<Real> values, std::uint64_t seed) {
  constexpr std::uint64_t factors = 1 << 20;
  const double factor = 0.75 + 0.125 * static_cast<double>(seed % factors) / factors;
  bool changed = false;
  for (Real& value : values) {
    changed = changed || std::isnormal(std::abs(+value));
    value = +value * static_cast<decltype(std::abs(+value))>(factor);
  }
  return changed;
}

/// Whole numbers may be indices, so the array keeps its values, and nearly keeps their order.
template <class Whole>
bool swap_neighbours(std::span<Whole> values, std::uint64_t seed) {
  for (std::size_t tried = 0; tried + 1 < values.size(); ++tried) {
    const std::size_t place = (seed + tried) % (values.size() - 1);
    if (values[place] != values[place + 1]) {
      std::swap(values[place], values[place + 1]);
      return true;
    }
  }
  return false;
}

/// Changes the arrays of reals, or else those of whole numbers. Returns whether any changed.
bool perturb(const std::vector<ArrayView>& arrays, bool reals, std::uint64_t seed) {
  bool changed = false;
  for (const ArrayView& array : arrays) {
    sdk::detail::visit_element_type(array.layout.type, [&]<class Element>(Element /*zero*/) {
      const std::span values(reinterpret_cast<Element*>(array.data),
                             array.layout.bytes() / sizeof(Element));
      if constexpr (!sdk::detail::is_whole<Element>) {
        changed = (reals && scale(values, seed)) || changed;
      } else {
        changed = (!reals && swap_neighbours(values, seed)) || changed;
      }
    });
  }
  return changed;
}

}  // namespace

std::uint64_t unseen_seed() {
  // Above the seeds that people type, and small enough for any generator, and for a float.
  constexpr std::uint64_t least = 1 << 16;
  constexpr std::uint64_t most = (1 << 24) - 1;
  std::random_device device;
  return std::uniform_int_distribution(least, most)(device);
}

Challenge prepare_challenge(const PreparedPoint& own) {
  Challenge challenge{unseen_seed()};
  PlannedPoint point = own.point();
  point.point.seed = challenge.seed;
  std::shared_ptr<PreparedPoint> other;
  try {
    other = std::make_shared<PreparedPoint>(own.bench(), std::move(point));
  } catch (const WorkerFailure& failure) {
    failure.rethrow_if_killed();
    return challenge;
  }
  if (other->prepared().inputs == own.prepared().inputs &&
      other->prepared().outputs == own.prepared().outputs) {
    challenge.judge = other;
    if (!have_equal_bytes(own.inputs(), other->inputs())) {
      challenge.inputs = {other, &other->inputs()};
    }
  }
  return challenge;
}

Challenge perturb_inputs(const PreparedPoint& own) {
  const auto changed = std::make_shared<PackedArrays>();
  Pack source(own.inputs().file.get());
  Pack target(changed->file.get());
  std::vector<ArrayView> copies;
  for (const ArrayView& input : source.map(own.inputs().layouts)) {
    copies.push_back(target.add(input.layout));
    std::memcpy(copies.back().data, input.data, input.layout.bytes());
    changed->layouts.push_back(copies.back().layout);
  }
  const std::uint64_t choice = unseen_seed();
  const bool differs = perturb(copies, true, choice) || perturb(copies, false, choice);
  return {own.point().point.seed, differs ? changed : nullptr};
}

std::string TrialResult::failures(std::size_t call, PreparedPoint& point) const {
  // The arrays came with the first call that gave them.
  const auto carrier = std::ranges::find_if(visit.snapshots, [&](const Snapshot& snapshot) {
    return snapshot.arrays && snapshot.key() == (*this)[call].key();
  });
  return point.verdict_on(carrier != visit.snapshots.end() ? *carrier : (*this)[call], outputs)
      .failures();
}

TrialResult run_trial(const PreparedPoint& own, const PlannedCase& planned, Trial trial,
                      const Challenge& challenge, double timeout) {
  VisitTask task = own.task_for(planned, VisitMode::trial);
  task.timeout = std::min(task.timeout, timeout);
  task.trial = std::move(trial);
  const std::uint64_t seed = challenge.judge ? challenge.seed : task.trial.calls.at(0).seed;
  TrialResult result;
  try {
    result.visit = own.visit(std::move(task), result.outputs, challenge.inputs.get());
  } catch (const WorkerFailure& failure) {
    failure.rethrow_if_killed();
    throw WorkerFailure(
        fmt::format("in calls with other seeds, such as {}: {}", seed, failure.what()));
  }
  if (result.visit.declined) {
    throw WorkerFailure("it declined a point that it had taken: " + *result.visit.declined);
  }
  return result;
}

}  // namespace twinbench::harness
