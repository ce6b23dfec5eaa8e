#include "plan/plan.hpp"

#include <fmt/format.h>
#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <future>
#include <iterator>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <ranges>
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "plan/bound_study.hpp"
#include "record/privacy.hpp"

namespace twinbench::harness {
namespace {

namespace fs = std::filesystem;

/// The values that a case's name shows: those that differ from their defaults.
Values without_defaults(Values given, const std::vector<Parameter>& declared,
                        const Values& dependent_defaults = {}) {
  std::erase_if(given, [&](const Values::value_type& entry) {
    const auto dependent = dependent_defaults.find(entry.first);
    return !has_value(entry.second) ||
           entry.second == (dependent != dependent_defaults.end()
                                ? dependent->second
                                : find_by_name(declared, entry.first)->default_value);
  });
  return given;
}

std::string_view advice_on_path(std::string_view given) {
  if (given.starts_with(hidden_folders)) {
    return "; a record keeps no absolute path, so give it again with --set";
  }
  if (given.find('\\') != std::string_view::npos) {
    return "; write paths with '/'";
  }
  return given.starts_with('~') || given.starts_with('$')
             ? "; a spec expands neither ~ nor variables"
             : "";
}

/// Keeps the first case of each name.
void drop_repeats(std::vector<PlannedCase>& cases) {
  if (cases.size() > 1) {
    std::unordered_set<std::string> names;
    std::erase_if(cases,
                  [&](const PlannedCase& planned) { return !names.insert(planned.name).second; });
  }
}

class Planner {
 public:
  Planner(const Spec& spec, const Catalog& catalog, const PlanOptions& options)
      : spec_(spec), catalog_(catalog), options_(options) {}

  Plan make() {
    for (const BoundStudy& study : bind_studies(spec_, catalog_)) {
      add_study(study);
    }
    if (plan_.points.empty()) {
      throw InputError(fmt::format("no case matches --only {}; --dry-run without it lists them",
                                   quote(join(options_.only, " "))));
    }
    for (PlannedPoint& point : plan_.points) {
      drop_repeats(point.cases);
    }
    return std::move(plan_);
  }

 private:
  /// One choice of parameters.
  struct Draft {
    Values given;
    std::size_t entry;  ///< its place among the study's `points`
  };

  /// An implementation with one choice of settings, for an entry of a study's `points`.
  struct Variant {
    PlannedCase planned;  ///< named as far as the implementation
    Values shown;
    Values settled;
  };

  using Variants = std::vector<std::vector<Variant>>;  ///< for each of a study's `points`

  static const Location& place_of(const std::string& name, const Draft& draft,
                                  const BoundStudy& study) {
    const Axis* axis = find_by_name(study.points[draft.entry], name);
    axis = axis != nullptr ? axis : find_by_name(study.parameters, name);
    return axis != nullptr ? axis->where : study.where;
  }

  struct DraftGroup {
    std::vector<Draft> drafts;
    std::vector<Resolution> resolutions;
  };

  void add_study(const BoundStudy& study) {
    // Batches reuse the memory of their messages, which costs more to map than to fill.
    constexpr std::size_t batch_size = 8192;
    Variants variants(study.points.size());
    for (std::size_t entry = 0; entry < variants.size(); ++entry) {
      variants[entry] = variants_of(study, entry);
    }
    const std::size_t cases_before = allowed_cases_;
    std::vector<Draft> drafts;
    DraftGroup resolved;
    // While a worker validates one batch, another thread adds the one before it to the plan.
    const auto advance = [&] {
      const ResolveTask task = task_for(drafts, study);
      auto adding = std::async(resolved.drafts.empty() ? std::launch::deferred : std::launch::async,
                               [&] { add_batch(resolved, variants, study); });
      std::vector<Resolution> resolutions = resolve(task, study);
      adding.get();
      resolved = {std::exchange(drafts, {}), std::move(resolutions)};
    };
    for (std::size_t entry = 0; entry < variants.size(); ++entry) {
      for (const Values& own : combinations(study.points[entry])) {
        for (Values& given : combinations(study.parameters)) {
          given.insert(own.begin(), own.end());
          // What `where` rules out need not be valid, so the problem is not asked about it.
          if (is_allowed(study, given)) {
            drafts.push_back({std::move(given), entry});
          }
          if (drafts.size() == batch_size) {
            advance();
          }
        }
      }
    }
    if (!drafts.empty()) {
      advance();
    }
    add_batch(resolved, variants, study);
    if (allowed_cases_ == cases_before) {
      study.where.refuse("this study's 'where' holds for none of its cases");
    }
  }

