// Google Benchmark's JSON. In old files a row has no `run_type`, so that only the end of its name
// shows it to be an aggregate, and in the oldest it has no `time_unit`.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/intervals.hpp"
#include "base/text.hpp"
#include "store/import/tool_file.hpp"
#include "store/units.hpp"

namespace twinbench::harness {
namespace {

/// The rows of one benchmark.
struct Repetitions {
  std::size_t line = 0;
  std::map<std::string, std::vector<double>> seconds{};  // by aggregate; "" for the repetitions
  Status status = Status::passed;
  std::string reason{};
  std::vector<std::string> flags{};  // which twinbench's own export gives
};

/// The benchmark's name, and the aggregate that the row holds, if any. `names` are all rows'.
std::pair<std::string, std::string> identify(const Json& row, const std::set<std::string>& names) {
  const std::string name = text_member(row, "name");
  if (text_member(row, "run_type", "") == "iteration") {
    return {name, ""};
  }
  const std::size_t cut = name.rfind('_');
  const std::string base = name.substr(0, cut);
  const std::string ending = cut == std::string::npos ? "" : name.substr(cut + 1);
  if (row.contains("run_type")) {
    return {text_member(row, "run_name", base.c_str()),
            text_member(row, "aggregate_name", ending.c_str())};
  }
  // A benchmark may be called `rolling_mean`, but then no `rolling_stddev` need follow.
  const bool statistic = (ending == "mean" || ending == "median" || ending == "stddev") &&
                         names.contains(base + "_stddev") && names.contains(base + "_mean");
  return statistic || ending == "BigO" || ending == "RMS" ? std::pair(base, ending)
                                                          : std::pair(name, std::string());
}

void take_row(const Json& row, const std::string& aggregate, Repetitions& found) {
  if (flag_member(row, "error_occurred")) {
    found.status = Status::failed;
    found.reason = text_member(row, "error_message", "");
  } else if (flag_member(row, "skipped")) {
    found.status = Status::skipped;
    found.reason = text_member(row, "skip_message", "");
  } else {
    const std::string unit = text_member(row, "time_unit", "ns");
    const std::optional<double> per_second = units_in_a_second(unit);
    if (!per_second) {
      throw std::invalid_argument(fmt::format("time_unit: {} is no unit of time", quote(unit)));
    }
    found.seconds[aggregate].push_back(time_member(row, "real_time") / *per_second);
    found.flags = split_words(text_member(row, "twinbench_disturbed", ""));
  }
}

ImportedValue value_of(const Repetitions& found) {
  ImportedValue imported{found.line, 0, 0, found.status, std::nullopt, found.reason, found.flags};
  for (const char* source : {"", "median", "mean"}) {
    if (found.status == Status::passed && !imported.value && found.seconds.contains(source)) {
      imported.value = estimate_median(found.seconds.at(source)).median;
    }
  }
  return imported;
}

/// The processors and their caches. The clock varies with the load, and hosts come and go in CI.
std::string kind_of_machine(const Json& context) {
  const auto count = [](const Json& object, const char* key) {
    return format_number(member(object, key, &Json::is_number, "a number").get<double>());
  };
  std::string kind = context.contains("num_cpus") ? count(context, "num_cpus") + " CPUs" : "";
  std::vector<std::string> sizes;
  for (const Json& cache : context.value("caches", Json::array())) {
    sizes.push_back(count(cache, "size"));
  }
  return sizes.empty() ? kind : fmt::format("{}, caches of {} bytes", kind, join(sizes, "/"));
}

}  // namespace

void read_google_benchmark(const Json& root, ToolFile& file) {
  const Json& context = member(root, "context", &Json::is_object, "an object");
  file.look_at("date");
  file.set_occasion("gbench", require_timestamp("date", text_member(context, "date")));
  file.look_at("context");
  const std::string machine = kind_of_machine(context);

  std::set<std::string> names;
  file.each_of(root, "benchmarks",
               [&](const Json& row) { names.insert(text_member(row, "name")); });
  // Two benchmarks may have one name, and then differ only in these numbers.
  std::map<std::tuple<std::string, std::int64_t, std::int64_t>, Repetitions> benchmarks;
  file.each_of(root, "benchmarks", [&](const Json& row) {
    const auto [name, aggregate] = identify(row, names);
    if (aggregate.empty() || aggregate == "median" || aggregate == "mean") {
      if (name.empty()) {
        throw std::invalid_argument("the name is empty");
      }
      const std::tuple key{name, row.value("family_index", std::int64_t{}),
                           row.value("per_family_instance_index", std::int64_t{})};
      take_row(row, aggregate, benchmarks.try_emplace(key, Repetitions{file.line()}).first->second);
    }
  });
  for (const auto& [key, found] : benchmarks) {
    file.add({std::get<0>(key), machine, "Google Benchmark"}, value_of(found));
  }
}

}  // namespace twinbench::harness
