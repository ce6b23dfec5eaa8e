// The problem's parameters, arrays, checks and metrics.
#pragma once

#include <twinbench/genetic/detail/definition.hpp>

#include <memory>

namespace twinbench::genetic::detail {

sdk::Problem make_problem(const std::shared_ptr<const Definition>& definition);

}  // namespace twinbench::genetic::detail
