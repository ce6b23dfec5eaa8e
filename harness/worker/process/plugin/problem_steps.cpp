#include "worker/process/plugin/problem_steps.hpp"

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include "base/text.hpp"
#include "worker/process/plugin/abi_reading.hpp"
#include "worker/process/plugin/loaded_plugin.hpp"
#include "worker/process/plugin/plugin_call.hpp"

namespace twinbench::harness {
namespace {

template <class Declared>
const Declared& require_declared(const std::vector<Declared>& declared, const std::string& name) {
  const Declared* found = find_by_name(declared, name);
  if (found == nullptr) {
    throw std::invalid_argument(fmt::format("the problem does not declare {}{}", quote(name),
                                            suggest(name, names_of(declared))));
  }
  return *found;
}

void append_new(std::vector<ArrayLayout>& layouts, const ArrayLayout& layout) {
  if (find_by_name(layouts, layout.name) != nullptr) {
    throw std::invalid_argument(quote(layout.name) + " was added already");
  }
  layouts.push_back(layout);
}

}  // namespace

ProblemSteps::ProblemSteps(const ProblemSource& source)
    : declared_(source.declared),
      table_(declared_.command.empty()
                 ? ProblemTable{LoadedPlugin(source.plugin).problem(declared_.name)}
                 : command_problem(source)) {}

Item ProblemSteps::item(const std::vector<Item>& items, const std::string& name) const {
  if (declared_.command.empty() || !items.empty()) {
    return require_declared(items, name);
  }
  if (!is_name(name)) {
    throw std::invalid_argument(quote(name) + " is not letters, digits and underscores");
  }
  return {name, ""};
}

Resolution ProblemSteps::resolve(const std::vector<Argument>& parameters) const {
  Resolution resolution;
  if (!declared_.resolves) {
    return resolution;
  }
  PluginCall step("resolve", table_.steps.context, parameters);
  step.handlers.set_value = [&](const TwinbenchValue& given) {
    const std::string name = read_text(given.name);
    resolution.defaults[name] =
        read_abi_value(given, require_declared(declared_.parameters, name).kind, name);
  };
  const std::int32_t status = table_.steps.resolve(&step.call);
  step.finish(status, status);
  if (status != TWINBENCH_DONE) {
    resolution.error = step.message.empty() ? "these parameters are not valid" : step.message;
    resolution.blamed = step.blamed;
  }
  return resolution;
}

Prepared ProblemSteps::prepare(const Point& point, const PlaceArray& place_input,
                               const PlaceArray& place_oracle, std::uint32_t unused) const {
  Prepared prepared;
  if (declared_.rtol > 0 || declared_.atol > 0) {
    prepared.tolerance = {declared_.rtol, declared_.atol};
  }
  const auto add = [](const PlaceArray& place, std::vector<ArrayLayout>& layouts,
                      ArrayLayout layout) {
    const ArrayView view = place(std::move(layout));
    append_new(layouts, view.layout);
    return view.data;
  };
  PluginCall step("prepare", table_.steps.context, point.parameters);
  step.call.seed = point.seed;
  step.call.unused = unused;
  step.handlers.add_input = [&](ArrayLayout layout) {
    layout.name = item(declared_.inputs, layout.name).name;
    return add(place_input, prepared.inputs, std::move(layout));
  };
  step.handlers.add_oracle = [&](ArrayLayout layout) {
    return add(place_oracle, prepared.oracle, std::move(layout));
  };
  step.handlers.add_output = [&](const ArrayLayout& layout) {
    prepared.declared_outputs.push_back(item(declared_.outputs, layout.name));
    append_new(prepared.outputs, layout);
  };
  step.handlers.set_tolerance = [&](double rtol, double atol) {
    prepared.tolerance = {rtol, atol};
  };
  step.handlers.set_work = [&](Work work) { prepared.work = std::move(work); };
  step.handlers.set_cost = [&](Cost cost) { prepared.cost = cost; };
  step.finish(table_.steps.prepare(&step.call));
  if (prepared.outputs.empty()) {
    throw std::runtime_error("prepare added no output");
  }
  for (const ArrayLayout& input : prepared.inputs) {
    if (find_by_name(prepared.outputs, input.name) != nullptr) {
      throw std::runtime_error(quote(input.name) + " is both an input and an output");
    }
  }
  return prepared;
}

void ProblemSteps::admit(const Point& point, const std::vector<ArrayView>& inputs) const {
  if (table_.steps.admit != nullptr) {
    PluginCall step("admit", table_.steps.context, point.parameters);
    step.call.inputs = step.list(inputs);
    if (table_.steps.admit(&step.call) != TWINBENCH_DONE) {
      throw std::invalid_argument(step.message);
    }
  }
}

void ProblemSteps::check(const Point& point, bool converged, const std::vector<ArrayView>& inputs,
                         const std::vector<ArrayView>& oracle,
                         const std::vector<ArrayView>& outputs, Judgement& judgement) const {
  if (table_.steps.check == nullptr) {
    return;
  }
  PluginCall step("the problem's check", table_.steps.context, point.parameters);
  step.call.seed = point.seed;
  step.call.outcome = converged ? TWINBENCH_DONE : TWINBENCH_UNCONVERGED;
  step.call.inputs = step.list(inputs);
  step.call.oracle = step.list(oracle);
  step.call.outputs = step.list(outputs);
  step.handlers.add_check = [&](Check check) {
    check.name = item(declared_.checks, check.name).name;
    judgement.checks.push_back(std::move(check));
  };
  step.handlers.add_metric = [&](const TwinbenchValue& given) {
    const std::string name = item(declared_.metrics, read_text(given.name)).name;
    const bool own_kind = given.kind == TWINBENCH_INTEGER || given.kind == TWINBENCH_VECTOR;
    judgement.metrics[name] = read_abi_value(given, own_kind ? given.kind : TWINBENCH_REAL, name);
  };
  step.handlers.set_work = [&](Work work) { judgement.work = std::move(work); };
  step.handlers.set_cost = [&](Cost cost) { judgement.cost = cost; };
  step.finish(table_.steps.check(&step.call));
  judgement.advice = step.message;
}

}  // namespace twinbench::harness
