// The question: its parameters and its arrays.
#pragma once

#include <twinbench/particle_filter/detail/family.hpp>

#include <memory>

namespace twinbench::particle_filter::detail {

sdk::Problem make_problem(const std::shared_ptr<const Definition>& definition);

}  // namespace twinbench::particle_filter::detail
