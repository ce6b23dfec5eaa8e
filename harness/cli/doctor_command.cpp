#include <algorithm>
#include <chrono>
#include <thread>

#include "base/errors.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "report/diagnosis_text.hpp"

namespace twinbench::harness {

int doctor_command(CommandLine& line) {
  line.add_flag("strict", "exit with 1 if anything would spoil a measurement");
  line.parse();
  const Bench bench = line.open_bench();
  const CpuWatch watch;
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  std::vector<Symptom> symptoms = diagnose_host("/", watch.load());

  GpuProbe probe{std::nullopt, bench.why_missing(cuda_device)};
  if (bench.machine().gpu) {
    constexpr double probe_timeout = 60;
    probe =
        bench.workers().perform(ProbeTask{.wants_state = true}, {"asking the GPU", probe_timeout});
  }
  std::ranges::move(diagnose_gpu(probe), std::back_inserter(symptoms));
  std::ranges::move(diagnose_plugins(bench.catalog(), probe.gpu.has_value()),
                    std::back_inserter(symptoms));
  line.answer(
      [&](const Painter& paint) { return format_diagnosis(bench.machine(), symptoms, paint); },
      [&] { return diagnosis_to_json(bench.machine(), symptoms); });
  const bool spoilt = std::ranges::count(symptoms, Concern::warning, &Symptom::concern) > 0;
  return spoilt && line.flag("strict") ? exit_finding : exit_ok;
}

}  // namespace twinbench::harness