  static bool is_allowed(const BoundStudy& study, const Values& parameters,
                         const Values& settings = {}) {
    return std::ranges::all_of(study.conditions, [&](const Condition& condition) {
      return condition.allows(parameters, settings);
    });
  }

  void add_batch(const DraftGroup& batch, const Variants& variants, const BoundStudy& study) {
    for (std::size_t index = 0; index < batch.drafts.size(); ++index) {
      const Resolution& resolution = batch.resolutions.at(index);
      if (!resolution.error.empty()) {
        place_of(resolution.blamed, batch.drafts[index], study).refuse(resolution.error);
      }
      add_points(batch.drafts[index], resolution.defaults, variants[batch.drafts[index].entry],
                 study);
    }
  }

  ResolveTask task_for(const std::vector<Draft>& drafts, const BoundStudy& study) {
    ResolveTask task{catalog_.source_of(*study.problem), {}};
    for (const Draft& draft : drafts) {
      task.points.push_back(arguments(complete(draft, {}, study), draft, study));
    }
    return task;
  }

  [[nodiscard]] std::vector<Resolution> resolve(const ResolveTask& task,
                                                const BoundStudy& study) const {
    const Problem& problem = *study.problem;
    if (!problem.resolves) {
      return std::vector<Resolution>(task.points.size());
    }
    try {
      return options_.resolve(task, study.measure.prepare_timeout);
    } catch (const WorkerFailure& failure) {
      study.where.refuse(
          fmt::format("{} could not validate these parameters: {}", problem.name, failure.what()));
    }
  }

  static Values complete(const Draft& draft, const Values& dependent, const BoundStudy& study) {
    Values values = draft.given;
    values.insert(dependent.begin(), dependent.end());
    try {
      return with_defaults(std::move(values), *study.problem);
    } catch (const InputError& error) {
      study.where.refuse(error.what());
    }
  }

  std::vector<Argument> arguments(const Values& values, const Draft& draft,
                                  const BoundStudy& study) {
    std::vector<Argument> result;
    result.reserve(values.size());
    for (const auto& [name, value] : values) {
      result.push_back({name, find_by_name(study.problem->parameters, name)->kind, value});
      if (result.back().kind == TWINBENCH_FILE) {
        result.back().value =
            locate_file(std::get<std::string>(value), place_of(name, draft, study)).string();
      }
    }
    return result;
  }

  const std::string& record_name(const std::string& absolute) {
    const auto [entry, fresh] = plan_.recorded_names.try_emplace(absolute);
    std::string& name = entry->second;
    if (fresh) {
      name = recorded_path(absolute, spec_.path.parent_path());
      // Files in different folders may have one name.
      for (int number = 2; name.starts_with(hidden_folders) && plan_.files.contains(name);
           ++number) {
        name =
            fmt::format("{}/{}/{}", hidden_folders, number, fs::path(absolute).filename().string());
      }
    }
    return name;
  }

  [[nodiscard]] Values with_recorded_names(Values values, const Problem& problem) const {
    for (auto& [name, value] : values) {
      const auto* text = std::get_if<std::string>(&value);
      if (text != nullptr && plan_.recorded_names.contains(*text) &&
          find_by_name(problem.parameters, name)->kind == TWINBENCH_FILE) {
        value = plan_.recorded_names.at(*text);
      }
    }
    return values;
  }

  const fs::path& locate_file(const std::string& given, const Location& where) {
    const auto moved = spec_.relocated_files.find(given);
    const bool keeps_name = fs::path(given).is_relative() || moved != spec_.relocated_files.end();
    const auto [entry, fresh] = plan_.files.emplace(keeps_name ? given : record_name(given),
                                                    spec_.path.parent_path() / given);
    fs::path& path = entry->second;
    if (!fresh) {
      return path;
    }
    if (moved != spec_.relocated_files.end()) {
      path = moved->second;
    }
    std::error_code error;
    const bool from_command_line = where.line == 0;
    if (from_command_line && !fs::exists(path, error) && fs::exists(given, error)) {
      path = given;
    }
    path = fs::absolute(path);
    if (const std::string objection = objection_to_input(path); !objection.empty()) {
      where.refuse(objection + std::string(fs::exists(path, error) ? "" : advice_on_path(given)));
    }
    return path;
  }

