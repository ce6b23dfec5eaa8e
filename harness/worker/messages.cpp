#include "worker/messages.hpp"

#include <nlohmann/json.hpp>

namespace nlohmann {

template <class Type>
struct adl_serializer<std::optional<Type>> {
  static void to_json(json& node, const std::optional<Type>& value) {
    node = value ? json(*value) : json();
  }
  static void from_json(const json& node, std::optional<Type>& value) {
    value = node.is_null() ? std::nullopt : std::optional(node.get<Type>());
  }
};

template <>
struct adl_serializer<twinbench::sdk::Value> {
  static void to_json(json& node, const twinbench::sdk::Value& value) {
    std::visit(
        [&]<class Type>(const Type& held) {
          if constexpr (!std::is_same_v<Type, std::monostate>) {
            node = held;
          }
        },
        value);
  }
  static void from_json(const json& node, twinbench::sdk::Value& value) {
    if (node.is_boolean()) {
      value = node.get<bool>();
    } else if (node.is_number_integer()) {
      value = node.get<std::int64_t>();
    } else if (node.is_number_float()) {
      value = node.get<double>();
    } else if (node.is_string()) {
      value = node.get<std::string>();
    } else if (node.is_array()) {
      value = node.get<std::vector<double>>();
    }
  }
};

}  // namespace nlohmann

namespace twinbench::harness {

#define TWINBENCH_FIELDS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE
TWINBENCH_FIELDS(Argument, name, kind, value)
TWINBENCH_FIELDS(ArrayLayout, name, type, shape, offset)
TWINBENCH_FIELDS(Check, name, value, limit, detail)
TWINBENCH_FIELDS(Work, count, unit)
TWINBENCH_FIELDS(Cost, bytes, float_operations, double_operations)
TWINBENCH_FIELDS(Memory, host_bytes, device_bytes)
TWINBENCH_FIELDS(Flag, kind, detail)
TWINBENCH_FIELDS(Conditions, cold_cache, pageable, pin_threads)
TWINBENCH_FIELDS(GpuState, throttling, processes, clock_mhz, celsius, link_width, full_link_width,
                 persistent, has_display, partitioned, counts_energy)
TWINBENCH_FIELDS(Gpu, name, compute_capability, driver, cuda, multiprocessors, memory_bytes,
                 clock_mhz, memory_clock_mhz, uuid)
TWINBENCH_FIELDS(Parameter, name, kind, help, default_value, required, is_size, minimum, maximum,
                 choices)
TWINBENCH_FIELDS(Item, name, help, optional, variable_length)
TWINBENCH_FIELDS(Problem, name, summary, revision, parameters, inputs, outputs, checks, metrics,
                 reference, rtol, atol, resolves)
TWINBENCH_FIELDS(Implementation, problem, name, device, summary, settings, repeatable, other_work,
                 same_bits_as, unavailable, command)
TWINBENCH_FIELDS(Plugin, name, version, build, path, problems, implementations)
TWINBENCH_FIELDS(Stage, activity, timeout, grace)
TWINBENCH_FIELDS(DescribeTask, plugin)
TWINBENCH_FIELDS(GpuProbe, gpu, reason, state)
TWINBENCH_FIELDS(ProbeTask, device, wants_state)
TWINBENCH_FIELDS(Resolution, defaults, error, blamed)
TWINBENCH_FIELDS(ResolveTask, plugin, problem, points)
TWINBENCH_FIELDS(Point, problem, parameters, seed)
TWINBENCH_FIELDS(Prepared, inputs, oracle, outputs, declared_outputs, work, cost, rtol, atol)
TWINBENCH_FIELDS(PrepareTask, plugin, point)
TWINBENCH_FIELDS(Pace, compute_calls, total_calls, warm_up, compute_seconds)
TWINBENCH_FIELDS(Snapshot, digest, converged, message, arrays, faults)
TWINBENCH_FIELDS(Visit, declined, resolved_settings, library, start_seconds, setup_seconds,
                 compute_seconds, total_seconds, pace, snapshots, faults, memory, joules, flags)
TWINBENCH_FIELDS(VisitTask, plugin, implementation, scratch, python_path, point, settings, prepared,
                 mode, conditions, gpu, pace, min_time, timeout, housekeeping_timeout, known_keys,
                 wants_arrays)
TWINBENCH_FIELDS(Judgement, checks, metrics, work, cost, advice)
TWINBENCH_FIELDS(CheckTask, plugin, point, prepared, outputs, converged, reference)
#undef TWINBENCH_FIELDS

template <class Message>
std::string Codec<Message>::encode(const Message& message) {
  std::string bytes;
  nlohmann::json::to_cbor(nlohmann::json(message), bytes);
  return bytes;
}

template <class Message>
Message Codec<Message>::decode(std::string_view bytes) {
  return nlohmann::json::from_cbor(bytes).get<Message>();
}

template struct Codec<Stage>;
template struct Codec<DescribeTask>;
template struct Codec<Plugin>;
template struct Codec<ProbeTask>;
template struct Codec<GpuProbe>;
template struct Codec<ResolveTask>;
template struct Codec<std::vector<Resolution>>;
template struct Codec<PrepareTask>;
template struct Codec<Prepared>;
template struct Codec<VisitTask>;
template struct Codec<Visit>;
template struct Codec<CheckTask>;
template struct Codec<Judgement>;

}  // namespace twinbench::harness
