#include "record/run_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/text.hpp"
#include "record/json.hpp"
#include "record/json_outline.hpp"
#include "record/run_fields.hpp"

namespace twinbench::harness {
namespace {

template <class Type>
concept Plain = std::is_integral_v<Type> || std::is_same_v<Type, std::string>;

class Writer {
 public:
  /// `fields` serves the reader too, and so takes what it only reads here as mutable.
  template <class Struct>
  static Json write(const Struct& object) {
    Writer writer;
    fields(writer, const_cast<Struct&>(object));
    return std::move(writer.object_);
  }
  template <Plain Type>
  static Json write(const Type& plain) {
    return plain;
  }
  static Json write(const double& number) { return value_to_json(number); }
  static Json write(const Status& status) { return status_name(status); }
  static Json write(const Cause& cause) { return cause_names.at(static_cast<std::size_t>(cause)); }
  static Json write(const Contrast& contrast) {
    return contrast_names.at(static_cast<std::size_t>(contrast));
  }
  static Json write(const Values& values) { return values_to_json(values); }
  template <class Type>
  static Json write(const std::optional<Type>& maybe) {
    return maybe ? write(*maybe) : Json();
  }
  template <class Type>
  static Json write(const std::vector<Type>& items) {
    Json list = Json::array();
    for (const Type& item : items) {
      list.push_back(write(item));
    }
    return list;
  }

  void operator()(const char* key, const auto& member) { object_[key] = write(member); }
  void optional(const char* key, const auto& member) { (*this)(key, member); }
  void added(const char* key, const auto& member, bool present) {
    if (present) {
      (*this)(key, member);
    }
  }

 private:
  Json object_ = Json::object();
};

/// Reading needs no order of keys, and an ordered object copies its members each time it grows.
using Parsed = nlohmann::json;

void expect(bool holds, const char* wanted) {
  if (!holds) {
    throw std::invalid_argument(fmt::format("expected {}", wanted));
  }
}

template <class Whole>
Whole whole_number(const Parsed& node) {
  const auto narrow = [](auto number) {
    expect(std::in_range<Whole>(number), number < 1 ? "a larger number" : "a smaller number");
    return static_cast<Whole>(number);
  };
  if (node.is_number_unsigned()) {
    return narrow(node.get<std::uint64_t>());
  }
  // Other programs may write a whole number as 1.0.
  const double real = node.is_number_float() ? node.get<double>() : 0;
  expect(node.is_number() && real == std::floor(real) && std::abs(real) <= 0x1p53,
         "a whole number");
  return narrow(node.get<std::int64_t>());
}

template <class Enum>
Enum named_value(const Parsed& node, std::span<const std::string_view> names, const char* wanted) {
  const auto found = std::ranges::find(names, node.get<std::string>());
  expect(found != names.end(), wanted);
  return static_cast<Enum>(found - names.begin());
}

/// Release 0.1.0 stored the cause of a failure only in these words of its reason.
Cause cause_in_words(const std::string& reason) {
  if (reason.find("was killed by SIG") != std::string::npos) {
    return Cause::killed;
  }
  return reason.starts_with("timed out") ? Cause::timeout : Cause::error;
}

class Reader {
 public:
  explicit Reader(const Parsed& object) : object_(object) {
    expect(object.is_object(), "an object");
  }

  template <class Struct>
  static void read(const Parsed& node, Struct& object) {
    Reader reader(node);
    fields(reader, object);
  }
  template <Plain Type>
  static void read(const Parsed& node, Type& plain) {
    if constexpr (std::is_same_v<Type, bool> || std::is_same_v<Type, std::string>) {
      node.get_to(plain);
    } else {
      plain = whole_number<Type>(node);
    }
  }
  static void read(const Parsed& node, double& number) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (node.is_number()) {
      node.get_to(number);
    } else if (node == "inf" || node == "-inf") {
      number = node == "inf" ? infinity : -infinity;
    } else {
      number = node == "nan" ? std::numeric_limits<double>::quiet_NaN() : node.get<double>();
    }
  }
  static void read(const Parsed& node, Status& status) {
    status = named_value<Status>(node, status_names, "a status");
  }
  static void read(const Parsed& node, Cause& cause) {
    cause = named_value<Cause>(node, cause_names, "a cause");
  }
  static void read(const Parsed& node, Contrast& contrast) {
    contrast = named_value<Contrast>(node, contrast_names, "a verdict");
  }
  static void read(const Parsed& node, CaseRecord& record) {
    Reader reader(node);
    fields(reader, record);
    if (record.status == Status::failed && record.cause == Cause::none) {
      record.cause = cause_in_words(record.reason);
    }
  }
  static void read(const Parsed& node, Values& values) {
    expect(node.is_object(), "an object");
    for (const auto& [name, given] : node.items()) {
      Value& value = values[name];
      if (given.is_boolean()) {
        value = given.get<bool>();
      } else if (given.is_number_integer()) {
        read(given, value.emplace<std::int64_t>());
      } else if (given.is_array()) {
        read(given, value.emplace<std::vector<double>>());
      } else if (given.is_string() && given != "nan" && given != "inf" && given != "-inf") {
        value = given.get<std::string>();
      } else {
        read(given, value.emplace<double>());
      }
    }
  }
  template <class Type>
  static void read(const Parsed& node, std::optional<Type>& maybe) {
    if (!node.is_null()) {
      read(node, maybe.emplace());
    }
  }
  template <class Type>
  static void read(const Parsed& node, std::vector<Type>& items) {
    expect(node.is_array(), "a list");
    for (const Parsed& item : node) {
      read(item, items.emplace_back());
    }
  }

  void operator()(const char* key, auto& member) const {
    try {
      expect(object_.contains(key), "this key");
      read(object_[key], member);
    } catch (const std::exception& error) {
      throw RunJsonError(fmt::format("{}: {}", key, error.what()), key);
    }
  }
  void optional(const char* key, auto& member) const {
    if (object_.contains(key)) {
      (*this)(key, member);
    }
  }
  void added(const char* key, auto& member, bool /*present*/) const { optional(key, member); }

 private:
  const Parsed& object_;
};

template <class Struct>
std::string to_text(const Struct& object, int indent) {
  return Writer::write(object).dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <class Struct>
Struct from_text(std::string_view text, const std::string& source) {
  try {
    Struct object;
    refuse_deep_json(text);
    Reader::read(Parsed::parse(text), object);
    return object;
  } catch (const std::exception& error) {
    const auto* within = dynamic_cast<const RunJsonError*>(&error);
    throw RunJsonError(
        fmt::format("{}: cannot be read as a twinbench run: {}", source, printable(error.what())),
        within != nullptr ? within->key : "");
  }
}

}  // namespace

std::string run_to_json(const RunRecord& run) {
  return to_text(run, 1) + '\n';
}

RunRecord run_from_json(std::string_view text, const std::string& source) {
  return from_text<RunRecord>(text, source);
}

std::string header_to_json(const RunHeader& header) {
  return to_text(header, -1);
}

RunHeader header_from_json(std::string_view text, const std::string& source) {
  return from_text<RunHeader>(text, source);
}

std::string case_to_json(const CaseRecord& record) {
  return to_text(record, -1);
}

CaseRecord case_from_json(std::string_view text, const std::string& source) {
  return from_text<CaseRecord>(text, source);
}

std::string pairing_to_json(const Pairing& pairing) {
  return to_text(pairing, -1);
}

Pairing pairing_from_json(std::string_view text) {
  return from_text<Pairing>(text, "the store");
}

}  // namespace twinbench::harness
