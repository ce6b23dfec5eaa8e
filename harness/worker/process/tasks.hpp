// The tasks that a worker can do. Each throws with a message for the user if it cannot.
#pragma once

#include <functional>

#include "worker/process/plugin/runner.hpp"
#include "worker/protocol/messages.hpp"

namespace twinbench::harness {

Plugin perform(const DescribeTask& task);
std::string perform(const ManifestTask& task);
GpuProbe perform(const ProbeTask& task);
std::vector<Resolution> perform(const ResolveTask& task);
Prepared perform(const PrepareTask& task);
std::vector<Judgement> perform(const CheckTask& task);

/// Tells the host what this worker does next.
using Announce = std::function<void(const Stage&)>;

/// A screening gives each candidate's result to `send_part`.
Visit visit_case(VisitTask task, const MakeRunner& make_runner, const Announce& announce,
                 const std::function<void(const Visit&)>& send_part = {});

}  // namespace twinbench::harness
