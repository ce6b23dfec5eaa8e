// What each step of a problem or an implementation can see and do.
//
// These objects, and the spans and strings that they return, last until the step returns. Asking
// for a name that does not exist, or with the wrong type, throws.
#pragma once

#include <twinbench/plugin.h>
#include <twinbench/sdk/element_types.hpp>
#include <twinbench/sdk/values.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

struct CUstream_st;  // NOLINT(readability-identifier-naming): what a cudaStream_t points to

namespace twinbench::sdk {

using Shape = std::vector<std::int64_t>;

/// The least that any implementation must do in one call. Each case is shown with its share of the
/// device's limit in whichever of these it comes nearest to.
struct Cost {
  double bytes = 0;             ///< read from and written to the device's memory
  double float_operations = 0;  ///< a fused multiply-add is two
  double double_operations = 0;
};

/// The point's parameters and, for an implementation, its settings: one set of names.
class Arguments {
 public:
  explicit Arguments(const TwinbenchCall& call) : call_(&call) {}

  /// False for a parameter that has no default and was not given.
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }

  [[nodiscard]] bool boolean(std::string_view name) const {
    return get(name, TWINBENCH_BOOL, TWINBENCH_BOOL, "a bool").integer != 0;
  }
  [[nodiscard]] std::int64_t integer(std::string_view name) const {
    return get(name, TWINBENCH_INTEGER, TWINBENCH_INTEGER, "an integer").integer;
  }
  [[nodiscard]] double real(std::string_view name) const {
    return get(name, TWINBENCH_REAL, TWINBENCH_REAL, "a real").real;
  }
  /// A choice, a text, or a file's absolute path.
  [[nodiscard]] std::string_view text(std::string_view name) const {
    return get(name, TWINBENCH_CHOICE, TWINBENCH_FILE, "text").text;
  }
  /// A vector as the spec gave it. A single number stands for that number throughout.
  [[nodiscard]] std::span<const double> vector(std::string_view name) const {
    const TwinbenchValue& value = get(name, TWINBENCH_VECTOR, TWINBENCH_VECTOR, "a vector");
    return {value.numbers, static_cast<std::size_t>(value.count)};
  }

  /// The call as the C interface has it, for `find_feature` and whatever is not wrapped here.
  [[nodiscard]] const TwinbenchCall& abi() const { return *call_; }

 protected:
  [[nodiscard]] const TwinbenchHost& host() const { return *call_->host; }

  void set_value(const std::string& name, const Value& value) const {
    const TwinbenchValue abi_value = detail::to_abi(name.c_str(), value);
    host().set_value(call_, &abi_value);
  }

  /// A host that does not know costs is not told.
  void declare_cost(const Cost& cost) const {
    if (host().size > offsetof(TwinbenchHost, set_cost)) {
      host().set_cost(call_, cost.bytes, cost.float_operations, cost.double_operations);
    }
  }

 private:
  [[nodiscard]] const TwinbenchValue* find(std::string_view name) const {
    const TwinbenchValue* value = detail::find_named(call_->parameters, name);
    return value != nullptr ? value : detail::find_named(call_->settings, name);
  }

  [[nodiscard]] const TwinbenchValue& get(std::string_view name, int first_kind, int last_kind,
                                          const char* wanted) const {
    const TwinbenchValue* value = find(name);
    if (value == nullptr) {
      throw std::invalid_argument("no parameter or setting '" + std::string(name) +
                                  "' has a value");
    }
    if (value->kind < first_kind || value->kind > last_kind) {
      throw std::invalid_argument("'" + std::string(name) + "' is not " + wanted);
    }
    return *value;
  }

  const TwinbenchCall* call_;
};

namespace detail {

inline const TwinbenchArray& get_array(const TwinbenchArray* const* list, std::string_view name) {
  const TwinbenchArray* array = find_named(list, name);
  if (array == nullptr) {
    throw std::invalid_argument("this step has no array '" + std::string(name) + "'");
  }
  return *array;
}

inline std::size_t element_count(std::span<const std::int64_t> shape) {
  std::size_t count = 1;
  for (const std::int64_t extent : shape) {
    count *= static_cast<std::size_t>(extent);
  }
  return count;
}

inline std::span<const std::int64_t> shape_of(const TwinbenchArray& array) {
  return {array.shape, static_cast<std::size_t>(array.rank)};
}

template <class Element>
std::span<Element> elements(const TwinbenchArray* const* list, std::string_view name) {
  const TwinbenchArray& array = get_array(list, name);
  if (array.type != type_code<Element>) {
    throw std::invalid_argument("'" + std::string(name) + "' holds " +
                                std::string(element_type(array.type).name) + ", not " +
                                std::string(element_type(type_code<Element>).name));
  }
  return {static_cast<Element*>(array.data), element_count(shape_of(array))};
}

}  // namespace detail

