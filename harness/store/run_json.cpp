#include "store/run_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/value_json.hpp"
#include "store/json_outline.hpp"

namespace twinbench::harness {
namespace {

// Each struct's fields are listed once, for writing and reading alike. `field` takes a key and a
// member; `field.optional` is for a key that a reader can do without, and `field.added` for one
// that is written only if it says something, so that a run without it is written back unchanged.

void fields(auto& field, Check& check) {
  field("name", check.name);
  field("value", check.value);
  field("limit", check.limit);
  bool passed = check.passed();
  field.optional("passed", passed);
  field.optional("detail", check.detail);
}

void fields(auto& field, Work& work) {
  field("count", work.count);
  field("unit", work.unit);
}

void fields(auto& field, Cost& cost) {
  field("bytes", cost.bytes);
  field("float_operations", cost.float_operations);
  field("double_operations", cost.double_operations);
}

void fields(auto& field, Share& share) {
  field("resource", share.resource);
  field("rate", share.rate);
  field("limit", share.limit);
  double fraction = share.fraction();
  field.optional("fraction", fraction);
}

void fields(auto& field, Memory& memory) {
  field.optional("host_bytes", memory.host_bytes);
  field.optional("device_bytes", memory.device_bytes);
}

void fields(auto& field, Flag& flag) {
  field("kind", flag.kind);
  field("detail", flag.detail);
  field("rounds", flag.rounds);
}

void fields(auto& field, Limit& limit) {
  field("name", limit.name);
  field("device", limit.device);
  field("measured", limit.measured);
  field("seconds", limit.seconds);
  field("work", limit.work);
  field.optional("cost", limit.cost);
  field.optional("disturbed", limit.disturbed);
}

void fields(auto& field, Estimate& estimate) {
  field("median", estimate.median);
  field.optional("low", estimate.low);
  field.optional("high", estimate.high);
}

void fields(auto& field, Timing& timing) {
  fields(field, timing.estimate);
  field("rounds", timing.rounds);
}

void fields(auto& field, Seconds& seconds) {
  field("setup", seconds.setup);
  field.added("start", seconds.start, seconds.start != 0);
  field("compute", seconds.compute);
  field("total", seconds.total);
}

void fields(auto& field, Speedup& speedup) {
  field("baseline", speedup.baseline);
  field("compute", speedup.compute);
  field("total", speedup.total);
}

void fields(auto& field, CaseRecord& record) {
  field("name", record.name);
  field("problem", record.problem);
  field("revision", record.revision);
  field("implementation", record.implementation);
  field("device", record.device);
  field("plugin", record.plugin);
  field("machine", record.machine);
  field.optional("point", record.point);
  field("seed", record.seed);
  field("calls", record.calls);
  field("parameters", record.parameters);
  field("settings", record.settings);
  field.added("conditions", record.conditions, !record.conditions.empty());
  field("status", record.status);
  field("reason", record.reason);
  field.optional("tolerated", record.tolerated);
  field.optional("other_work", record.other_work);
  field.optional("library", record.library);
  field("checks", record.checks);
  field("metrics", record.metrics);
  field("digest", record.digest);
  field.optional("work", record.work);
  field.optional("seconds", record.seconds);
  field.optional("speedup", record.speedup);
  field.added("cost", record.cost, record.cost.has_value());
  field.added("share", record.share, record.share.has_value());
  field.added("memory", record.memory, record.memory.host_bytes || record.memory.device_bytes);
  field.added("joules", record.joules, record.joules.has_value());
  field.added("flags", record.flags, !record.flags.empty());
}

void fields(auto& field, Cpu& cpu) {
  field("model", cpu.model);
  field("instruction_set", cpu.instruction_set);
  field("threads", cpu.threads);
  field("clock_mhz", cpu.clock_mhz);
  field("governor", cpu.governor);
}

void fields(auto& field, Gpu& gpu) {
  field("name", gpu.name);
  field("compute_capability", gpu.compute_capability);
  field("driver", gpu.driver);
  field("cuda", gpu.cuda);
  field("multiprocessors", gpu.multiprocessors);
  field("memory_bytes", gpu.memory_bytes);
  field("clock_mhz", gpu.clock_mhz);
  field("memory_clock_mhz", gpu.memory_clock_mhz);
  field.added("uuid", gpu.uuid, !gpu.uuid.empty());
}

void fields(auto& field, Machine& machine) {
  field("host", machine.host);
  field("system", machine.system);
  field("memory_bytes", machine.memory_bytes);
  field("cpu", machine.cpu);
  field.optional("gpu", machine.gpu);
  field.added("limits", machine.limits, !machine.limits.empty());
}

void fields(auto& field, PluginRecord& plugin) {
  field("name", plugin.name);
  field("version", plugin.version);
  field("path", plugin.path);
  field("hash", plugin.hash);
  field("build", plugin.build);
}

void fields(auto& field, FileRecord& file) {
  field("path", file.path);
  field("hash", file.hash);
  field.added("base64", file.base64, file.base64.has_value());
}

void fields(auto& field, Shard& shard) {
  field("index", shard.index);
  field("count", shard.count);
  field.optional("submission", shard.submission);
  if (shard.index < 1 || shard.index > shard.count || shard.count > most_shards) {
    throw std::invalid_argument(
        fmt::format("there is no shard {} of {}", shard.index, shard.count));
  }
}

void fields(auto& field, Join& join) {
  field.optional("submission", join.submission);
  field("shards", join.shards);
}

void fields(auto& field, RunHeader& header) {
  field("id", header.id);
  field("name", header.name);
  field("started", header.started);
  field("complete", header.complete);
  field("spec", header.spec);
  field.optional("spec_path", header.spec_path);
  field("overrides", header.overrides);
  field.optional("only", header.only);
  field.optional("check_only", header.check_only);
  field("commit", header.commit);
  field.optional("dirty", header.dirty);
  field("method", header.method);
  field.optional("version", header.version);
  field.optional("compiler", header.compiler);
  field("machines", header.machines);
  field("plugins", header.plugins);
  field.optional("files", header.files);
  field.added("reproduces", header.reproduces, !header.reproduces.empty());
  field.added("shard", header.shard, header.shard.has_value());
  field.added("join", header.join, header.join.has_value());
}

void fields(auto& field, RunRecord& run) {
  int format = run_format;
  field("format", format);
  if (format != run_format) {
    throw std::invalid_argument(fmt::format(
        "it has format {}, and this twinbench reads format {}; upgrade it", format, run_format));
  }
  field("run", run.header);
  field("cases", run.cases);
}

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

void expect(bool holds, const char* wanted) {
  if (!holds) {
    throw std::invalid_argument(fmt::format("expected {}", wanted));
  }
}

template <class Whole>
Whole whole_number(const Json& node) {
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

class Reader {
 public:
  explicit Reader(const Json& object) : object_(object) { expect(object.is_object(), "an object"); }

  template <class Struct>
  static void read(const Json& node, Struct& object) {
    Reader reader(node);
    fields(reader, object);
  }
  template <Plain Type>
  static void read(const Json& node, Type& plain) {
    if constexpr (std::is_same_v<Type, bool> || std::is_same_v<Type, std::string>) {
      node.get_to(plain);
    } else {
      plain = whole_number<Type>(node);
    }
  }
  static void read(const Json& node, double& number) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (node == "inf" || node == "-inf") {
      number = node == "inf" ? infinity : -infinity;
    } else {
      number = node == "nan" ? std::numeric_limits<double>::quiet_NaN() : node.get<double>();
    }
  }
  static void read(const Json& node, Status& status) {
    const auto* found = std::ranges::find(status_names, node.get<std::string>());
    expect(found != status_names.end(), "a status");
    status = static_cast<Status>(found - status_names.begin());
  }
  static void read(const Json& node, Values& values) {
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
  static void read(const Json& node, std::optional<Type>& maybe) {
    if (!node.is_null()) {
      read(node, maybe.emplace());
    }
  }
  template <class Type>
  static void read(const Json& node, std::vector<Type>& items) {
    expect(node.is_array(), "a list");
    for (const Json& item : node) {
      read(item, items.emplace_back());
    }
  }

  void operator()(const char* key, auto& member) const {
    try {
      expect(object_.contains(key), "this key");
      read(object_[key], member);
    } catch (const std::exception& error) {
      throw std::invalid_argument(fmt::format("{}: {}", key, error.what()));
    }
  }
  void optional(const char* key, auto& member) const {
    if (object_.contains(key)) {
      (*this)(key, member);
    }
  }
  void added(const char* key, auto& member, bool /*present*/) const { optional(key, member); }

 private:
  const Json& object_;
};

template <class Struct>
std::string to_text(const Struct& object, int indent) {
  return Writer::write(object).dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <class Struct>
Struct from_text(std::string_view text, const std::string& source) {
  try {
    if (is_nested_too_deep(text)) {
      throw std::invalid_argument(fmt::format("it is nested more than {} deep", deepest_json));
    }
    Struct object;
    Reader::read(Json::parse(text), object);
    return object;
  } catch (const std::exception& error) {
    throw InputError(
        fmt::format("{}: cannot be read as a twinbench run: {}", source, printable(error.what())));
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

}  // namespace twinbench::harness
