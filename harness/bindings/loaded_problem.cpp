#include "bindings/loaded_problem.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <unistd.h>
#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

Lookup ask_program(const Installation& installation, const Inquiry& inquiry) {
  constexpr double patience = 3600;  // it may have to compile
  const Descriptor request = memory_file();
  write_all(request.get(), Codec<Inquiry>::encode(inquiry));
  const Captured answer = capture({.command = {installation.program(), "--inquiry"},
                                   .descriptors = {{STDIN_FILENO, request.get()}},
                                   .own_group = false},
                                  patience);
  print_message(answer.err);
  if (answer.status != 0 || answer.out.empty()) {
    throw std::runtime_error("twinbench " + describe_end(answer.status));
  }
  Lookup found = Codec<Lookup>::decode(answer.out);
  if (found.is_bad_input) {
    throw InputError(found.error);
  }
  if (!found.error.empty()) {
    throw std::runtime_error(found.error);
  }
  return found;
}

/// The names whose values differ, or that only one side has.
std::vector<std::string> changes_between(const std::vector<Argument>& before,
                                         const std::vector<Argument>& after) {
  std::vector<std::string> changed;
  for (const Argument& argument : after) {
    if (const Argument* old = find_by_name(before, argument.name);
        old == nullptr || old->value != argument.value) {
      changed.push_back(argument.name);
    }
  }
  for (const Argument& argument : before) {
    if (find_by_name(after, argument.name) == nullptr) {
      changed.push_back(argument.name);
    }
  }
  return changed;
}

std::vector<Argument> as_arguments(const Values& values, const Problem& problem) {
  std::vector<Argument> arguments;
  arguments.reserve(values.size());
  for (const auto& [name, value] : values) {
    if (const Parameter* declared = find_by_name(problem.parameters, name)) {
      arguments.push_back({name, declared->kind, value});
    }
  }
  return arguments;
}

}  // namespace

LoadedProblem::LoadedProblem(Installation installation, Inquiry inquiry, TwinbenchStep python_step)
    : installation_(std::move(installation)),
      inquiry_(std::move(inquiry)),
      python_step_(python_step),
      found_(ask_program(installation_, inquiry_)),
      steps_(found_.problem) {
  task_.plugin = found_.plugin;
  task_.implementation = found_.implementation;
  task_.installation = installation_.root;
  task_.conditions.pageable = true;
}

void LoadedProblem::put(const std::string& name, Offer offer) {
  pending_.add(name, std::move(offer), problem(), task_.implementation);
}

void LoadedProblem::keep() {
  write_file_arrays(pending_);
  for (auto& [name, array] : pending_.arrays) {
    array = StridedArray::in_row_order(
        kept_arrays_.emplace_back(held_copy(array, array.layout.type)).view);
  }
  kept_ = std::exchange(pending_, {});
  plan(0);
}

bool LoadedProblem::gives_all_inputs(const GivenValues& given) const {
  return std::ranges::all_of(task_.prepared.inputs, [&](const ArrayLayout& input) {
    return given.arrays.contains(input.name);
  });
}

/// An array for a file becomes that file, unless the last point has an input of its name, type and
/// shape, which it can replace at far less cost.
void LoadedProblem::write_file_arrays(GivenValues& given) const {
  std::erase_if(given.arrays, [&](const auto& entry) {
    const auto& [name, array] = entry;
    if (find_by_name(problem().parameters, name) == nullptr) {
      return false;
    }
    const ArrayLayout* input = find_by_name(task_.prepared.inputs, name);
    GivenValues alike = planned_.value_or(GivenValues{});
    if (alike.values.contains(name)) {
      given.values[name] = alike.values[name];
    }
    if (planned_ && input != nullptr && *input == array.layout && given.values == alike.values) {
      given.files = std::move(alike.files);
      return false;
    }
    given.add_file(name, array);
    return true;
  });
}

std::int32_t LoadedProblem::plan(std::uint64_t seed) {
  seed_.reset();
  result_ = {};
  GivenValues given = std::exchange(pending_, {});
  given.fill_from(kept_);
  try {
    write_file_arrays(given);
    if (!planned_ || given.values != planned_->values) {
      prepare(given, seed, given.arrays.empty() || !gives_all_inputs(given));
    }
    if (!gives_all_inputs(given) && (!has_own_inputs_ || seed != task_.point.seed)) {
      prepare(given, seed, true);
    }
    choose_inputs(given);
  } catch (const std::invalid_argument& error) {
    throw InputError(given.in_callers_terms(error.what()));
  } catch (const Declined& declined) {
    throw InputError(fmt::format("{} declines: {}", task_.implementation.name,
                                 given.in_callers_terms(declined.what())));
  }
  seed_ = seed;
  return setups_;
}

