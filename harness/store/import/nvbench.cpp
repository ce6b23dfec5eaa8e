// nvbench's JSON. Each state of a benchmark is a series, and its GPU is the kind of machine.
#include <fmt/format.h>

#include "base/text.hpp"
#include "store/import/tool_file.hpp"

namespace twinbench::harness {
namespace {

/// nvbench writes its numbers as text, so that they keep every digit.
double seconds_of_summary(const Json& summary) {
  for (const Json& datum : member(summary, "data", &Json::is_array, "a list")) {
    if (text_member(datum, "name") == "value") {
      const Json& value = datum.at("value");
      return time_member(
          {{"value", value.is_string() ? parse_json_or_null(value.get<std::string>()) : value}},
          "value");
    }
  }
  throw std::invalid_argument("a summary of a time has no value");
}

ImportedValue value_of_state(const Json& state) {
  if (flag_member(state, "is_skipped")) {
    return {.status = Status::skipped, .reason = text_member(state, "skip_reason", "")};
  }
  const Json summaries = state.value("summaries", Json());
  for (const char* tag :
       {"nv/cold/time/gpu/mean", "nv/batch/time/gpu/mean", "nv/cpu_only/time/cpu/mean"}) {
    for (const Json& summary : summaries) {
      if (text_member(summary, "tag") == tag) {
        return {.value = seconds_of_summary(summary)};
      }
    }
  }
  return {.status = Status::failed, .reason = "nvbench gave no time"};
}

}  // namespace

void read_nvbench(const Json& root, ToolFile& file) {
  file.set_occasion("nvbench");
  file.look_at("devices");
  std::map<std::string, std::string> devices;
  for (const Json& device : root.at("devices")) {
    devices[json_line(device.at("id"))] = fmt::format("{} ({} SMs)", text_member(device, "name"),
                                                      json_line(device.at("number_of_sms")));
  }
  file.each_of(root, "benchmarks", [&](const Json& benchmark) {
    for (const Json& state : member(benchmark, "states", &Json::is_array, "a list")) {
      std::vector<std::string> axes = split_words(text_member(state, "name"));
      if (!axes.empty() && axes[0].starts_with("Device=")) {
        axes.erase(axes.begin());
      }
      file.add({text_member(benchmark, "name") + (axes.empty() ? "" : '/' + join(axes, " ")),
                devices[json_line(state.value("device", Json()))], "nvbench"},
               value_of_state(state));
    }
  });
}

}  // namespace twinbench::harness
