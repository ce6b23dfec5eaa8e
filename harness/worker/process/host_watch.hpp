// A worker, and whatever it starts, never outlives the host.
#pragma once

namespace twinbench::harness {

/// When the host dies, however it dies, this process and its descendants go too. If memory runs
/// out, the kernel kills this process before the host.
void end_with_host();

}  // namespace twinbench::harness
