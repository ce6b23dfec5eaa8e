// The implementations, which differ only in the solver that they make.
#include <twinbench/cubature/detail/source.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace twinbench::cubature::detail {
namespace {

using plugins::detail::Backend;
using plugins::detail::Start;

Plan plan_of(const sdk::Setup& setup, const Source& source) {
  return {box_of(setup).dimensions(), source.components, options_of(setup)};
}

std::shared_ptr<Solver> solver_for(const sdk::Setup& setup, Backend backend, const Source& source) {
  const Plan plan = plan_of(setup, source);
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

std::shared_ptr<BatchSolver> batch_solver_for(const sdk::Setup& setup, Backend backend,
                                              const Source& source) {
  const Plan plan = plan_of(setup, source);
  if (backend == Backend::reference) {
    return host_batch_solver(plan, source.cpu(InstructionSet::generic).plain, std::nullopt);
  }
  if (backend == Backend::cpu) {
    const CpuOptions cpu = plugins::cpu_options(setup);
    return host_batch_solver(plan, source.cpu(cpu.instruction_set).vector, cpu);
  }
  if (setup.has("batch")) {
    throw sdk::Declined("it takes one integral at a time");
  }
  return source.cuda().make_batch_solver(plan, source.cuda().launcher, setup.stream());
}

/// Writes outputs that are on either device.
struct Writer {
  const sdk::Call& call;
  const Source& source;
  Backend backend;

  template <class Element>
  void operator()(const char* name, const std::vector<Element>& values) const {
    const std::span<Element> target = call.output<Element>(name);
    if (backend == Backend::cuda) {
      // From pageable memory, CUDA has read the bytes by the time that it returns.
      source.cuda().deliver(std::as_bytes(std::span(values)), target.data(), call.stream());
    } else {
      std::ranges::copy(values, target.begin());
    }
  }
};

void report_members(const BatchResult& result, const sdk::Call& call) {
  const auto is_short = [](const auto& entry) { return !entry.second.converged(); };
  if (const auto first = std::ranges::find_if(result.hard, is_short); first != result.hard.end()) {
    call.report_unconverged(fmt::format("{} of {} members did not converge; in member {}, {}",
                                        std::ranges::count_if(result.hard, is_short),
                                        result.status.size(), first->first + 1,
                                        describe(first->second)));
  }
}

plugins::detail::Run make_run(const Start& setup, Backend backend, const Source& source) {
  struct Kept {
    std::shared_ptr<Solver> single;
    std::shared_ptr<BatchSolver> batch;
  };
  const bool is_batch = source.members > 0;
  const Kept kept = *setup.keep(
      [&] {
        return std::make_shared<Kept>(is_batch
                                          ? Kept{nullptr, batch_solver_for(setup, backend, source)}
                                          : Kept{solver_for(setup, backend, source), nullptr});
      },
      [&](const Kept& old) { return (old.batch != nullptr) == is_batch; });
  const Box box = box_of(setup);
  if (is_batch) {
    return [=, solver = kept.batch,
            outcomes = std::vector<std::int32_t>(source.members)](const sdk::Call& call) mutable {
      const BatchResult& result = solver->solve(source.integrands(), box, {call.seed()});
      std::ranges::transform(result.status, outcomes.begin(),
                             [](Status status) { return static_cast<std::int32_t>(status); });
      const Writer write{call, source, backend};
      write("integral", result.integral);
      write("error", result.error);
      write("evaluations", result.evaluations);
      write("outcome", outcomes);
      report_members(result, call);
    };
  }
  return [=, solver = kept.single](const sdk::Call& call) {
    const Result result = solver->solve(source.integrand.get(), box, {call.seed()});
    const Writer write{call, source, backend};
    write("integral", result.integral);
    write("error", result.error);
    write("evaluations", std::vector{result.evaluations});
    if (!result.converged()) {
      call.report_unconverged(describe(result));
    }
  };
}

}  // namespace

void add_implementations(sdk::Plugin& plugin, const std::string& problem,
                         const SourceFunction& source, bool has_cuda,
                         std::vector<sdk::Parameter> own_parameters) {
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