/// Arguments, and the shapes of the point's arrays.
class Shapes : public Arguments {
 public:
  using Arguments::Arguments;

  [[nodiscard]] bool has_input(std::string_view name) const {
    return detail::find_named(abi().inputs, name) != nullptr;
  }
  [[nodiscard]] bool has_output(std::string_view name) const {
    return detail::find_named(abi().outputs, name) != nullptr;
  }
  [[nodiscard]] std::span<const std::int64_t> shape(std::string_view name) const {
    return detail::shape_of(
        detail::get_array(has_input(name) ? abi().inputs : abi().outputs, name));
  }
};

/// Given to a problem's `resolve`.
class Resolution : public Arguments {
 public:
  using Arguments::Arguments;

  /// Gives a default that depends on other parameters. Call it whether or not the spec gave a
  /// value: the spec's wins, and is left out of case names where it equals the default.
  /// Later steps see it, but this one does not.
  void set_default(const std::string& name, const Value& value) const { set_value(name, value); }
};

/// Given to a problem's `prepare`.
class Preparation : public Arguments {
 public:
  using Arguments::Arguments;

  [[nodiscard]] std::uint64_t seed() const { return abi().seed; }

  /// These are false where a binding's `load` will not read the arrays, so that their making can be
  /// skipped. The inputs must be added in any case.
  [[nodiscard]] bool needs_oracle() const { return needs(TWINBENCH_ORACLE); }
  [[nodiscard]] bool needs_input_values() const { return needs(TWINBENCH_INPUT_VALUES); }

  /// Returns zeroed elements to fill.
  template <class Element>
  [[nodiscard]] std::span<Element> add_input(const std::string& name, const Shape& shape) const {
    return add<Element>(host().add_input, name, shape);
  }

  /// As `add_input`, for an array that only the checks see.
  template <class Element>
  [[nodiscard]] std::span<Element> add_oracle(const std::string& name, const Shape& shape) const {
    return add<Element>(host().add_oracle, name, shape);
  }

  template <class Element>
  void add_output(const std::string& name, const Shape& shape) const {
    host().add_output(&abi(), name.c_str(), detail::type_code<Element>,
                      static_cast<std::int32_t>(shape.size()), shape.data());
  }

  /// Replaces the problem's tolerance against its reference, for this point.
  void set_tolerance(double rtol, double atol) const { host().set_tolerance(&abi(), rtol, atol); }

  void set_work(double count, const std::string& unit) const {
    host().set_work(&abi(), count, unit.c_str());
  }

  void set_cost(const Cost& cost) const { declare_cost(cost); }

 private:
  [[nodiscard]] bool needs(std::uint32_t part) const {
    return abi().size <= offsetof(TwinbenchCall, unused) || (abi().unused & part) == 0;
  }

  template <class Element>
  [[nodiscard]] std::span<Element> add(decltype(TwinbenchHost::add_input) adder,
                                       const std::string& name, const Shape& shape) const {
    void* data = adder(&abi(), name.c_str(), detail::type_code<Element>,
                       static_cast<std::int32_t>(shape.size()), shape.data());
    if (data == nullptr) {
      throw std::runtime_error("the host refused the array '" + name + "'");
    }
    return {static_cast<Element*>(data), detail::element_count(shape)};
  }
};

/// Given to a problem's `admit`, with the inputs that a caller of `load` gave.
class Admission : public Shapes {
 public:
  using Shapes::Shapes;

  /// Empty for one that was not given, or that is on the GPU.
  template <class Element>
  [[nodiscard]] std::span<const Element> input(std::string_view name) const {
    const TwinbenchArray* array = detail::find_named(abi().inputs, name);
    return array != nullptr && array->data != nullptr
               ? detail::elements<const Element>(abi().inputs, name)
               : std::span<const Element>();
  }
};

