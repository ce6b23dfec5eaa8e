#include "plan/bound_study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "spec/axes.hpp"

namespace twinbench::harness {
namespace {

/// Gives the catalog's refusal of a name the place where the spec has it.
template <class LookUp>
auto* look_up(const Node& name, const char* what, const LookUp& find) {
  const std::string& text = name.scalar(what);
  try {
    return &find(text);
  } catch (const InputError& error) {
    const bool several = text.find(',') != std::string::npos;
    name.where.refuse(error.what() + std::string(several ? "; a list takes brackets" : ""));
  }
}

double grid_size(const Grid& grid) {
  double size = 1;
  for (const Axis& axis : grid) {
    size *= static_cast<double>(axis.values.size());
  }
  return size;
}

/// The bytes of text and vectors in a choice from `grid`, on average.
double mean_bytes(const Grid& grid) {
  double mean = 0;
  for (const Axis& axis : grid) {
    std::size_t bytes = 0;
    for (const Value& value : axis.values) {
      if (const auto* text = std::get_if<std::string>(&value)) {
        bytes += text->size();
      } else if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
        bytes += numbers->size() * sizeof(double);
      }
    }
    mean += static_cast<double>(bytes) / static_cast<double>(axis.values.size());
  }
  return mean;
}

class Binder {
 public:
  Binder(const Spec& spec, const Catalog& catalog) : spec_(spec), catalog_(catalog) {}

  std::vector<BoundStudy> bind_all() {
    std::vector<BoundStudy> studies;
    studies.reserve(spec_.studies.size());
    for (const Study& study : spec_.studies) {
      studies.push_back(bind(study));
    }
    for (const Entry& entry : spec_.overrides) {
      if (!known_names_.contains(entry.name)) {
        known_names_.insert("seed");
        entry.where.refuse(
            fmt::format("no study has a parameter or setting {}{}", quote(entry.name),
                        suggest(entry.name, {known_names_.begin(), known_names_.end()})));
      }
    }
    return studies;
  }

 private:
  BoundStudy bind(const Study& study) {
    BoundStudy bound;
    bound.problem = look_up(*study.problem, "problem", [&](const std::string& name) -> auto& {
      return catalog_.problem(name);
    });
    bound.where = study.problem->where;
    bound.measure = study.measure;
    bind_implementations(study, bound);
    bind_conditions(study, bound);
    if (study.tolerance && bound.problem->reference.empty()) {
      study.tolerance->where.refuse(fmt::format(
          "tolerance is for a problem that is compared with a reference, and {} has its own checks",
          bound.problem->name));
    }
    check_parameter_names(study.parameters, bound, false);
    bound.parameters = bind_axes(study.parameters, bound.problem->parameters, true);
    std::vector<Grid> settings;
    settings.reserve(bound.implementations.size());
    for (const BoundImplementation& implementation : bound.implementations) {
      settings.push_back(bind_axes(study.settings, implementation.declared->settings, true));
    }
    for (const NodePointer& point : study.points) {
      check_parameter_names(point->map("a point"), bound, true);
      for (const Entry& entry : point->entries) {
        if (const bool as_parameter = find_by_name(study.parameters, entry.name) != nullptr;
            as_parameter || find_by_name(study.settings, entry.name) != nullptr) {
          entry.where.refuse(fmt::format("{} is given under '{}' too", quote(entry.name),
                                         as_parameter ? "parameters" : "settings"));
        }
      }
      bind_point(point->entries, point->where, settings, bound);
    }
    if (study.points.empty()) {
      bind_point({}, bound.where, settings, bound);
    }
    return bound;
  }

  /// `settings` are those that the study gives each implementation at every point.
  void bind_point(const std::vector<Entry>& entries, const Location& where,
                  const std::vector<Grid>& settings, BoundStudy& bound) {
    const Grid& own =
        bound.points.emplace_back(bind_axes(entries, bound.problem->parameters, false));
    double cases = 0;
    double setting_bytes = 0;
    for (std::size_t index = 0; index < settings.size(); ++index) {
      BoundImplementation& implementation = bound.implementations[index];
      Grid& grid = implementation.settings.emplace_back(settings[index]);
      std::ranges::move(bind_axes(entries, implementation.declared->settings, false),
                        std::back_inserter(grid));
      cases += grid_size(grid);
      setting_bytes += grid_size(grid) * mean_bytes(grid);
    }
    count_cases(static_cast<double>(spec_.seeds.size()) * grid_size(bound.parameters) *
                    grid_size(own) * cases,
                mean_bytes(bound.parameters) + mean_bytes(own) + setting_bytes / cases, where);
  }

  void bind_conditions(const Study& study, BoundStudy& bound) const {
    std::vector<Parameter> declared = bound.problem->parameters;
    for (const Implementation* implementation : catalog_.implementations(bound.problem->name)) {
      std::ranges::copy(implementation->settings, std::back_inserter(declared));
    }
    for (const NodePointer& condition : study.conditions) {
      std::ranges::move(Condition::parse(*condition, declared),
                        std::back_inserter(bound.conditions));
    }
  }

