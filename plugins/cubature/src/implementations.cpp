// The implementations, which differ only in the solver that they make.
#include <twinbench/cubature/detail/source.hpp>

#include <algorithm>

namespace twinbench::cubature::detail {
namespace {

using plugins::detail::Backend;
using plugins::detail::Start;

std::shared_ptr<Solver> solver_for(const sdk::Setup& setup, Backend backend, const Source& source) {
  const Plan plan{box_of(setup).dimensions(), source.components, options_of(setup)};
  if (backend == Backend::reference) {
    return reference_solver(plan, source.cpu(InstructionSet::generic).plain);
  }
  if (backend == Backend::cpu) {
    const CpuOptions cpu = plugins::cpu_options(setup);
    return cpu_solver(plan, source.cpu(cpu.instruction_set).vector, cpu);
  }
  const auto batch = static_cast<int>(setup.has("batch") ? setup.integer("batch") : 0);
  return source.cuda().make_solver(plan, source.cuda().launcher, setup.stream(), batch);
}

plugins::detail::Run make_run(const Start& setup, Backend backend, const Source& source) {
  return [=, solver = setup.keep([&] { return solver_for(setup, backend, source); }),
          box = box_of(setup)](const sdk::Call& call) {
    const auto write = [&]<class Element>(const char* name, const std::vector<Element>& values) {
      const std::span<Element> target = call.output<Element>(name);
      if (backend == Backend::cuda) {
        // From pageable memory, CUDA has read the bytes by the time that it returns.
        source.cuda().deliver(std::as_bytes(std::span(values)), target.data(), call.stream());
      } else {
        std::ranges::copy(values, target.begin());
      }
    };
    const Result result = solver->solve(source.integrand.get(), box, {call.seed()});
    write("integral", result.integral);
    write("error", result.error);
    write("evaluations", std::vector{result.evaluations});
    if (!result.converged()) {
      call.report_unconverged(describe(result));
    }
  };
}

}  // namespace

void add_implementations(sdk::Plugin& plugin, const std::string& problem, SourceFunction source,
                         bool has_cuda, std::vector<sdk::Parameter> own_parameters) {
  for (const char* bound : {"lower", "upper"}) {
    own_parameters.push_back(sdk::vector(bound, sdk::no_default, ""));
  }
  const plugins::detail::Implementations own{
      .problem = problem,
      .set_up =
          [source](const Start& setup, Backend backend) {
            return make_run(setup, backend, source(setup, backend == Backend::cuda));
          },
      .has_cuda = has_cuda,
      .reference_summary = "a point at a time, on one thread",
      .cuda_summary = "the integrator on the GPU; no point crosses the bus",
      .cuda_settings = {},
      .same_bits = false,
      .model_parameters = std::move(own_parameters)};
  plugins::detail::add_implementations(plugin, own);
  plugins::detail::add_backend(
      plugin, own, Backend::cuda,
      {.name = "cuda_host_driven",
       .summary = "the integrator on one CPU thread, and only the integrand on the GPU",
       .settings = {
           sdk::integer("batch", 16384, "the most points to send at once").range(8, 0x1p22)}});
}

}  // namespace twinbench::cubature::detail
