// Reading a point of the problem.
#pragma once

#include <twinbench/particle_filter/detail/family.hpp>
#include <twinbench/particle_filter/settings.hpp>
#include <twinbench/plugin_common/detail/erased_model.hpp>

namespace twinbench::particle_filter::detail {

using plugins::detail::with_precision;

const Family& family_of(const Definition& definition, const sdk::Arguments& point);

/// Whether the point has a value of one of the problem's parameters that the model's own does not
/// hide.
bool has_ours(const Family& family, const sdk::Arguments& point, std::string_view name);

bool is_simulation(const Family& family, const sdk::Arguments& point);

/// In all: `filters` for each of the batch's values.
std::size_t filter_count(const sdk::Arguments& point);

Settings settings_of(const sdk::Arguments& point);

/// Throws `sdk::InvalidParameter` for a name or a time that does not exist.
Recording recording_of(const Family& family, const sdk::Arguments& point, std::size_t steps);

}  // namespace twinbench::particle_filter::detail
