// Boost.Math's policy for the checks.
#pragma once

#include <boost/math/policies/policy.hpp>

namespace twinbench::poisson_checks {

/// By default it works in long double, which is ten times as slow and more than the checks need.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace twinbench::poisson_checks