  void add_points(const Draft& draft, const Values& dependent, const std::vector<Variant>& variants,
                  const BoundStudy& study) {
    const Problem& problem = *study.problem;
    Values parameters = complete(draft, dependent, study);
    std::vector<Argument> given = arguments(parameters, draft, study);
    const Values shown =
        with_recorded_names(without_defaults(draft.given, problem.parameters, dependent), problem);
    const std::string label = format_values(shown);
    std::vector<PlannedCase> cases;
    for (const Variant& variant : variants) {
      if (is_allowed(study, parameters, variant.settled)) {
        ++allowed_cases_;
        add_case(shown, label, variant, cases);
      }
    }
    if (cases.empty()) {
      return;
    }
    PlannedPoint point{&problem,
                       with_recorded_names(std::move(parameters), problem),
                       {problem.name, std::move(given)},
                       study.measure,
                       std::move(cases)};
    const std::string name = problem.name + '/' + label;
    for (std::size_t index = 0; index + 1 < spec_.seeds.size(); ++index) {
      add_point(name, spec_.seeds[index], point);
    }
    add_point(name, spec_.seeds.back(), std::move(point));
  }

  /// Studies that reach the same point share its rounds, so their cases can be compared.
  void add_point(const std::string& name, std::uint64_t seed, PlannedPoint point) {
    const std::size_t measure =
        measures_.try_emplace(point.measure, measures_.size()).first->second;
    const auto [place, fresh] = places_.try_emplace({name, seed, measure}, plan_.points.size());
    if (fresh) {
      point.point.seed = seed;
      plan_.points.push_back(std::move(point));
    } else {
      std::ranges::move(point.cases, std::back_inserter(plan_.points[place->second].cases));
    }
  }

  /// `label` is `parameters` as text.
  void add_case(const Values& parameters, const std::string& label, const Variant& variant,
                std::vector<PlannedCase>& cases) const {
    std::string values = label;
    if (!variant.shown.empty()) {
      Values shown = variant.shown;
      shown.insert(parameters.begin(), parameters.end());
      values = format_values(shown);
    }
    std::string name = variant.planned.name + (values.empty() ? "" : "/") + values;
    if (is_selected(name, options_.only)) {
      cases.push_back(variant.planned);
      cases.back().name = std::move(name);
    }
  }

  [[nodiscard]] std::vector<Variant> variants_of(const BoundStudy& study, std::size_t entry) const {
    std::vector<Variant> variants;
    for (const BoundImplementation& bound : study.implementations) {
      const Implementation& implementation = *bound.declared;
      for (const Parameter& setting : implementation.settings) {
        if (find_by_name(study.problem->parameters, setting.name) != nullptr) {
          study.where.refuse(fmt::format("the setting '{}' of {} has the name of a parameter",
                                         setting.name, implementation.name));
        }
        if (setting.required && find_by_name(bound.settings[entry], setting.name) == nullptr) {
          study.where.refuse(
              fmt::format("{} needs the setting '{}'", implementation.name, setting.name));
        }
      }
      for (const Values& settings : combinations(bound.settings[entry])) {
        variants.push_back(
            {{study.problem->name + '/' + implementation.name, &implementation,
              settle_settings(implementation, settings, options_.all_threads), bound.tolerated},
             without_defaults(settings, implementation.settings),
             {}});
        variants.back().settled = values_of(variants.back().planned.settings);
      }
    }
    return variants;
  }

  const Spec& spec_;
  const Catalog& catalog_;
  const PlanOptions& options_;
  Plan plan_;
  std::size_t allowed_cases_ = 0;            ///< by `where`, whatever --only makes of them
  std::map<Measure, std::size_t> measures_;  ///< numbers those that differ
  using Place = std::tuple<std::string, std::uint64_t, std::size_t>;  ///< name, seed and measure
  std::unordered_map<Place, std::size_t, boost::hash<Place>> places_;
};

}  // namespace

std::string Plan::with_recorded_names(std::string text) const {
  // In this order a path comes before any other with which it begins.
  for (const auto& [absolute, name] : std::views::reverse(recorded_names)) {
    for (std::size_t at = 0; (at = text.find(absolute, at)) != std::string::npos; ++at) {
      if (at == 0 || std::string_view(" \t\n'\"[{,=").find(text[at - 1]) != std::string::npos) {
        text.replace(at, absolute.size(), name);
      }
    }
  }
  return text;
}

std::size_t Plan::case_count() const {
  std::size_t count = 0;
  for (const PlannedPoint& point : points) {
    count += point.cases.size();
  }
  return count;
}

Plan make_plan(const Spec& spec, const Catalog& catalog, const PlanOptions& options) {
  return Planner(spec, catalog, options).make();
}

}  // namespace twinbench::harness
