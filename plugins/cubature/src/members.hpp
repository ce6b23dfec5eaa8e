// The parameters that the members of a batch have for themselves.
#pragma once

#include <twinbench/sdk.hpp>

#include <span>
#include <string>
#include <vector>

namespace twinbench::cubature::detail {

/// Appends `vary`, `values` and `parameter_sets`, for those of `parameters` that can be varied.
void add_member_parameters(std::vector<sdk::Parameter>& parameters);

/// Refuses a batch that varies what it cannot, or to a value that is not allowed.
void check_members(const sdk::Arguments& point, std::span<const sdk::Parameter> own);

}  // namespace twinbench::cubature::detail
