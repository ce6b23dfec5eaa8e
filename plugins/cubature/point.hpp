// The integrand that a point of the problem `cubature` describes. The peers use it too.
#pragma once

#include <twinbench/cubature/detail/source.hpp>
#include <twinbench/plugin_common/detail/defaults.hpp>

#include "expression/program.hpp"
#include "families.hpp"

namespace twinbench::cubature_plugin {

std::vector<sdk::Parameter> integrand_parameters();

/// Gives the defaults that depend on the integrand, and refuses what makes no sense for it.
void resolve_integrand(plugins::detail::Defaults& defaults);

Member member_of(const sdk::Arguments& point);
expression::Program program_of(const sdk::Arguments& point);

using cubature::detail::Source;
using CompiledModel = twinbench::detail::CompiledModel<cubature::detail::Kernels>;

/// Its integrands are each an `expression::MemberHeader` that points to `program`.
Source expression_source(const sdk::Arguments& point, const CompiledModel& kernels,
                         std::shared_ptr<const void> program);

/// For the CPU.
Source source_of(const sdk::Arguments& point);

}  // namespace twinbench::cubature_plugin
