// DLPack, the form in which PyTorch, CuPy and JAX lend one another their arrays.
#pragma once

#include <stdexcept>
#include <string>

#include "bindings/memory.hpp"

namespace twinbench::harness {

/// `tensor` is a `DLManagedTensor`. Throws `std::invalid_argument` for one that cannot be used.
StridedArray read_tensor(const std::string& name, const void* tensor);

/// A new `DLManagedTensor`, which shares the array's memory until its deleter is called.
void* make_tensor(const HeldArray& array);

void delete_tensor(void* tensor);

}  // namespace twinbench::harness
