#include "worker/process/plugin/plugin_call.hpp"

#include <fmt/format.h>

#include <cmath>

#include "worker/process/plugin/abi_reading.hpp"

namespace twinbench::harness {
namespace {

PluginCall& step_of(const TwinbenchCall* call) {
  return *static_cast<PluginCall*>(call->host_data);
}

/// Passes a request to its handler. No exception may unwind into the plugin, which may be C.
template <class Handler, class Request>
void handle(const TwinbenchCall* call, const char* function, Handler Handlers::* member,
            const Request& request) noexcept {
  PluginCall& step = step_of(call);
  try {
    if (!(step.handlers.*member)) {
      throw std::logic_error("this step may not call it");
    }
    request(step.handlers.*member);
  } catch (const std::exception& error) {
    if (step.misuse.empty()) {
      step.misuse = fmt::format("{}: {}", function, error.what());
    }
  }
}

ArrayLayout read_layout(const char* name, std::int32_t type, std::int32_t rank,
                        const std::int64_t* shape) {
  constexpr int highest_rank = 32;  // NumPy's
  if (rank < 0 || rank > highest_rank || (rank > 0 && shape == nullptr)) {
    throw std::invalid_argument("an array needs a shape of rank 0 to 32");
  }
  ArrayLayout layout{read_text(name), type, {shape, shape + rank}};
  static_cast<void>(layout.bytes());  // refuses an unknown type or an impossible shape
  return layout;
}

template <auto member>
void* add_filled_array(const TwinbenchCall* call, const char* name, std::int32_t type,
                       std::int32_t rank, const std::int64_t* shape) {
  void* data = nullptr;
  handle(call, member == &Handlers::add_input ? "add_input" : "add_oracle", member,
         [&](auto& handler) { data = handler(read_layout(name, type, rank, shape)); });
  return data;
}

constexpr TwinbenchHost host{
    .abi_version = TWINBENCH_ABI_VERSION,
    .size = sizeof(TwinbenchHost),
    .find_feature = [](const char* /*name*/) -> const void* { return nullptr; },
    .set_message = [](const TwinbenchCall* call,
                      const char* text) { step_of(call).message = read_text(text); },
    .blame = [](const TwinbenchCall* call,
                const char* parameter) { step_of(call).blamed = read_text(parameter); },
    .set_value =
        [](const TwinbenchCall* call, const TwinbenchValue* value) {
          handle(call, "set_value", &Handlers::set_value,
                 [&](auto& handler) { handler(read_sized(value)); });
        },
    .add_input = add_filled_array<&Handlers::add_input>,
    .add_oracle = add_filled_array<&Handlers::add_oracle>,
    .add_output =
        [](const TwinbenchCall* call, const char* name, std::int32_t type, std::int32_t rank,
           const std::int64_t* shape) {
          handle(call, "add_output", &Handlers::add_output,
                 [&](auto& handler) { handler(read_layout(name, type, rank, shape)); });
        },
    .set_tolerance =
        [](const TwinbenchCall* call, double rtol, double atol) {
          handle(call, "set_tolerance", &Handlers::set_tolerance,
                 [&](auto& handler) { handler(rtol, atol); });
        },
    .set_work =
        [](const TwinbenchCall* call, double count, const char* unit) {
          handle(call, "set_work", &Handlers::set_work,
                 [&](auto& handler) { handler(Work{count, read_text(unit)}); });
        },
    .set_length =
        [](const TwinbenchCall* call, const char* output, std::int64_t length) {
          handle(call, "set_length", &Handlers::set_length,
                 [&](auto& handler) { handler(read_text(output), length); });
        },
    .omit_output =
        [](const TwinbenchCall* call, const char* output) {
          handle(call, "omit_output", &Handlers::omit_output,
                 [&](auto& handler) { handler(read_text(output)); });
        },
    .add_check =
        [](const TwinbenchCall* call, const char* name, double value, double limit,
           const char* detail) {
          handle(call, "add_check", &Handlers::add_check, [&](auto& handler) {
            handler(Check{read_text(name), value, limit, read_text(detail)});
          });
        },
    .add_metric =
        [](const TwinbenchCall* call, const TwinbenchValue* value) {
          handle(call, "add_metric", &Handlers::add_metric,
                 [&](auto& handler) { handler(read_sized(value)); });
        },
    .set_cost =
        [](const TwinbenchCall* call, double bytes, double floats, double doubles) {
          handle(call, "set_cost", &Handlers::set_cost, [&](auto& handler) {
            if (!std::isfinite(bytes + floats + doubles) || bytes < 0 || floats < 0 ||
                doubles < 0) {
              throw std::invalid_argument("a cost must be finite and at least 0");
            }
            handler(Cost{bytes, floats, doubles});
          });
        },
};

}  // namespace

const TwinbenchHost& host_table() {
  return host;
}

PluginCall::PluginCall(std::string name, void* context, const std::vector<Argument>& parameters)
    : name_(std::move(name)) {
  call.size = sizeof call;
  call.host = &host;
  call.host_data = this;
  call.context = context;
  call.parameters = list(parameters);
  call.settings = list(std::vector<Argument>{});
  call.inputs = call.outputs = call.host_inputs = call.host_outputs = call.oracle =
      list(std::vector<ArrayView>{});
}

const TwinbenchValue* const* PluginCall::list(const std::vector<Argument>& arguments) {
  std::vector<const TwinbenchValue*>& pointers = value_lists_.emplace_back();
  for (const Argument& given : arguments) {
    const Argument& kept = arguments_.emplace_back(given);
    TwinbenchValue& value =
        values_.emplace_back(sdk::detail::to_abi(kept.name.c_str(), kept.value));
    value.kind = kept.kind;
    pointers.push_back(&value);
  }
  pointers.push_back(nullptr);
  return pointers.data();
}

const TwinbenchArray* const* PluginCall::list(const std::vector<ArrayView>& arrays) {
  std::vector<const TwinbenchArray*>& pointers = array_lists_.emplace_back();
  for (const ArrayView& given : arrays) {
    const ArrayLayout& kept = layouts_.emplace_back(given.layout);
    pointers.push_back(&arrays_.emplace_back(
        TwinbenchArray{sizeof(TwinbenchArray), kept.type, kept.name.c_str(), kept.shape.data(),
                       static_cast<std::int32_t>(kept.shape.size()), given.data}));
  }
  pointers.push_back(nullptr);
  return pointers.data();
}

void PluginCall::fail(std::int32_t status) const {
  const std::string& cause = misuse.empty() ? message : misuse;
  throw std::runtime_error(cause.empty() ? fmt::format("{} returned status {}", name_, status)
                                         : fmt::format("{} failed: {}", name_, cause));
}

}  // namespace twinbench::harness
