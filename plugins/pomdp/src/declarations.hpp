// What the two problems' declarations share.
#pragma once

#include <twinbench/pomdp/detail/model_set.hpp>

#include <string>
#include <vector>

#include "rollout_checks.hpp"

namespace twinbench::pomdp::detail {

/// The action that the text parameter `name` gives by name or by number. `others` lists what else
/// the parameter takes, for the error.
int action_named(const sdk::Arguments& point, const std::string& name, const Facts& facts,
                 const std::string& others);

/// Puts `expected` into the oracle as `name`, and gets it back.
void add_expectation(const sdk::Preparation& point, const std::string& name,
                     const Expectation& expected);
Expectation read_expectation(const sdk::Checking& point, const std::string& name);

std::vector<sdk::Item> model_inputs(const ModelSet& models);

/// The inputs are tables of indices, which a caller's own could send out of bounds.
void refuse_inputs(const sdk::Admission& point);

void add_backends(sdk::Plugin& plugin, const std::string& problem, const ModelSet& models,
                  const SetUp& set_up, const std::vector<sdk::Parameter>& cuda_settings);

}  // namespace twinbench::pomdp::detail
