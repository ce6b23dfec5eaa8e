#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <unistd.h>
#include "base/files.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "measure/lookup.hpp"
#include "report/json/listing_json.hpp"
#include "report/text/catalog_text.hpp"
#include "report/text/diagnosis_text.hpp"
#include "slurm/allocation.hpp"

namespace twinbench::harness {

int list_command(CommandLine& line) {
  line.parse();
  const Bench bench = line.open_bench();
  const Availability why_not = std::bind_front(&Bench::why_unavailable, &bench);
  line.answer([&](const Painter& paint) { return format_catalog(bench.catalog(), why_not, paint); },
              [&] { return catalog_to_json(bench.catalog()); });
  return exit_ok;
}

int describe_command(CommandLine& line) {
  line.parse();
  const Bench bench = line.open_bench();
  const Catalog& catalog = bench.catalog();
  const std::string name = line.operand();
  const Problem& problem = catalog.problem(name);
  const Availability why_not = std::bind_front(&Bench::why_unavailable, &bench);
  line.answer(
      [&](const Painter& paint) { return format_problem(problem, catalog, why_not, paint); },
      [&] { return problem_to_json(problem, catalog); });
  return exit_ok;
}

int doctor_command(CommandLine& line) {
  line.add_flag("strict", "exit with 1 if anything would spoil a measurement");
  line.parse();
  const Bench bench = line.open_bench();
  const std::vector<Diagnosis> diagnoses =
      diagnose_machine(bench.workers(), bench.catalog(), bench.why_missing(cuda_device));
  line.answer(
      [&](const Painter& paint) { return format_diagnosis(bench.machine(), diagnoses, paint); },
      [&] { return diagnosis_to_json(bench.machine(), diagnoses); });
  const bool spoilt = std::ranges::count(diagnoses, Concern::warning, &Diagnosis::concern) > 0;
  return spoilt && line.flag("strict") ? exit_finding : exit_ok;
}

int answer_inquiry() {
  Lookup found;
  try {
    const Inquiry inquiry = Codec<Inquiry>::decode(read_whole(STDIN_FILENO));
    const Bench bench(Installation::of_this_program(), inquiry.plugin_paths, slurm_allocation());
    for (const auto& [file, message] : bench.catalog().unusable) {
      print_message(fmt::format("twinbench: ignoring {}\n", message));
    }
    found = look_up(bench, inquiry);
    found.help = format_problem(found.problem.declared, bench.catalog(),
                                std::bind_front(&Bench::why_unavailable, &bench), {});
  } catch (const std::runtime_error& error) {
    found = {error.what(), dynamic_cast<const InputError*>(&error) != nullptr};
  }
  print_output(Codec<Lookup>::encode(found));
  return exit_ok;
}

}  // namespace twinbench::harness
