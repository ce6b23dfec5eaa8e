// The functions of <twinbench/bindings.h>. No exception leaves them.
#include <twinbench/bindings.h>

#include <fmt/format.h>
#include <unistd.h>
#include <boost/dll/runtime_symbol_info.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "bindings/dlpack.hpp"
#include "bindings/hosted_runner.hpp"
#include "bindings/loaded_problem.hpp"
#include "worker/process/descriptors.hpp"
#include "worker/process/serve.hpp"

namespace {

using namespace twinbench::harness;

thread_local std::string last_message;

template <class Action>
std::int32_t attempt(const Action& action) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(action())>) {
      action();
      return 0;
    } else {
      return action();
    }
  } catch (const std::bad_alloc&) {
    last_message = "out of memory";
    return TWINBENCH_FAILED;
  } catch (const std::exception& error) {
    last_message = printable(error.what(), true);
    const bool is_bad_input = dynamic_cast<const InputError*>(&error) != nullptr ||
                              dynamic_cast<const std::invalid_argument*>(&error) != nullptr;
    return is_bad_input ? TWINBENCH_BAD_INPUT : TWINBENCH_FAILED;
  }
}

template <class Kind = Exchange>
Kind& as(TwinbenchExchange* exchange) {
  return dynamic_cast<Kind&>(*static_cast<Exchange*>(exchange));
}

}  // namespace

const char* twinbench_message() {
  return last_message.c_str();
}

const TwinbenchView* twinbench_view(TwinbenchExchange* exchange, int32_t group, int32_t index) {
  const TwinbenchView* view = nullptr;
  attempt([&] { view = as(exchange).show(group, index); });
  return view;
}

int32_t twinbench_copy(TwinbenchExchange* exchange, int32_t type, int32_t by_columns,
                       void* target) {
  return attempt([&] {
    const HeldArray& current = as(exchange).current();
    StridedArray source = StridedArray::in_row_order(current.view);
    source.on_device = current.on_device;
    const ArrayView copy{{source.layout.name, type, source.layout.shape},
                         static_cast<std::byte*>(target)};
    copy_to_host(source, by_columns != 0 ? StridedArray::in_column_order(copy)
                                         : StridedArray::in_row_order(copy));
  });
}

void* twinbench_export(TwinbenchExchange* exchange) {
  void* tensor = nullptr;
  attempt([&] { tensor = make_tensor(as(exchange).current()); });
  return tensor;
}

void twinbench_release(void* tensor) {
  delete_tensor(tensor);
}

int32_t twinbench_put_number(TwinbenchExchange* exchange, const char* name, double number) {
  return attempt([&] { as(exchange).put(name, format_number(number)); });
}

int32_t twinbench_put_text(TwinbenchExchange* exchange, const char* name, const char* text) {
  return attempt([&] { as(exchange).put(name, std::string(text)); });
}

int32_t twinbench_put_table(TwinbenchExchange* exchange, const char* name, const char* text) {
  return attempt([&] { as(exchange).put(name, CsvText{text}); });
}

int32_t twinbench_put_array(TwinbenchExchange* exchange, const char* name, int32_t type,
                            int32_t rank, const int64_t* shape, const int64_t* strides,
                            const void* data) {
  return attempt([&] {
    StridedArray array = StridedArray::in_row_order(
        {{name, type, {shape, shape + rank}}, static_cast<std::byte*>(const_cast<void*>(data))});
    if (strides != nullptr) {
      array.strides.assign(strides, strides + rank);
    }
    as(exchange).put(name, std::move(array));
  });
}

int32_t twinbench_put_tensor(TwinbenchExchange* exchange, const char* name, const void* tensor) {
  return attempt([&] { as(exchange).put(name, read_tensor(name, tensor)); });
}

void twinbench_say(TwinbenchExchange* exchange, const char* message) {
  attempt([&] { as<HostedRunner>(exchange).say(message); });
}

void twinbench_want_device_inputs(TwinbenchExchange* exchange) {
  attempt([&] { as<HostedRunner>(exchange).want_device_inputs(); });
}

int32_t twinbench_serve(TwinbenchStep step, const char* library) {
  return attempt([&] {
    const char* variable = std::getenv("TWINBENCH_WORKER");
    const std::vector<std::string> worker = split_words(variable != nullptr ? variable : "");
    if (worker.size() != 2) {
      throw InputError(
          "this implementation runs only where the program twinbench starts it, as the command of "
          "a plugin.yaml");
    }
    unsetenv("TWINBENCH_WORKER");
    use_descriptors_of(worker[0]);
    write_all(STDOUT_FILENO, "{\"status\": \"done\", \"protocol\": 1, \"takes_over\": true}\n");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    do_task(worker[1], [&](VisitTask& task) {
      task.implementation.command.clear();  // from here on, it is in this process
      return std::make_unique<HostedRunner>(task, step, library);
    });
  });
}

int32_t twinbench_open(const char* problem, const char* implementation, const char* const* plugins,
                       TwinbenchStep python_step, TwinbenchExchange** exchange) {
  return attempt([&] {
    Inquiry inquiry{problem, implementation, {}};
    for (; plugins != nullptr && *plugins != nullptr; ++plugins) {
      inquiry.plugin_paths.push_back(
          std::filesystem::absolute(std::filesystem::path(".") / *plugins).lexically_normal());
    }
    const std::filesystem::path own_file = boost::dll::symbol_location(twinbench_open).string();
    *exchange = new LoadedProblem({canonical(own_file).parent_path().parent_path().parent_path()},
                                  std::move(inquiry), python_step);
  });
}

void twinbench_close(TwinbenchExchange* exchange) {
  delete static_cast<Exchange*>(exchange);
}

void twinbench_begin(TwinbenchExchange* exchange) {
  attempt([&] { as<LoadedProblem>(exchange).begin(); });
}

int32_t twinbench_keep(TwinbenchExchange* exchange) {
  return attempt([&] { as<LoadedProblem>(exchange).keep(); });
}

int32_t twinbench_plan(TwinbenchExchange* exchange, double seed) {
  return attempt([&] {
    if (!(seed >= 0 && seed < 0x1p53 && seed == std::floor(seed))) {
      throw InputError(fmt::format("seed must be a whole number from 0 and below 2^53, not {}",
                                   format_number(seed)));
    }
    return as<LoadedProblem>(exchange).plan(static_cast<std::uint64_t>(seed));
  });
}

int32_t twinbench_call(TwinbenchExchange* exchange, void* const* targets, int32_t on_device) {
  return attempt([&] {
    auto& loaded = as<LoadedProblem>(exchange);
    const CallResult& result = loaded.call({targets, on_device != 0});
    const bool whole = std::ranges::equal(
        result.arrays, loaded.outputs(), {},
        [](const HeldArray& array) -> const ArrayLayout& { return array.view.layout; });
    last_message = printable(result.shortfall.value_or(""));
    return (result.shortfall ? TWINBENCH_UNCONVERGED : 0) | (whole ? 0 : TWINBENCH_SHORTENED);
  });
}
