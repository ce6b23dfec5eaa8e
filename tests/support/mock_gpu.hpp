// A workspace with the plugin `echo`, and mocks of NVIDIA's driver and of NVML.
#pragma once

#include "support/program.hpp"

namespace twinbench::tests {

struct MockGpu : Workspace {
  MockGpu() {
    add_plugin("echo.so");
    environment["LD_LIBRARY_PATH"] = fixture("mock_driver");
  }
};

}  // namespace twinbench::tests
