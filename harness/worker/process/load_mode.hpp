// How a worker loads a shared library.
#pragma once

#include <boost/dll/shared_library.hpp>

#include <dlfcn.h>

namespace twinbench::harness {

/// The library stays when Boost.DLL's destructor closes it: unloading one that has started threads,
/// as OpenMP and the GPU's driver do, crashes.
inline const auto load_for_good =
    static_cast<boost::dll::load_mode::type>(RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);

/// The result is not loaded if the system lacks the library.
inline boost::dll::shared_library load_system_library(const char* name) {
  boost::dll::fs::error_code error;
  return {name, error, load_for_good | boost::dll::load_mode::search_system_folders};
}

}  // namespace twinbench::harness
