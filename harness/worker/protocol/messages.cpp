#include "worker/protocol/messages.hpp"

#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>
#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

namespace twinbench::harness {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and its members
#define TWINBENCH_FIELD(unused, object, member) archive(object.member);
#define TWINBENCH_FIELDS(Type, ...)                                                       \
  void serialize(auto& archive, Type& object) {                                           \
    BOOST_PP_SEQ_FOR_EACH(TWINBENCH_FIELD, object, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)) \
  }
// NOLINTEND(bugprone-macro-parentheses)

TWINBENCH_FIELDS(Argument, name, kind, value)
TWINBENCH_FIELDS(ArrayLayout, name, type, shape, offset)
TWINBENCH_FIELDS(Check, name, value, limit, detail)
TWINBENCH_FIELDS(Work, count, unit)
TWINBENCH_FIELDS(Cost, bytes, float_operations, double_operations)
TWINBENCH_FIELDS(Memory, host_bytes, device_bytes)
TWINBENCH_FIELDS(Tolerance, rtol, atol)
TWINBENCH_FIELDS(KernelRecord, name, seconds, launches, grid, block, registers, shared_bytes)
TWINBENCH_FIELDS(Screening, candidates, time, seconds, output_bytes)
TWINBENCH_FIELDS(AnswerToCheck, outputs, converged)
TWINBENCH_FIELDS(Flag, kind, detail)
TWINBENCH_FIELDS(Conditions, cold_cache, pageable, pin_threads)
TWINBENCH_FIELDS(GpuState, throttling, processes, clock_mhz, celsius, link_width, full_link_width,
                 persistent, has_display, partitioned, counts_energy)
TWINBENCH_FIELDS(Gpu, name, compute_capability, driver, cuda, multiprocessors, memory_bytes,
                 clock_mhz, memory_clock_mhz, uuid)
TWINBENCH_FIELDS(Parameter, name, kind, help, default_value, required, is_size, is_compiled,
                 is_opt_in, minimum, maximum, choices)
TWINBENCH_FIELDS(Item, name, help, optional, variable_length)
TWINBENCH_FIELDS(Problem, name, summary, revision, parameters, inputs, outputs, checks, metrics,
                 reference, rtol, atol, random, resolves, checks_itself, command)
TWINBENCH_FIELDS(Implementation, problem, name, device, summary, settings, repeatable, other_work,
                 same_bits_as, unavailable, command, knows)
TWINBENCH_FIELDS(Plugin, name, version, build, path, problems, implementations, loads)
TWINBENCH_FIELDS(Stage, activity, timeout, grace)
TWINBENCH_FIELDS(DescribeTask, plugin)
TWINBENCH_FIELDS(ManifestTask, plugin, installation, command)
TWINBENCH_FIELDS(ProblemSource, plugin, installation, declared)
TWINBENCH_FIELDS(Inquiry, problem, implementation, plugin_paths, settings)
TWINBENCH_FIELDS(Lookup, error, is_bad_input, problem, implementation, plugin, threads, help)
TWINBENCH_FIELDS(GpuProbe, gpu, reason, state)
TWINBENCH_FIELDS(ProbeTask, device, wants_state)
TWINBENCH_FIELDS(Resolution, defaults, error, blamed)
TWINBENCH_FIELDS(ResolveTask, problem, points)
TWINBENCH_FIELDS(Point, problem, parameters, seed)
TWINBENCH_FIELDS(Prepared, inputs, oracle, outputs, declared_outputs, work, cost, tolerance)
TWINBENCH_FIELDS(PrepareTask, problem, point)
TWINBENCH_FIELDS(Pace, compute_calls, total_calls, warm_up, compute_seconds)
TWINBENCH_FIELDS(Snapshot, digest, converged, message, arrays, faults, bytes, seconds)
TWINBENCH_FIELDS(Visit, declined, resolved_settings, library, start_seconds, setup_seconds,
                 compute_seconds, total_seconds, pace, snapshots, faults, own_transfers, memory,
                 joules, flags, device_seconds, kernels, no_device_time, error)
TWINBENCH_FIELDS(TrialCall, seed, other_inputs, poisoned, cold, kept, runs)
TWINBENCH_FIELDS(Trial, calls, other_inputs, inspection)
TWINBENCH_FIELDS(VisitTask, plugin, implementation, scratch, installation, point, settings,
                 prepared, mode, conditions, first_core, gpu, pace, trial, screening, device_time,
                 min_time, timeout, housekeeping_timeout, known_keys, wants_arrays)
TWINBENCH_FIELDS(Judgement, checks, metrics, work, cost, advice)
TWINBENCH_FIELDS(CheckTask, problem, point, prepared, answers, reference)
#undef TWINBENCH_FIELDS
#undef TWINBENCH_FIELD

template <class Message>
std::string Codec<Message>::encode(const Message& message) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(message);
  return std::move(bytes).str();
}

template <class Message>
Message Codec<Message>::decode(std::string_view bytes) {
  Message message;
  std::istringstream stream{std::string(bytes)};
  cereal::BinaryInputArchive{stream}(message);
  return message;
}

template struct Codec<Stage>;
template struct Codec<DescribeTask>;
template struct Codec<Plugin>;
template struct Codec<ManifestTask>;
template struct Codec<std::string>;
template struct Codec<Inquiry>;
template struct Codec<Lookup>;
template struct Codec<ProbeTask>;
template struct Codec<GpuProbe>;
template struct Codec<ResolveTask>;
template struct Codec<std::vector<Resolution>>;
template struct Codec<PrepareTask>;
template struct Codec<Prepared>;
template struct Codec<VisitTask>;
template struct Codec<Visit>;
template struct Codec<CheckTask>;
template struct Codec<std::vector<Judgement>>;

}  // namespace twinbench::harness