  void count_cases(double more, double bytes_each, const Location& where) {
    cases_ += more;
    if (cases_ > most_cases) {
      where.refuse(fmt::format("with this study the run has {} cases, and the limit is {}",
                               format_number(cases_), most_cases));
    }
    // Every case holds and records its own copy of its values.
    constexpr double most_megabytes = 256;
    value_bytes_ += more * bytes_each;
    if (value_bytes_ > most_megabytes * 0x1p20) {
      where.refuse(fmt::format(
          "with this study the cases' vectors and texts come to {:.0f} MB, and the limit is {} MB",
          std::ceil(value_bytes_ / 0x1p20), most_megabytes));
    }
  }

  void bind_implementations(const Study& study, BoundStudy& bound) {
    const Problem& problem = *bound.problem;
    const auto find = [&](const Node& name) {
      return look_up(name, "an implementation", [&](const std::string& text) -> auto& {
        return catalog_.implementation(problem.name, text);
      });
    };
    std::vector<const Implementation*> chosen;
    for (const NodePointer& name : study.implementations) {
      if (std::ranges::count(chosen, find(*name)) > 0) {
        name->where.refuse(fmt::format("{} is listed twice", quote(name->text)));
      }
      chosen.push_back(find(*name));
    }
    for (const Implementation& own : catalog_.plugins[problem.plugin].implementations) {
      if (study.implementations.empty() && own.problem == problem.name) {
        chosen.push_back(find({Node::Kind::scalar, bound.where, own.name}));
      }
    }
    if (study.baseline && std::ranges::count(chosen, find(*study.baseline)) == 0) {
      chosen.push_back(find(*study.baseline));
    }
    if (chosen.empty()) {
      bound.where.refuse(problem.name + " has no implementation of its own; list some");
    }
    check_setting_names(study.settings, problem);
    for (const Implementation* implementation : chosen) {
      BoundImplementation& added = bound.implementations.emplace_back();
      added.declared = implementation;
      for (const NodePointer& name : study.tolerate) {
        added.tolerated = find(*name) == implementation || added.tolerated;
      }
    }
  }

  void check_parameter_names(const std::vector<Entry>& entries, const BoundStudy& bound,
                             bool or_settings) const {
    const Problem& problem = *bound.problem;
    for (const Entry& entry : entries) {
      if (find_by_name(problem.parameters, entry.name) != nullptr) {
        continue;
      }
      std::vector<std::string> names = setting_names(problem);
      const bool is_setting = std::ranges::count(names, entry.name) > 0;
      if (!is_setting || !or_settings) {
        names.resize(or_settings ? names.size() : 0);
        std::ranges::copy(names_of(problem.parameters), std::back_inserter(names));
        entry.where.refuse(
            fmt::format("{} has no parameter {}{}", problem.name, quote(entry.name),
                        is_setting ? "; it belongs under 'settings'" : suggest(entry.name, names)));
      }
    }
  }

  /// Those of every implementation, so that leaving one out of a study does not break its spec.
  [[nodiscard]] std::vector<std::string> setting_names(const Problem& problem) const {
    std::set<std::string> names;
    for (const Implementation* implementation : catalog_.implementations(problem.name)) {
      std::ranges::copy(names_of(implementation->settings), std::inserter(names, names.end()));
    }
    return {names.begin(), names.end()};
  }

  void check_setting_names(const std::vector<Entry>& entries, const Problem& problem) {
    const std::vector<std::string> names = setting_names(problem);
    known_names_.insert(names.begin(), names.end());
    for (const Entry& entry : entries) {
      if (std::ranges::count(names, entry.name) == 0) {
        const bool misplaced = find_by_name(problem.parameters, entry.name) != nullptr;
        entry.where.refuse(fmt::format(
            "no implementation of {} has a setting {}{}", problem.name, quote(entry.name),
            misplaced ? "; it belongs under 'parameters'" : suggest(entry.name, names)));
      }
    }
  }

  /// The entries that `declared` has, less those that an override replaces.
  Grid bind_axes(const std::vector<Entry>& entries, const std::vector<Parameter>& declared,
                 bool add_overrides) {
    std::ranges::copy(names_of(declared), std::inserter(known_names_, known_names_.end()));
    Grid grid;
    const auto add = [&](const Entry& entry) {
      if (const Parameter* parameter = find_by_name(declared, entry.name)) {
        grid.push_back(
            {entry.name, read_axis(*entry.value, *parameter, range_values_), entry.value->where});
      }
    };
    for (const Entry& entry : entries) {
      if (find_by_name(spec_.overrides, entry.name) == nullptr) {
        add(entry);
      }
    }
    if (add_overrides) {
      std::ranges::for_each(spec_.overrides, add);
    }
    return grid;
  }

  const Spec& spec_;
  const Catalog& catalog_;
  std::set<std::string> known_names_;
  double cases_ = 0;
  double value_bytes_ = 0;
  std::size_t range_values_ = 0;
};

}  // namespace

std::vector<BoundStudy> bind_studies(const Spec& spec, const Catalog& catalog) {
  return Binder(spec, catalog).bind_all();
}

std::vector<Values> combinations(const Grid& grid) {
  std::vector<Values> all(static_cast<std::size_t>(grid_size(grid)));
  for (std::size_t index = 0; index < all.size(); ++index) {
    std::size_t rest = index;
    for (std::size_t axis = grid.size(); axis-- > 0;) {
      const std::vector<Value>& values = grid[axis].values;
      all[index][grid[axis].name] = values[rest % values.size()];
      rest /= values.size();
    }
  }
  return all;
}

}  // namespace twinbench::harness
