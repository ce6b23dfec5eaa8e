// From weighed tiles to a step's summary. A warp sums each group, in the order of host_clouds.hpp.
#pragma once

#include <twinbench/common/detail/warp.cuh>
#include <twinbench/particle_filter/detail/launch.hpp>
#include <twinbench/particle_filter/detail/weights.hpp>

namespace twinbench::particle_filter::detail {

using namespace twinbench::detail::warps;

/// The largest exponent of a filter with several groups. It is kept as an integer with the same
/// order, so that an atomic can raise it, and is 0 between steps.
class TopExponent {
 public:
  template <class Real>
  __device__ explicit TopExponent(const Cloud<Real>& cloud)
      : key_(cloud.template at<Key>(cloud.layout.top_exponent)) {}

  __device__ void raise_to(double exponent) const {
    const auto bits = cast_bits<Key>(exponent);
    const Key key = exponent < 0 ? ~bits : bits | sign;
    // Most tiles have the same exponent, and atomics on one address would queue.
    if (*static_cast<volatile Key*>(key_) < key) {
      atomicMax(key_, key);
    }
  }

  [[nodiscard]] __device__ double get() const {
    return cast_bits<double>(*key_ >= sign ? *key_ ^ sign : ~*key_);
  }

  __device__ void clear() const { *key_ = 0; }