std::vector<Argument> LoadedProblem::resolve(const Values& given) const {
  std::vector<Argument> arguments = as_arguments(with_defaults(given, problem()), problem());
  Resolution resolution = steps_.resolve(arguments);
  if (!resolution.error.empty()) {
    throw std::invalid_argument(resolution.error);
  }
  if (resolution.defaults.empty()) {
    return arguments;
  }
  Values values = given;
  values.merge(resolution.defaults);
  return as_arguments(with_defaults(std::move(values), problem()), problem());
}

void LoadedProblem::prepare(const GivenValues& given, std::uint64_t seed, bool fills_inputs) {
  planned_.reset();
  Point point{problem().name, resolve(given.values), seed};
  if (const std::string reason = why_unknown_to(task_.implementation, problem(), point.parameters);
      !reason.empty()) {
    throw Declined(reason);
  }
  std::vector<HeldArray> oracle;
  own_inputs_.clear();
  const auto placed_in = [](std::vector<HeldArray>& arrays) {
    return [&arrays](const ArrayLayout& layout) {
      return arrays.emplace_back(allocate_held(layout, false)).view;
    };
  };
  Prepared prepared =
      steps_.prepare(point, placed_in(own_inputs_), placed_in(oracle),
                     TWINBENCH_ORACLE | (fills_inputs ? 0 : TWINBENCH_INPUT_VALUES));
  has_own_inputs_ = fills_inputs;
  ++preparations_;
  adopt(std::move(point), std::move(prepared), given.values);
  planned_ = {given.values, {}, given.files};
}

void LoadedProblem::adopt(Point point, Prepared prepared, const Values& given) {
  std::vector<Argument> settings = settle_settings(task_.implementation, given, found_.threads);
  const std::vector<std::string> changed =
      changes_between(task_.point.parameters, point.parameters);
  if (prepared.inputs != task_.prepared.inputs || prepared.outputs != task_.prepared.outputs ||
      !changes_between(task_.settings, settings).empty()) {
    caller_.reset();
  }
  if (constants_among(settings, task_.implementation) !=
      constants_among(task_.settings, task_.implementation)) {
    inquiry_.settings = settings;
    task_.plugin = ask_program(installation_, inquiry_).plugin;
  }
  task_.point = std::move(point);
  task_.prepared = std::move(prepared);
  task_.settings = std::move(settings);
  if (!caller_ || (!changed.empty() && !caller_->update(changed))) {
    caller_.reset();
    for (const Parameter& setting : task_.implementation.settings) {
      if (setting.required && !given.contains(setting.name)) {
        throw InputError(
            fmt::format("{} needs the setting '{}'", task_.implementation.name, setting.name));
      }
    }
    if (task_.implementation.device == cpu_device) {
      std::ranges::for_each(task_.prepared.outputs, require_room);
    }
    caller_ = make_caller(task_, python_step_);
    setups_ = (setups_ + 1) & std::numeric_limits<std::int16_t>::max();
  }
}

void LoadedProblem::choose_inputs(GivenValues& given) {
  inputs_.clear();
  converted_inputs_.clear();
  for (const HeldArray& own : own_inputs_) {
    inputs_.push_back({StridedArray::in_row_order(own.view), preparations_});
  }
  std::vector<ArrayView> to_admit;
  for (auto& [name, array] : given.arrays) {
    const ArrayLayout* wanted = find_by_name(task_.prepared.inputs, name);
    if (wanted == nullptr) {
      throw InputError(fmt::format("with these parameters, {} has no input {}{}", problem().name,
                                   quote(name), suggest(name, names_of(task_.prepared.inputs))));
    }
    if (!array.fit_to(wanted->shape)) {
      throw InputError(fmt::format("the input '{}' is {}, but these parameters make it {}", name,
                                   array.layout.describe(), wanted->describe()));
    }
    const std::size_t index = wanted - task_.prepared.inputs.data();
    if (!array.on_device && (array.layout.type != wanted->type || !array.is_plain())) {
      array = StridedArray::in_row_order(
          converted_inputs_.emplace_back(held_copy(array, wanted->type)).view);
    }
    to_admit.push_back({*wanted, array.on_device ? nullptr : array.data});
    inputs_[index] = {std::move(array)};
  }
  if (!to_admit.empty()) {
    steps_.admit(task_.point, to_admit);
  }
}

const CallResult& LoadedProblem::call(Destination destination) {
  if (!seed_) {
    throw std::logic_error("twinbench_plan must come before each twinbench_call");
  }
  const std::uint64_t seed = *std::exchange(seed_, std::nullopt);
  return result_ = caller_->call(seed, inputs_, destination);
}

std::optional<HeldArray> LoadedProblem::array_at(std::int32_t group, std::size_t index) const {
  if (group == TWINBENCH_RESULTS && index < result_.arrays.size()) {
    return result_.arrays[index];
  }
  return group == TWINBENCH_OUTPUTS && caller_ && index < outputs().size()
             ? std::optional(HeldArray{{outputs()[index]}})
             : std::nullopt;
}

}  // namespace twinbench::harness
