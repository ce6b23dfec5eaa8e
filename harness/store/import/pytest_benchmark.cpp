// pytest-benchmark's JSON, from --benchmark-json or --benchmark-save.
#include <fmt/format.h>

#include "store/import/tool_file.hpp"

namespace twinbench::harness {

void read_pytest_benchmark(const Json& root, ToolFile& file) {
  file.look_at("datetime");
  Occasion& occasion =
      file.set_occasion("pytest", require_timestamp("datetime", text_member(root, "datetime")));
  file.look_at("commit_info");
  const Json commit = root.value("commit_info", Json::object());
  // Outside a repository, the id is one of these words.
  if (const std::string id = text_member(commit, "id", "unknown");
      id != "unversioned" && id != "unknown") {
    occasion.commit = id;
    occasion.dirty = flag_member(commit, "dirty");
  }
  file.look_at("machine_info");
  const Json& host = root.at("machine_info");
  const Json cpu = host.value("cpu", Json::object());
  const std::string machine = fmt::format(
      "{} ({} threads)", text_member(cpu, "brand_raw", text_member(cpu, "brand", "").c_str()),
      cpu.value("count", 0));
  file.each_of(root, "benchmarks", [&](const Json& benchmark) {
    file.add({.name = text_member(benchmark, "fullname"),
              .machine = machine,
              .method = "pytest-benchmark",
              .marks = {{"Python", text_member(host, "python_version", "")}}},
             {.value = time_member(member(benchmark, "stats", &Json::is_object, "an object"),
                                   "median")});
  });
}

}  // namespace twinbench::harness
