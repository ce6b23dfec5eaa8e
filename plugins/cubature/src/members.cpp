#include "members.hpp"

#include <twinbench/cubature/plugin.hpp>
#include <twinbench/plugin_common/batch.hpp>

#include <algorithm>
#include <list>

namespace twinbench::cubature::detail {
namespace {

constexpr int most_varied_elements = 32;

std::vector<std::string> variable_names(const std::vector<sdk::Parameter>& parameters) {
  std::vector<std::string> names;
  for (const sdk::Parameter& parameter : parameters) {
    if (parameter.kind == TWINBENCH_INTEGER || parameter.kind == TWINBENCH_REAL) {
      names.push_back(parameter.name);
    }
    const auto* usual = std::get_if<std::vector<double>>(&parameter.default_value);
    const std::size_t elements = usual != nullptr ? usual->size() : most_varied_elements;
    for (std::size_t element = 1; parameter.kind == TWINBENCH_VECTOR && element <= elements;
         ++element) {
      names.push_back(parameter.name + std::to_string(element));
    }
  }
  return names;
}

/// A copy of a point, in which the varied numbers can be replaced.
class MemberPoint {
 public:
  explicit MemberPoint(const sdk::Arguments& point)
      : point_(point), sets_(plugins::detail::parameter_sets_of(point)), call_(point.abi()) {
    for (const TwinbenchValue* const* given = call_.parameters; *given != nullptr; ++given) {
      TwinbenchValue& own = values_.emplace_back(**given);
      pointers_.push_back(&own);
      if (own.kind == TWINBENCH_VECTOR && own.count <= most_varied_elements) {
        std::vector<double>& numbers = vectors_.emplace_back(own.numbers, own.numbers + own.count);
        own.numbers = numbers.data();
        for (std::size_t element = 0; element < numbers.size(); ++element) {
          link(own.name + std::to_string(element + 1), &numbers[element], nullptr);
        }
      } else if (own.kind == TWINBENCH_INTEGER || own.kind == TWINBENCH_REAL) {
        link(own.name, &own.real, own.kind == TWINBENCH_INTEGER ? &own.integer : nullptr);
      }
    }
    pointers_.push_back(nullptr);
    call_.parameters = pointers_.data();
  }

  MemberPoint(const MemberPoint&) = delete;
  MemberPoint& operator=(const MemberPoint&) = delete;

  [[nodiscard]] bool varies_anything() const { return !links_.empty(); }

  sdk::Arguments of(std::size_t member) {
    for (const auto& [column, real, whole] : links_) {
      *real = column[member];
      if (whole != nullptr) {
        *whole = static_cast<std::int64_t>(*real);
      }
    }
    return sdk::Arguments(call_);
  }

 private:
  struct Link {
    std::span<const double> column;
    double* real;
    std::int64_t* whole;
  };

  void link(const std::string& name, double* real, std::int64_t* whole) {
    if (const std::vector<double>* column = sets_ ? sets_->find(name) : nullptr) {
      links_.push_back({*column, real, whole});
    } else if (point_.has("vary") && point_.text("vary") == name) {
      links_.push_back({point_.vector("values"), real, whole});
    }
  }

  sdk::Arguments point_;
  std::shared_ptr<const plugins::detail::ParameterSets> sets_;
  TwinbenchCall call_;
  std::list<TwinbenchValue> values_;
  std::list<std::vector<double>> vectors_;
  std::vector<const TwinbenchValue*> pointers_;
  std::vector<Link> links_;
};

}  // namespace

bool takes_batches(const std::vector<sdk::Parameter>& parameters) {
  return !variable_names(parameters).empty() &&
         std::ranges::none_of(parameters, [](const sdk::Parameter& own) {
           return own.name == "vary" || own.name == "values" || own.name == "parameter_sets";
         });
}

void add_member_parameters(std::vector<sdk::Parameter>& parameters) {
  plugins::add_batch_parameters(parameters, variable_names(parameters));
  sdk::Parameter& vary = *std::ranges::find(parameters, "vary", &sdk::Parameter::name);
  vary = vary.opt_in();
  parameters.push_back(plugins::detail::parameter_sets_parameter());
}

void check_members(const sdk::Arguments& point, std::span<const sdk::Parameter> own) {
  plugins::check_batch(point, own);
  const char* blamed = point.has("vary") ? "values" : "parameter_sets";
  if (batch_size(point) > BatchResult::max_members) {
    throw sdk::InvalidParameter(blamed, "a batch has at most 2^24 members");
  }
  if (point.has("vary") &&
      !std::ranges::all_of(point.vector("values"), [](double one) { return std::isfinite(one); })) {
    throw sdk::InvalidParameter("values", "every one of values must be finite");
  }
  if (batch_size(point) > 0 && !MemberPoint(point).varies_anything()) {
    throw sdk::InvalidParameter(
        point.has("vary") ? "vary" : blamed,
        "this point has no such number to vary; give the parameter a value too");
  }
}

std::size_t batch_size(const sdk::Arguments& point) {
  return point.has("vary") || point.has("parameter_sets") ? plugins::value_count(point) : 0;
}

void each_member(const sdk::Arguments& point, std::size_t members,
                 const std::function<void(const sdk::Arguments&)>& visit) {
  if (members == 0) {
    visit(point);
    return;
  }
  MemberPoint own(point);
  for (std::size_t member = 0; member < members; ++member) {
    visit(own.of(member));
  }
}

}  // namespace twinbench::cubature::detail
