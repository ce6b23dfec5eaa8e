#include "built_in.hpp"

#include <twinbench/plugin_common/detail/last_file.hpp>
#include <twinbench/pomdp/read.hpp>
#include <twinbench/pomdp/tables.hpp>

#include <algorithm>
#include <cmath>

namespace twinbench::pomdp_plugin {
namespace {

using pomdp::RockSampleParameters;
using pomdp::TigerParameters;
using pomdp::Values;
using pomdp::detail::Facts;

/// A real parameter of a built-in model. Its default is that of its member.
template <class Parameters>
struct Field {
  const char* name;
  double Parameters::* member;
  double low;
  double high;
  const char* help;
};

constexpr double largest = 1e30;

constexpr Field<TigerParameters> tiger_fields[] = {
    {"accuracy", &TigerParameters::accuracy, 0, 1, "tiger: the chance of hearing right; 0.85"},
    {"listen_reward", &TigerParameters::listen_reward, -largest, largest, "tiger: -1"},
    {"tiger_reward", &TigerParameters::tiger_reward, -largest, largest,
     "tiger: for the tiger's door; -100"},
    {"escape_reward", &TigerParameters::escape_reward, -largest, largest,
     "tiger: for the other door; 10"}};

constexpr Field<RockSampleParameters> rocksample_fields[] = {
    {"good_probability", &RockSampleParameters::good_probability, 0, 1,
     "rocksample: the chance that a rock is good; 0.5"},
    {"half_efficiency_distance", &RockSampleParameters::half_efficiency_distance, 1e-9, 1e9,
     "rocksample: where a check is right three times in four; 20"},
    {"good_reward", &RockSampleParameters::good_reward, -largest, largest,
     "rocksample: for sampling a good rock; 10"},
    {"bad_reward", &RockSampleParameters::bad_reward, -largest, largest,
     "rocksample: for sampling a bad one; -10"},
    {"exit_reward", &RockSampleParameters::exit_reward, -largest, largest,
     "rocksample: for leaving eastward; 10"},
    {"penalty", &RockSampleParameters::penalty, 0, largest,
     "rocksample: the cost of a wall or of sampling bare ground; 100, as in DESPOT"}};

constexpr const char* layout_names[] = {"size", "rock_x", "rock_y", "start_x", "start_y"};

/// `model`, or "file", or the default, which `resolve` cannot yet read back.
std::string_view model_name(const sdk::Arguments& point) {
  const char* usual = point.has("file") ? "file" : "tiger";
  return point.has("model") ? point.text("model") : usual;
}

template <class Parameters, std::size_t count>
Parameters with_fields(Parameters parameters, const Field<Parameters> (&fields)[count],
                       const Values& values) {
  for (const Field<Parameters>& field : fields) {
    parameters.*field.member =
        values.has(field.name) ? values.real(field.name) : parameters.*field.member;
  }
  parameters.discount = values.has("discount") ? values.real("discount") : parameters.discount;
  return parameters;
}

std::vector<pomdp::Cell> given_rocks(const sdk::Arguments& point) {
  const std::span<const double> xs = point.vector("rock_x");
  const std::span<const double> ys = point.vector("rock_y");
  if (xs.size() != ys.size() && xs.size() != 1 && ys.size() != 1) {
    throw sdk::InvalidParameter("rock_y", "rock_x has " + std::to_string(xs.size()) +
                                              " numbers, but rock_y has " +
                                              std::to_string(ys.size()));
  }
  std::vector<pomdp::Cell> rocks(xs.size() == 1 ? ys.size() : xs.size());
  for (std::size_t rock = 0; rock < rocks.size(); ++rock) {
    const double x = xs[rock % xs.size()];
    const double y = ys[rock % ys.size()];
    if (x != std::floor(x) || y != std::floor(y)) {
      throw sdk::InvalidParameter(x != std::floor(x) ? "rock_x" : "rock_y",
                                  "a rock's place must be a whole number");
    }
    rocks[rock] = {static_cast<int>(x), static_cast<int>(y)};
  }
  return rocks;
}

/// The standard layout of the point's size, which has no rocks unless that is 7, 11 or 15.
RockSampleParameters standard_layout(const Values& values) {
  const int size = values.has("size") ? values.integer("size") : RockSampleParameters().size;
  for (const RockSampleParameters& layout :
       {RockSampleParameters(), pomdp::rocksample_11_11(), pomdp::rocksample_15_15()}) {
    if (layout.size == size) {
      return layout;
    }
  }
  return {.size = size, .start = {0, size / 2}, .rocks = {}};
}

RockSampleParameters rocksample_of(const Values& values) {
  RockSampleParameters grid = standard_layout(values);
  if (values.has("rock_x") != values.has("rock_y")) {
    throw sdk::InvalidParameter(values.has("rock_x") ? "rock_x" : "rock_y",
                                "give both rock_x and rock_y");
  }
  if (values.has("rock_x")) {
    grid.rocks = given_rocks(values.point());
  } else if (grid.rocks.empty()) {
    throw sdk::InvalidParameter(
        "size", "only sizes 7, 11 and 15 have standard rocks; give rock_x and rock_y");
  }
  grid.start = {values.has("start_x") ? values.integer("start_x") : grid.start.x,
                values.has("start_y") ? values.integer("start_y") : grid.start.y};
  return with_fields(grid, rocksample_fields, values);
}

Facts file_facts(const Values& values) {
  const pomdp::SparseModel& model = file_model(values.point());
  const double discount = values.has("discount") ? values.real("discount") : model.discount;
  const auto [least, most] =
      std::minmax_element(model.rewards.elements.begin(), model.rewards.elements.end());
  pomdp::TableModel outline{};
  outline.states = model.states;
  outline.actions = model.actions;
  outline.discount = static_cast<float>(discount);
  return {.outline = pomdp::detail::outline_of(outline),
          .observations = model.observations,
          .action_names = model.action_names,
          .exploration = std::min(*most - *least, largest),
          .tabulate = [&model, discount] {
            pomdp::SparseModel copy = model;
            copy.discount = discount;
            return copy;
          }};
}

template <class Model, class Parameters>
Facts facts_of(const Parameters& parameters, double exploration) {
  const Model model(parameters);
  return {.outline = pomdp::detail::outline_of(model),
          .first_preferred = pomdp::detail::first_preferred(model),
          .observations = Model::observations,
          .action_names = pomdp::action_names(parameters),
          .exploration = std::min(exploration, largest),
          .tabulate = [parameters] { return pomdp::tabulate(parameters); }};
}

/// Refuses `name`, a parameter of the model `owner`, at a point that has another.
void refuse_stray(const sdk::Arguments& point, const std::string& name, const std::string& owner) {
  const bool varied = point.has("vary") && point.text("vary") == name;
  if (model_name(point) != owner && (varied || point.has(name))) {
    throw sdk::InvalidParameter(varied ? "vary" : name, name + " is only for model: " + owner);
  }
}

template <class Parameters, std::size_t count>
void resolve_fields(const sdk::Resolution& point, const Field<Parameters> (&fields)[count],
                    const std::string& owner) {
  for (const Field<Parameters>& field : fields) {
    refuse_stray(point, field.name, owner);
    if (model_name(point) == owner) {
      point.set_default(field.name, Parameters().*field.member);
    }
  }
}

void resolve_layout(const sdk::Resolution& point) {
  const RockSampleParameters standard = standard_layout(Values(point));
  point.set_default("size", std::int64_t{RockSampleParameters().size});
  point.set_default("start_x", std::int64_t{standard.start.x});
  point.set_default("start_y", std::int64_t{standard.start.y});
  std::vector<double> xs;
  std::vector<double> ys;
  for (const pomdp::Cell rock : standard.rocks) {
    xs.push_back(rock.x);
    ys.push_back(rock.y);
  }
  if (!xs.empty()) {
    point.set_default("rock_x", xs);
    point.set_default("rock_y", ys);
  }
}

void resolve(const sdk::Resolution& point) {
  if (point.has("file") && point.has("model")) {
    throw sdk::InvalidParameter("file", "give either a built-in `model` or a `file`, not both");
  }
  if (!point.has("file")) {
    point.set_default("model", "tiger");
  }
  point.set_default("discount",
                    point.has("file") ? file_model(point).discount : TigerParameters().discount);
  resolve_fields(point, tiger_fields, "tiger");
  resolve_fields(point, rocksample_fields, "rocksample");
  for (const char* name : layout_names) {
    refuse_stray(point, name, "rocksample");
  }
  if (model_name(point) == "rocksample") {
    resolve_layout(point);
  }
}

void add_inputs(const sdk::Preparation& point) {
  if (point.has("file")) {
    const pomdp::Tables tables(file_model(point));
    const auto words = tables.words().first(tables.model().laws);
    std::ranges::copy(words, point.add_input<std::uint32_t>("tables", {std::ssize(words)}).begin());
  }
}

template <class Parameters, std::size_t count>
void declare_fields(std::vector<sdk::Parameter>& all, const Field<Parameters> (&fields)[count]) {
  for (const Field<Parameters>& field : fields) {
    all.push_back(sdk::real(field.name, sdk::no_default, field.help).range(field.low, field.high));
  }
}

}  // namespace

Facts facts_at(const Values& values) {
  if (model_name(values.point()) == "tiger") {
    const TigerParameters tiger = with_fields({}, tiger_fields, values);
    Facts known = facts_of<pomdp::Tiger>(tiger, std::abs(tiger.escape_reward - tiger.tiger_reward));
    known.tiger = tiger;
    return known;
  }
  if (model_name(values.point()) == "rocksample") {
    const RockSampleParameters grid = rocksample_of(values);
    Facts known = facts_of<pomdp::RockSample>(
        grid, std::max({std::abs(grid.good_reward), std::abs(grid.bad_reward),
                        std::abs(grid.exit_reward)}));
    known.rocksample = grid;
    return known;
  }
  return file_facts(values);
}

const pomdp::SparseModel& file_model(const sdk::Arguments& point) try {
  thread_local plugins::detail::LastFile<pomdp::SparseModel> last;
  const std::string path(point.text("file"));
  // Where the point gives a discount, nothing reads that of the model.
  const bool is_given =
      point.has("discount") || (point.has("vary") && point.text("vary") == "discount");
  return last.get(path, is_given ? "given" : "", [&] {
    return pomdp::read_pomdp(path, is_given ? std::optional(1.0) : std::nullopt);
  });
} catch (const pomdp::ReadError& error) {
  throw sdk::InvalidParameter("file", error.what());
}

pomdp::detail::ModelSet built_in_models() {
  constexpr int max_size = pomdp::RockSample::max_size;
  std::vector<sdk::Parameter> all;
  all.push_back(sdk::choice("model", sdk::no_default, {"tiger", "rocksample"},
                            "a built-in model; tiger unless there is a `file`"));
  all.push_back(sdk::file("file", "a model in the .pomdp format"));
  all.push_back(sdk::real("discount", sdk::no_default, "0.95, or the file's").range(0, 1));
  declare_fields(all, tiger_fields);
  all.push_back(sdk::integer("size", sdk::no_default, "rocksample: cells along a side; 7")
                    .range(1, max_size));
  for (const std::string axis : {"x", "y"}) {
    all.push_back(
        sdk::vector("rock_" + axis, sdk::no_default,
                    "rocksample: each rock's " + axis + "; sizes 7, 11 and 15 have standard ones")
            .range(0, max_size - 1));
    all.push_back(sdk::integer("start_" + axis, sdk::no_default,
                               "rocksample: the rover's " + axis + "; the middle of the west side")
                      .range(0, max_size - 1));
  }
  declare_fields(all, rocksample_fields);
  return {.summary = "Tiger, RockSample or a .pomdp file",
          .parameters = all,
          .facts = facts_at,
          .has_laws = true,
          .is_built_in = true,
          .resolve = resolve,
          .add_inputs = add_inputs};
}

}  // namespace twinbench::pomdp_plugin
