#include "spec/spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "spec/axes.hpp"
#include "spec/scalars.hpp"

namespace twinbench::harness {
namespace {

constexpr std::string_view measure_prefix = "measure.";

/// The place in `choices` of the one that `node` names.
std::size_t read_choice(const Node& node, const char* key,
                        const std::vector<std::string>& choices) {
  const Value value = read_value(node, {.name = key, .kind = TWINBENCH_CHOICE, .choices = choices});
  return std::ranges::find(choices, std::get<std::string>(value)) - choices.begin();
}

double read_precision(const Node& node) {
  Node number = node;
  const bool percent = number.text.ends_with('%');
  number.text.resize(number.text.size() - (percent ? 1 : 0));
  const double share = read_real(number, "precision") / (percent ? 100 : 1);
  if (share < 0 || share >= 1) {
    node.where.refuse("precision must be a share below 100%, such as 1% or 0.01");
  }
  return share;
}

void apply_choices(const Node& given, Measure& measure) {
  if (const NodePointer node = given.find("cache")) {
    measure.conditions.cold_cache = read_choice(*node, "cache", {"warm", "cold"}) == 1;
  }
  if (const NodePointer node = given.find("transfers")) {
    measure.conditions.pageable = read_choice(*node, "transfers", {"pinned", "pageable"}) == 1;
  }
  if (const NodePointer node = given.find("pin_threads")) {
    measure.conditions.pin_threads = read_bool(*node, "pin_threads");
  }
  if (const NodePointer node = given.find("device_time")) {
    measure.device_time = read_bool(*node, "device_time");
  }
  if (const NodePointer node = given.find("limits")) {
    measure.limits =
        static_cast<LimitSource>(read_choice(*node, "limits", {"stored", "fresh", "none"}));
  }
}

void apply_measure(const Node& given, Measure& measure) {
  given.allow_keys("measure", {"rounds", "min_time", "timeout", "prepare_timeout", "precision",
                               "time_budget", "cache", "transfers", "pin_threads", "limits",
                               "memory_limit", "device_time", "gpu"});
  apply_choices(given, measure);
  constexpr double hundred_days = 8.64e6;
  const auto read_time = [&](const char* key, bool may_be_zero, double& seconds) {
    if (const NodePointer node = given.find(key)) {
      seconds = read_duration(*node, key);
      if ((seconds == 0 && !may_be_zero) || seconds > hundred_days) {
        node->where.refuse(fmt::format("{} must be above 0 and under 100 days", key));
      }
    }
  };
  read_time("min_time", true, measure.min_time);
  read_time("timeout", false, measure.timeout);
  read_time("prepare_timeout", false, measure.prepare_timeout);
  read_time("time_budget", true, measure.time_budget);
  if (const NodePointer node = given.find("memory_limit")) {
    measure.memory_limit = read_byte_count(*node, "memory_limit");
  }
  if (const NodePointer node = given.find("precision")) {
    measure.precision = read_precision(*node);
  }
  if (const NodePointer node = given.find("rounds")) {
    const Parameter rounds{
        .name = "rounds", .kind = TWINBENCH_INTEGER, .minimum = 1, .maximum = most_rounds};
    measure.rounds = std::get<std::int64_t>(read_value(*node, rounds));
  }
}

std::vector<std::uint64_t> read_seeds(const Node& node) {
  // Every JSON reader holds whole numbers below 2^53 exactly.
  const Parameter seed{
      .name = "seed", .kind = TWINBENCH_INTEGER, .minimum = 0, .maximum = 0x1p53 - 1};
  std::vector<std::uint64_t> seeds;
  for (const Value& value : read_axis(node, seed)) {
    seeds.push_back(std::get<std::int64_t>(value));
  }
  return seeds;
}

void apply_gpu(const Node& measure, Spec& spec) {
  if (const NodePointer node = measure.find("gpu")) {
    const Parameter number{.name = "gpu", .kind = TWINBENCH_INTEGER, .minimum = 0};
    spec.gpu = std::get<std::int64_t>(read_value(*node, number));
  }
}

Tolerance read_tolerance(const Node& node) {
  node.allow_keys("tolerance", {"rtol", "atol"});
  const auto read = [&](const char* key) -> std::optional<double> {
    const NodePointer given = node.find(key);
    if (!given) {
      return std::nullopt;
    }
    const double allowance = read_real(*given, key);
    if (allowance < 0 || std::isinf(allowance)) {
      given->where.refuse(fmt::format("{} must be finite and at least 0", key));
    }
    return allowance;
  };
  return {read("rtol"), read("atol")};
}

std::vector<NodePointer> read_nonempty_list(const Node& parent, const char* key) {
  const NodePointer node = parent.find(key);
  if (node && (node->kind == Node::Kind::empty || as_list(node).empty())) {
    node->where.refuse(fmt::format("the list of {} is empty", key));
  }
  return node ? as_list(node) : std::vector<NodePointer>{};
}

Study read_study(const Node& node, const Measure& measure) {
  node.allow_keys("a study", {"problem", "implementations", "tolerate", "parameters", "points",
                              "settings", "where", "baseline", "tolerance", "measure"});
  Study study;
  study.problem = node.find("problem");
  if (!study.problem) {
    node.where.refuse("a study needs a 'problem'; `twinbench list` shows them");
  }
  study.implementations = read_nonempty_list(node, "implementations");
  study.points = read_nonempty_list(node, "points");
  if (const NodePointer tolerate = node.find("tolerate")) {
    study.tolerate = as_list(tolerate);
  }
  if (const NodePointer parameters = node.find("parameters")) {
    study.parameters = parameters->map("parameters");
  }
  if (const NodePointer settings = node.find("settings")) {
    study.settings = settings->map("settings");
  }
  study.measure = measure;
  if (const NodePointer own = node.find("measure")) {
    apply_measure(*own, study.measure);
    if (const NodePointer gpu = own->find("gpu")) {
      gpu->where.refuse("a run uses one GPU, so give gpu in the spec's own measure, not a study's");
    }
  }
  study.conditions = read_nonempty_list(node, "where");
  study.baseline = node.find("baseline");
  study.measure.baseline = study.baseline ? study.baseline->scalar("baseline") : "";
  study.tolerance = node.find("tolerance");
  study.measure.tolerance = study.tolerance ? read_tolerance(*study.tolerance) : Tolerance{};
  return study;
}

void apply_override(const std::string& assignment, Spec& spec) {
  const std::string source = "--set " + printable(assignment);
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || find_invalid_utf8(assignment) != std::string::npos) {
    throw InputError(source + ": write KEY=VALUE, in UTF-8");
  }
  const std::string key(trim(assignment.substr(0, equals)));
  const NodePointer value = parse_yaml(assignment.substr(equals + 1), source, false);
  if (key == "seed") {
    spec.seeds = read_seeds(*value);
  } else if (key.starts_with(measure_prefix)) {
    const Node given{.kind = Node::Kind::map,
                     .entries = {{key.substr(measure_prefix.size()), value->where, value}}};
    for (Study& study : spec.studies) {
      apply_measure(given, study.measure);
    }
    apply_gpu(given, spec);
  } else {
    std::erase_if(spec.overrides, [&](const Entry& earlier) { return earlier.name == key; });
    spec.overrides.push_back({key, value->where, value});
  }
}

}  // namespace

