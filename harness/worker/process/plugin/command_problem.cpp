// A problem that is a command, spoken to in the protocol of docs/protocol.md.
#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <twinbench/sdk/npy.hpp>
#include <twinbench/sdk/steps.hpp>
#include "base/text.hpp"
#include "worker/process/plugin/abi_reading.hpp"
#include "worker/process/plugin/conversation.hpp"
#include "worker/process/plugin/problem_steps.hpp"

namespace twinbench::harness {
namespace {

/// A number that is not finite is a string.
double real_in(const Json& number) {
  return number.is_string() ? std::stod(number.get<std::string>()) : number.get<double>();
}

Value value_in(const Json& json, bool is_text) {
  if (json.is_array()) {
    std::vector<double> numbers;
    std::ranges::transform(json, std::back_inserter(numbers), real_in);
    return numbers;
  }
  if (json.is_boolean()) {
    return json.get<bool>();
  }
  if (json.is_number_integer()) {
    return json.get<std::int64_t>();
  }
  return is_text ? Value(json.get<std::string>()) : Value(real_in(json));
}

std::int32_t type_named(const std::string& name) {
  const auto* type = find_by_name(sdk::detail::element_types, name);
  if (type == nullptr) {
    throw std::invalid_argument("arrays cannot have the type " + quote(name));
  }
  return type->code;
}

Json part_of(const Json& reply, const char* key) {
  return reply.value(key, Json::object());
}

/// Passes on what `prepare` and `check` may both say.
template <class Step>
void pass_on_work(const Json& reply, const Step& point) {
  if (reply.contains("work")) {
    point.set_work(reply["work"].at("count"), reply["work"].at("unit"));
  }
  if (const Json cost = part_of(reply, "cost"); !cost.empty()) {
    point.set_cost({cost.value("bytes", 0.0), cost.value("float_operations", 0.0),
                    cost.value("double_operations", 0.0)});
  }
}

class CommandProblem {
 public:
  explicit CommandProblem(ProblemSource source) : source_(std::move(source)) {}

  void resolve(const TwinbenchCall& call) {
    const Json reply = ask("resolve", call, Json::object(), "error");
    if (reply["status"] == "error") {
      throw sdk::InvalidParameter(reply.value("parameter", ""), reply.value("message", ""));
    }
    const Json defaults = part_of(reply, "defaults");
    for (const auto& [name, value] : defaults.items()) {
      const Parameter* declared = find_by_name(source_.declared.parameters, name);
      sdk::Resolution(call).set_default(
          name, value_in(value, declared == nullptr || declared->kind > TWINBENCH_REAL));
    }
  }

  void prepare(const TwinbenchCall& call) {
    const sdk::Preparation point(call);
    const TemporaryFolder folder;
    const Json reply = ask(
        "prepare", call,
        {{"seed", call.seed}, {"folder", folder.path()}, {"needs_oracle", point.needs_oracle()}});
    add_arrays(part_of(reply, "inputs"), call, call.host->add_input);
    add_arrays(part_of(reply, "oracle"), call, call.host->add_oracle);
    const Json outputs = part_of(reply, "outputs");
    for (const auto& [name, output] : outputs.items()) {
      const std::vector<std::int64_t> shape = output.at("shape");
      call.host->add_output(&call, name.c_str(), type_named(output.at("type")),
                            static_cast<std::int32_t>(shape.size()), shape.data());
    }
    if (const Json tolerance = part_of(reply, "tolerance"); !tolerance.empty()) {
      point.set_tolerance(tolerance.value("rtol", 0.0), tolerance.value("atol", 0.0));
    }
    pass_on_work(reply, point);
  }

  void check(const TwinbenchCall& call) {
    const sdk::Checking point(call);
    const TemporaryFolder folder;
    const Json reply = ask("check", call,
                           {{"seed", call.seed},
                            {"converged", point.converged()},
                            {"inputs", write_arrays(call.inputs, folder.path() / "input")},
                            {"oracle", write_arrays(call.oracle, folder.path() / "oracle")},
                            {"outputs", write_arrays(call.outputs, folder.path() / "output")}});
    for (const Json& check : reply.value("checks", Json::array())) {
      point.add_check(check.at("name"), real_in(check.at("value")), real_in(check.at("limit")),
                      check.value("detail", ""));
    }
    const Json metrics = part_of(reply, "metrics");
    for (const auto& [name, value] : metrics.items()) {
      point.add_metric(name, value_in(value, false));
    }
    point.explain_unchecked(reply.value("message", ""));
    pass_on_work(reply, point);
  }

 private:
  /// A command that has failed is started again for the next request.
  Json ask(const char* step, const TwinbenchCall& call, Json request,
           const char* also_allowed = "done") {
    request.update(
        {{"step", step}, {"problem", source_.declared.name}, {"parameters", Json::object()}});
    for (const TwinbenchValue& value : read_list(call.parameters)) {
      request["parameters"][value.name] =
          value_to_json(read_abi_value(value, value.kind, value.name));
    }
    std::unique_ptr<Conversation> command =
        command_ ? std::move(command_)
                 : std::make_unique<Conversation>(PluginCommand{
                       source_.declared.command, source_.plugin, source_.installation});
    Json reply = command->ask(request, also_allowed);
    command_ = std::move(command);
    return reply;
  }

  static void add_arrays(const Json& arrays, const TwinbenchCall& call,
                         decltype(TwinbenchHost::add_input) add) {
    for (const auto& [name, entry] : arrays.items()) {
      const sdk::NpyArray array =
          sdk::read_npy(entry.at("file").get<std::string>(),
                        entry.contains("type") ? type_named(entry["type"]) : 0);
      if (void* data = add(&call, name.c_str(), array.type,
                           static_cast<std::int32_t>(array.shape.size()), array.shape.data())) {
        std::ranges::copy(array.bytes, static_cast<std::byte*>(data));
      }
    }
  }

  static Json write_arrays(const TwinbenchArray* const* list, const std::string& stem) {
    Json arrays = Json::object();
    for (const TwinbenchArray& array : read_list(list)) {
      const ArrayView view{{array.name, array.type, {array.shape, array.shape + array.rank}},
                           static_cast<std::byte*>(array.data)};
      const std::string file = fmt::format("{}_{}.npy", stem, arrays.size());
      sdk::write_npy(file, array.type, view.layout.shape, view.bytes());
      arrays[array.name] = {{"file", file}, {"type", sdk::detail::element_type(array.type).name}};
    }
    return arrays;
  }

  ProblemSource source_;
  std::unique_ptr<Conversation> command_;
};

template <auto step>
std::int32_t forward_to_command(const TwinbenchCall* call) {
  return sdk::detail::guard(call,
                            [&] { (static_cast<CommandProblem*>(call->context)->*step)(*call); });
}

}  // namespace

ProblemTable command_problem(const ProblemSource& source) {
  ProblemTable table{.owner = std::make_shared<CommandProblem>(source)};
  table.steps.context = table.owner.get();
  table.steps.resolve = forward_to_command<&CommandProblem::resolve>;
  table.steps.prepare = forward_to_command<&CommandProblem::prepare>;
  if (source.declared.checks_itself) {
    table.steps.check = forward_to_command<&CommandProblem::check>;
  }
  return table;
}

}  // namespace twinbench::harness
