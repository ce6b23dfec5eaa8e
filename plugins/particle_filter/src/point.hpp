// Reading a point of the problem.
#pragma once

#include <twinbench/particle_filter/detail/family.hpp>
#include <twinbench/particle_filter/settings.hpp>
#include <twinbench/plugin_common/detail/erased_model.hpp>

namespace twinbench::particle_filter::detail {

using plugins::detail::with_precision;

const Family& family_of(const Definition& definition, const sdk::Arguments& point);

/// In all: `filters` for each of the batch's values.
std::size_t filter_count(const sdk::Arguments& point);

Settings settings_of(const sdk::Arguments& point);

/// Throws `sdk::InvalidParameter` for a name or a time that does not exist.
Recording recording_of(const Family& family, const sdk::Arguments& point, std::size_t steps);

/// The column of `data`. Throws `sdk::InvalidParameter` with the file, the line and the cause.
const std::vector<double>& read_observations(const Family& family, const sdk::Arguments& point);

void admit_observations(const Family& family, const sdk::Admission& point);

}  // namespace twinbench::particle_filter::detail