Spec parse_spec(std::string text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides) {
  Spec spec;
  spec.text = decode_text(std::move(text), path.string());
  spec.path = path;
  const NodePointer root = parse_yaml(spec.text, path.string());
  root->allow_keys("a spec", {"name", "seed", "measure", "studies"});

  const NodePointer name = root->find("name");
  spec.name = name ? name->scalar("name") : path.stem().string();
  const NodePointer seed = root->find("seed");
  spec.seeds = seed ? read_seeds(*seed) : std::vector<std::uint64_t>{0};
  Measure measure;
  if (const NodePointer given = root->find("measure")) {
    apply_measure(*given, measure);
    apply_gpu(*given, spec);
  }
  for (const NodePointer& study : read_nonempty_list(*root, "studies")) {
    spec.studies.push_back(read_study(*study, measure));
  }
  if (spec.studies.empty()) {
    root->where.refuse("a spec needs 'studies', a list of at least one");
  }
  for (const std::string& assignment : overrides) {
    apply_override(assignment, spec);
  }
  return spec;
}

Spec read_spec(const std::filesystem::path& path, const std::vector<std::string>& overrides) {
  return parse_spec(read_input_file(path == "-" ? "/dev/stdin" : path, largest_yaml_bytes), path,
                    overrides);
}

}  // namespace twinbench::harness
