// How a worker loads a shared library.
#pragma once

#include <boost/dll/shared_library.hpp>

#include <dlfcn.h>

namespace twinbench::harness {

/// The library stays when Boost.DLL's destructor closes it: unloading one that has started threads,
/// as OpenMP and the GPU's driver do, crashes.
inline const auto load_for_good =
    static_cast<boost::dll::load_mode::type>(RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);

}  // namespace twinbench::harness