 private:
  using Key = unsigned long long;
  static constexpr Key sign = Key{1} << 63;
  Key* key_;
};

template <unsigned variables>
struct Sums {
  std::uint64_t total;
  double moments[variables + 1];
};

/// Puts a group's tiles on the scale of the heaviest tile, with starts that count from the group's.
/// For a filter with one group, it finds `top_exponent` itself.
template <unsigned variables, class Real>
__device__ __forceinline__ Sums<variables> total_group(const Cloud<Real>& cloud,
                                                       std::uint32_t group, Real& top_exponent) {
  constexpr unsigned longest_run = group_size / warp_size;
  const Layout& layout = cloud.layout;
  const std::uint32_t count = min(group_size, layout.tiles - group * group_size);
  const std::uint32_t run = divide_up(count, warp_size);
  const std::uint32_t first = group * group_size + lane() * run;
  const std::uint32_t own = min(run, count - min(count, lane() * run));

  // Every load is made before any is needed. Places beyond the run repeat a tile, to no effect.
  Real exponents[longest_run];
  std::uint32_t totals[longest_run];
  Real moments[variables + 1][longest_run];
  TWINBENCH_UNROLL
  for (unsigned index = 0; index < longest_run; ++index) {
    const std::uint32_t tile = min(first + index, layout.tiles - 1);
    exponents[index] = cloud.exponents()[tile];
    totals[index] = cloud.totals()[tile];
    TWINBENCH_UNROLL
    for (unsigned moment = 0; moment <= variables; ++moment) {
      moments[moment][index] = cloud.moments(moment)[tile];
    }
  }
  if (layout.groups == 1) {
    TWINBENCH_UNROLL
    for (const Real exponent : exponents) {
      top_exponent = ::fmax(top_exponent, exponent);
    }
    top_exponent = warp_maximum(top_exponent);
  }

  Sums<variables> sums{};
  TWINBENCH_UNROLL
  for (unsigned index = 0; index < longest_run && index < own; ++index) {
    const std::uint32_t shift = tile_shift(exponents[index], top_exponent);
    sums.total += tile_weight(layout, totals[index], shift);
    TWINBENCH_UNROLL
    for (unsigned moment = 0; moment <= variables; ++moment) {
      sums.moments[moment] += scaled_moment(moment == variables, moments[moment][index], shift);
    }
  }
  const std::uint64_t end = warp_running_sum(sums.total);
  std::uint64_t start = end - sums.total;
  std::uint32_t* shifts = cloud.shifts() + first;
  std::uint64_t* starts = cloud.starts() + first;
  TWINBENCH_UNROLL
  for (unsigned index = 0; index < longest_run && index < own; ++index) {
    const std::uint32_t shift = tile_shift(exponents[index], top_exponent);
    shifts[index] = shift;
    starts[index] = start;
    start += tile_weight(layout, totals[index], shift);
  }
  sums.total = from_last_lane(end);
  TWINBENCH_UNROLL
  for (double& moment : sums.moments) {
    moment = warp_sum(moment);
  }
  return sums;
}

/// Its observation is right only for a model that has just one.
template <class Real>
__device__ __forceinline__ Step<Real> step_of(const Launch<Real>& job, std::uint32_t filter,
                                              std::uint32_t time) {
  return {stream_of(job.stream, filter), job.earlier + time, job.series.observations[time]};
}

/// For one thread.
template <unsigned variables, class Real>
__device__ __forceinline__ void publish(const Launch<Real>& job, const Cloud<Real>& cloud,
                                        std::uint32_t filter, std::uint32_t time,
                                        const Sums<variables>& sums, Real top_exponent) {
  const Step<Real> step = step_of(job, filter, time);
  const double size = effective_size(job.layout, sums.total, sums.moments[variables]);
  const double log_scale = step.number == 0 ? 0 : next_log_scale(cloud.summary());
  const Summary summary = summarise(job.layout, step, log_scale, sums.total, top_exponent, size);
  cloud.summary() = summary;
  const std::size_t row = std::size_t{filter} * job.count + time;
  if (job.log_likelihood != nullptr && time + 1 == job.count) {
    job.log_likelihood[filter] = summary.log_likelihood;
  }
  if (job.running_log_likelihood != nullptr) {
    job.running_log_likelihood[row] = summary.log_likelihood;
  }
  if (job.effective_sizes != nullptr) {
    job.effective_sizes[row] = size;
  }
  if (job.means != nullptr) {
    TWINBENCH_UNROLL
    for (unsigned variable = 0; variable < variables; ++variable) {
      job.means[row * variables + variable] =
          filtered_mean(job.layout, sums.total, sums.moments[variable]);
    }
  }
}

/// The first pass over a group, which is the only one for a filter with one group.
template <unsigned variables, class Real>
__device__ __forceinline__ void sum_group(const Launch<Real>& job, const Cloud<Real>& cloud,
                                          std::uint32_t filter, std::uint32_t time,
                                          std::uint32_t group) {
  const bool alone = job.layout.groups == 1;
  Real top = alone ? impossible<Real> : static_cast<Real>(TopExponent(cloud).get());
  const Sums<variables> sums = total_group<variables>(cloud, group, top);
  if (lane() != 0) {
    return;
  }
  if (alone) {
    publish(job, cloud, filter, time, sums, top);
  } else {
    cloud.group_totals()[group] = sums.total;
    TWINBENCH_UNROLL
    for (unsigned moment = 0; moment <= variables; ++moment) {
      cloud.group_moments(moment)[group] = sums.moments[moment];
    }
  }
}

/// The second pass: a group's starts move up by the earlier groups. Given the number after the
/// last group, it ends the step.
template <unsigned variables, class Real>
__device__ __forceinline__ void join_group(const Launch<Real>& job, const Cloud<Real>& cloud,
                                           std::uint32_t filter, std::uint32_t time,
                                           std::uint32_t group) {
  const std::uint32_t run = divide_up(group, warp_size);
  const bool last = group == job.layout.groups;
  Sums<variables> sums{};
#pragma unroll 4
  for (std::uint32_t index = lane() * run; index < min(lane() * run + run, group); ++index) {
    sums.total += cloud.group_totals()[index];
    TWINBENCH_UNROLL
    for (unsigned moment = 0; moment <= variables; ++moment) {
      sums.moments[moment] += last ? cloud.group_moments(moment)[index] : 0;
    }
  }
  sums.total = warp_sum(sums.total);
  if (!last) {
    // An atomic whose result is not used spares the wait for a load.
#pragma unroll 1
    for (std::uint32_t tile = group * group_size + lane();
         tile < min(job.layout.tiles, (group + 1) * group_size); tile += warp_size) {
      atomicAdd(reinterpret_cast<unsigned long long*>(cloud.starts() + tile), sums.total);
    }
    return;
  }
  TWINBENCH_UNROLL
  for (double& moment : sums.moments) {
    moment = warp_sum(moment);
  }
  if (lane() == 0) {
    const TopExponent top(cloud);
    publish(job, cloud, filter, time, sums, static_cast<Real>(top.get()));
    top.clear();
  }
}

}  // namespace twinbench::particle_filter::detail
