// Checking what a caller asks for, and laying out the memory for it. Each function throws
// `std::invalid_argument` with the cause.
#pragma once

#include <twinbench/particle_filter/detail/cloud.hpp>
#include <twinbench/particle_filter/settings.hpp>

namespace twinbench::particle_filter::detail {

Layout lay_out(const Settings& settings, std::size_t filters, std::size_t variables,
               std::size_t real_bytes);

/// The steps of a call of `advance` that has so many observed values.
std::size_t count_steps(const Form& form, std::size_t observations, const Schedule& schedule);

/// Checks a call of `advance` for `steps` observations after `earlier` ones.
template <class Real>
Selection check_call(const Layout& layout, std::size_t filters, std::size_t earlier,
                     std::size_t steps, const Outputs<Real>& outputs, const Recording& recording);

/// `given` is the size of `Outputs::simulated`, and `recorded` that of the snapshots' particles.
void check_simulated(std::size_t given, std::size_t recorded, const Form& form, bool can_observe);

void check_model_bytes(std::size_t given, std::size_t held);

}  // namespace twinbench::particle_filter::detail
