#include <algorithm>

#include "evaluator.hpp"

namespace twinbench::cubature::detail {
namespace {

auto rule_locator(const RuleJob& job, Count member) {
  const Interval* box = job.intervals + Count{job.members[member]} * job.task->domain.dimensions;
  return [box, rule = job.rule](Count point, int axis) {
    const double node = rule->node(static_cast<int>(point), axis);
    return Mapped<double>{box[axis].centre + box[axis].radius * node, 1};
  };
}

auto lattice_locator(const LatticeJob& job, int item) {
  const LatticePass& pass = *job.pass;
  const int dimensions = job.task->domain.dimensions;
  const AxisMap* maps = job.maps + Count{pass.region(item)} * dimensions;
  std::array<Word, max_dimensions> origins{};
  for (int axis = 0; axis < dimensions; ++axis) {
    origins[axis] = pass.origin(item, axis);
  }
  return [&pass, maps, origins](Count point, int axis) {
    const Word uniform = origins[axis] + static_cast<Word>(point) * pass.step(axis);
    return map_at(maps[axis], pass.training ? uniform : tent(uniform));
  };
}

}  // namespace

PlainEvaluator::PlainEvaluator(const Plan& plan, BlockFunction function)
    : components_(plan.components),
      function_(function),
      points_(std::size_t{plain_block} * plan.dimensions),
      values_(std::size_t{plain_block} * plan.components) {}

/// Calls `use(point, component, value)` for the points from `first` up to `end`, which are at
/// `locate(point, axis)`. The values include the slopes of the changes of variable.
template <class Locate, class Use>
void PlainEvaluator::visit(const Task& task, Count first, Count end, const Locate& locate,
                           const Use& use) {
  const Domain& domain = task.domain;
  for (; first < end; first += plain_block) {
    const int count = static_cast<int>(std::min<Count>(plain_block, end - first));
    const int padded = round_up(count, block_multiple);
    std::array<double, plain_block> weights{};
    for (int at = 0; at < padded; ++at) {
      weights[at] = 1;
      for (int axis = 0; axis < domain.dimensions; ++axis) {
        const Mapped<double> working = locate(first + std::min(at, count - 1), axis);
        const Mapped<double> own = unfold(domain, axis, working.position);
        points_[axis * plain_block + at] = own.position;
        weights[at] *= working.slope * own.slope;
      }
    }
    function_(task.integrand, {points_.data(), values_.data(), plain_block, plain_block,
                               domain.dimensions, padded});
    for (int at = 0; at < count; ++at) {
      for (int component = 0; component < components_; ++component) {
        use(first + at, component, values_[component * plain_block + at] * weights[at]);
      }
    }
  }
}

void PlainEvaluator::apply_rule(const RuleJob& job) {
  const RuleLayout& layout = job.rule->layout;
  for (Count member = 0; member < job.regions; ++member) {
    for (int slice = 0; slice < job.found.slices; ++slice) {
      std::fill_n(&job.found.sum(member, slice, 0, 0), components_ * summed_orbits, 0.0);
      const int first = slice * job.slice_length;
      visit(*job.task, first, std::min(first + job.slice_length, layout.points),
            rule_locator(job, member), [&](Count point, int component, double value) {
              int orbit = summed_orbits - 1;
              while (orbit >= 0 && point < layout.starts[orbit]) {
                --orbit;
              }
              if (orbit < 0) {
                job.found.line(member, component, static_cast<int>(point)) = value;
              } else {
                job.found.sum(member, slice, component, orbit) += value;
              }
            });
    }
  }
}

void PlainEvaluator::sample(const LatticeJob& job) {
  const LatticePass& pass = *job.pass;
  for (int item = 0; item < pass.items(); ++item) {
    LatticeSum* sums = job.sums + Count{item} * components_;
    std::fill_n(sums, components_, LatticeSum{});
    visit(*job.task, 0, pass.chunk_size(), lattice_locator(job, item),
          [&](Count point, int component, double value) {
            sums[component].value += value;
            sums[component].magnitude += std::abs(value);
            if (pass.training) {
              job.kept[pass.kept_at(item, component, components_) + point] = value;
            }
          });
  }
}

Count PlainEvaluator::find_fault(const RuleJob& job, Count member) {
  const RuleLayout& layout = job.rule->layout;
  Count fault = -1;
  for (Count first = 0; first < layout.points && fault < 0; first += plain_block) {
    visit(*job.task, first, std::min<Count>(first + plain_block, layout.points),
          rule_locator(job, member), [&](Count point, int /*component*/, double value) {
            if (fault < 0 && !is_finite(value) && !layout.is_probe(static_cast<int>(point))) {
              fault = point;
            }
          });
  }
  return fault;
}

Count PlainEvaluator::find_fault(const LatticeJob& job, int item) {
  Count fault = -1;
  visit(*job.task, 0, job.pass->chunk_size(), lattice_locator(job, item),
        [&](Count point, int /*component*/, double value) {
          fault = fault < 0 && !is_finite(value) ? point : fault;
        });
  return fault;
}

}  // namespace twinbench::cubature::detail
