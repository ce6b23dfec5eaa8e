#include "bindings/exchange.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace twinbench::harness {

const TwinbenchView* Exchange::show(std::int32_t group, std::size_t index) {
  current_ = {};
  const VisitTask& task = shown_task();
  const auto show_from = [&](const std::vector<Argument>& all) {
    return index < all.size() ? show_value(all[index]) : nullptr;
  };
  if (group == TWINBENCH_FACTS) {
    return show_from({{"problem", 0, task.implementation.problem},
                      {"implementation", 0, task.implementation.name},
                      {"device", 0, task.implementation.device},
                      {"script", 0, script_of(task)},
                      {"help", 0, help()}});
  }
  if (group == TWINBENCH_PARAMETERS || group == TWINBENCH_SETTINGS) {
    return show_from(group == TWINBENCH_PARAMETERS ? task.point.parameters : task.settings);
  }
  std::optional<HeldArray> array = array_at(group, index);
  return array ? show_array(std::move(*array)) : nullptr;
}

const TwinbenchView* Exchange::show_value(Argument argument) {
  value_ = std::move(argument.value);
  const auto scalar = [&](std::int32_t type, void* data, std::vector<std::int64_t> shape = {}) {
    return show_array({{{argument.name, type, std::move(shape)}, static_cast<std::byte*>(data)}});
  };
  if (auto* flag = std::get_if<bool>(&value_)) {
    return scalar(TWINBENCH_BOOL8, flag);
  }
  if (auto* integer = std::get_if<std::int64_t>(&value_)) {
    return scalar(TWINBENCH_INT64, integer);
  }
  if (auto* numbers = std::get_if<std::vector<double>>(&value_)) {
    return scalar(TWINBENCH_FLOAT64, numbers->data(), {std::ssize(*numbers)});
  }
  scalar(TWINBENCH_FLOAT64, std::get_if<double>(&value_));
  const auto* text = std::get_if<std::string>(&value_);
  view_.text = text != nullptr ? text->c_str() : nullptr;
  return &view_;
}

const TwinbenchView* Exchange::show_array(HeldArray array) {
  current_ = std::move(array);
  const ArrayLayout& layout = current_.view.layout;
  view_ = {layout.name.c_str(),
           nullptr,
           layout.type,
           static_cast<std::int32_t>(layout.shape.size()),
           layout.shape.data(),
           current_.view.data,
           current_.on_device ? 1 : 0};
  return &view_;
}

std::string script_of(const VisitTask& task) {
  const std::vector<std::string>& words = task.implementation.command;
  const std::size_t count = words.size();
  const bool is_python = count >= 3 && words[count - 3] == "-m" && words[count - 2] == "twinbench";
  return is_python ? (std::filesystem::path(task.plugin).parent_path() / words.back()).string()
                   : "";
}

}  // namespace twinbench::harness
