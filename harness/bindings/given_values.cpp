#include "bindings/given_values.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>
#include <fstream>
#include <twinbench/sdk/npy.hpp>
#include "base/errors.hpp"
#include "base/text.hpp"
#include "spec/axes.hpp"

namespace twinbench::harness {
namespace {

std::vector<double> numbers_in(const StridedArray& array) {
  const ArrayLayout layout{array.layout.name, TWINBENCH_FLOAT64, array.layout.shape};
  std::vector<double> numbers(layout.bytes() / sizeof(double));
  copy_to_host(array,
               StridedArray::in_row_order({layout, reinterpret_cast<std::byte*>(numbers.data())}));
  return numbers;
}

Value read_text_as(const std::string& text, const Parameter& declared) {
  if (declared.is_threads() && lower_case(text) == "all") {
    return {};
  }
  if (declared.kind != TWINBENCH_FILE) {
    return read_value({.kind = Node::Kind::scalar, .text = text}, declared);
  }
  std::string path = std::filesystem::absolute(text.empty() ? "." : text);
  if (const std::string objection = objection_to_input(path); !objection.empty()) {
    throw InputError(objection);
  }
  return path;
}

Value read_array_as(const StridedArray& array, const Parameter& declared) {
  std::vector<double> numbers = numbers_in(array);
  if (declared.kind != TWINBENCH_VECTOR && numbers.size() == 1) {
    const bool is_bool = array.layout.type == TWINBENCH_BOOL8;
    const char* truth = numbers[0] != 0 ? "true" : "false";
    return read_text_as(is_bool ? truth : format_number(numbers[0]), declared);
  }
  if (declared.kind != TWINBENCH_VECTOR || array.layout.shape.size() > 1 || numbers.empty()) {
    throw InputError(
        fmt::format("{} must be {}, not an array of {}", declared.name,
                    declared.kind == TWINBENCH_VECTOR ? "a list of numbers" : "one value",
                    array.layout.describe()));
  }
  if (const std::string violation = range_violation(declared, numbers); !violation.empty()) {
    throw InputError(declared.name + " " + violation);
  }
  return numbers;
}

}  // namespace

GivenFile::GivenFile(const std::string& name, const Offer& offer) {
  const auto* table = std::get_if<CsvText>(&offer);
  path_ = folder_.path() / (name + (table != nullptr ? ".csv" : ".npy"));
  if (table != nullptr) {
    std::ofstream(path_, std::ios::binary) << table->text;
    if (std::error_code error; std::filesystem::file_size(path_, error) != table->text.size()) {
      throw std::runtime_error("cannot write " + path_);
    }
  } else {
    const auto& given = std::get<StridedArray>(offer);
    const HeldArray array = held_copy(given, given.layout.type);
    sdk::write_npy(path_, given.layout.type, given.layout.shape, array.view.bytes());
  }
  // It never changes, and a problem keeps what it has read only of a file that is not brand new.
  std::filesystem::last_write_time(
      path_, std::filesystem::file_time_type::clock::now() - std::chrono::minutes(1));
}

void GivenValues::add(const std::string& name, Offer offer, const Problem& problem,
                      const Implementation& implementation) {
  const Parameter* declared = find_by_name(problem.parameters, name);
  declared = declared != nullptr ? declared : find_by_name(implementation.settings, name);
  auto* array = std::get_if<StridedArray>(&offer);
  const bool is_file = declared != nullptr && declared->kind == TWINBENCH_FILE;
  const bool may_be_input =
      find_by_name(problem.inputs, name) != nullptr ||
      (problem.inputs.empty() && !problem.command.empty() && array != nullptr);
  if (array != nullptr && (is_file || (declared == nullptr && may_be_input))) {
    arrays[name] = std::move(*array);
  } else if (declared == nullptr && may_be_input) {
    throw InputError(fmt::format("the input {} must be an array", quote(name)));
  } else if (declared == nullptr) {
    std::vector<std::string> names = names_of(problem.parameters);
    std::ranges::copy(names_of(implementation.settings), std::back_inserter(names));
    throw InputError(
        fmt::format("{} has no parameter {}{}", problem.name, quote(name), suggest(name, names)));
  } else if (const auto* text = std::get_if<std::string>(&offer)) {
    values[name] = read_text_as(*text, *declared);
  } else if (array != nullptr) {
    values[name] = read_array_as(*array, *declared);
  } else if (is_file) {
    add_file(name, offer);
  } else {
    throw InputError(fmt::format("{} is no file, so it cannot be a table", name));
  }
}

void GivenValues::add_file(const std::string& name, const Offer& offer) {
  files[name] = std::make_shared<const GivenFile>(name, offer);
  values[name] = files[name]->path();
}

void GivenValues::fill_from(const GivenValues& other) {
  for (const auto& entry : other.arrays) {
    if (!values.contains(entry.first)) {
      arrays.insert(entry);
    }
  }
  values.insert(other.values.begin(), other.values.end());
  files.insert(other.files.begin(), other.files.end());
}

std::string GivenValues::in_callers_terms(std::string message) const {
  for (const auto& [name, file] : files) {
    boost::replace_all(message, file->path() + ": ", "the given " + name + ": ");
    boost::replace_all(message, file->path() + ":", "the given " + name + ", line ");
    boost::replace_all(message, file->path(), "the given " + name);
  }
  return message;
}

}  // namespace twinbench::harness
