// One of CUDA's shared libraries, which a machine may lack.
#pragma once

#include <twinbench/sdk/errors.hpp>

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace twinbench::plugins::detail {

/// Loaded when first needed, so that the plugin loads without it and no round on the CPU pays for
/// it. It is never unloaded.
class CudaLibrary {
 public:
  /// Throws `sdk::Declined` if it is neither in the loader's path nor in `other_folder`.
  CudaLibrary(const std::string& name, const std::string& other_folder)
      : handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) {
      handle_ = dlopen((other_folder + "/" + name).c_str(), RTLD_NOW | RTLD_LOCAL);
    }
    if (handle_ == nullptr) {
      throw sdk::Declined("it needs CUDA's " + name + ", which was not found");
    }
  }

  template <class Function>
  Function* find(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) {
      throw std::runtime_error(std::string("CUDA's libraries lack ") + name);
    }
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_;
};

}  // namespace twinbench::plugins::detail

// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a function's
#define TWINBENCH_FIND(library, name) (library).find<decltype(name)>(#name)