/// Given to a problem's `check`. Every array is on the host.
class Checking : public Shapes {
 public:
  using Shapes::Shapes;

  [[nodiscard]] std::uint64_t seed() const { return abi().seed; }

  /// False if the implementation said that it fell short of the accuracy asked for.
  [[nodiscard]] bool converged() const { return abi().outcome == TWINBENCH_DONE; }

  template <class Element>
  [[nodiscard]] std::span<const Element> input(std::string_view name) const {
    return detail::elements<const Element>(abi().inputs, name);
  }
  template <class Element>
  [[nodiscard]] std::span<const Element> output(std::string_view name) const {
    return detail::elements<const Element>(abi().outputs, name);
  }
  template <class Element>
  [[nodiscard]] std::span<const Element> oracle(std::string_view name) const {
    return detail::elements<const Element>(abi().oracle, name);
  }

  /// The check passes if `value <= limit`.
  void add_check(const std::string& name, double value, double limit,
                 const std::string& detail = {}) const {
    host().add_check(&abi(), name.c_str(), value, limit, detail.c_str());
  }

  /// `value` is an integer, a real or a vector.
  void add_metric(const std::string& name, const Value& value) const {
    const TwinbenchValue abi_value = detail::to_abi(name.c_str(), value);
    host().add_metric(&abi(), &abi_value);
  }

  /// For work that depends on the outputs. It replaces what `prepare` said.
  void set_work(double count, const std::string& unit) const {
    host().set_work(&abi(), count, unit.c_str());
  }

  /// Likewise.
  void set_cost(const Cost& cost) const { declare_cost(cost); }

  /// Where no check applies to this point, says what would make one apply.
  void explain_unchecked(const std::string& advice) const {
    host().set_message(&abi(), advice.c_str());
  }
};

/// Given to an implementation's constructor.
class Setup : public Shapes {
 public:
  using Shapes::Shapes;

  /// The `cudaStream_t` to work on, for a "cuda" implementation.
  [[nodiscard]] CUstream_st* stream() const { return static_cast<CUstream_st*>(abi().stream); }

  /// Records what a setting such as "auto" came to.
  void resolve_setting(const std::string& name, const Value& value) const {
    set_value(name, value);
  }

  /// Says that this implementation does not give an optional output.
  void omit_output(const std::string& name) const { host().omit_output(&abi(), name.c_str()); }
};

/// Given to an implementation's `run`. Inputs and outputs are on the implementation's device.
class Call : public Shapes {
 public:
  using Shapes::Shapes;

  [[nodiscard]] std::uint64_t seed() const { return abi().seed; }

  /// The `cudaStream_t` to work on, for a "cuda" implementation. There is no need to wait for it.
  [[nodiscard]] CUstream_st* stream() const { return static_cast<CUstream_st*>(abi().stream); }

  template <class Element>
  [[nodiscard]] std::span<const Element> input(std::string_view name) const {
    return detail::elements<const Element>(abi().inputs, name);
  }
  template <class Element>
  [[nodiscard]] std::span<Element> output(std::string_view name) const {
    return detail::elements<Element>(abi().outputs, name);
  }

  /// Says that this call filled only the first `length` of an output's first dimension.
  void set_length(const std::string& output, std::int64_t length) const {
    host().set_length(&abi(), output.c_str(), length);
  }

  /// Says that the outputs are valid but short of the accuracy asked for.
  void report_unconverged(const std::string& reason) const {
    host().set_message(&abi(), reason.c_str());
    converged_ = false;
  }

  [[nodiscard]] bool converged() const { return converged_; }

 private:
  mutable bool converged_ = true;
};

/// Given to an implementation's own `upload` or `download`.
class Transfer : public Call {
 public:
  using Call::Call;

  /// In `upload`: where an input comes from, and where on the device it goes.
  template <class Element>
  [[nodiscard]] std::span<const Element> host_input(std::string_view name) const {
    return detail::elements<const Element>(abi().host_inputs, name);
  }
  template <class Element>
  [[nodiscard]] std::span<Element> device_input(std::string_view name) const {
    return detail::elements<Element>(abi().inputs, name);
  }

  /// In `download`: where an output goes.
  template <class Element>
  [[nodiscard]] std::span<Element> host_output(std::string_view name) const {
    return detail::elements<Element>(abi().host_outputs, name);
  }
};

}  // namespace twinbench::sdk
