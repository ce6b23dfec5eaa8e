// A named NVTX range, for profilers. It does nothing in a build without the CUDA Toolkit.
#pragma once

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#define TWINBENCH_WITH_NVTX
#endif

namespace twinbench::harness {

class ProfilerRange {
 public:
#ifdef TWINBENCH_WITH_NVTX
  explicit ProfilerRange(const char* name) { nvtxRangePushA(name); }
  ~ProfilerRange() { nvtxRangePop(); }
#else
  explicit ProfilerRange(const char* /*name*/) {}
#endif
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
};

}  // namespace twinbench::harness
