// The models of `pomdp_rollout` and `pomcp`: Tiger, RockSample, or a file.
#pragma once

#include <twinbench/pomdp/detail/model_set.hpp>

namespace twinbench::pomdp_plugin {

pomdp::detail::ModelSet built_in_models();

pomdp::detail::Facts facts_at(const pomdp::Values& values);

/// The model of a point that has a `file`, before any change of its discount.
const pomdp::SparseModel& file_model(const sdk::Arguments& point);

}  // namespace twinbench::pomdp_plugin
