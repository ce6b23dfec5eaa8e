// A run's JSON, as `show` and as `import` read it, and Google Benchmark's.
#pragma once

#include <optional>

#include "fuzz/import_reader.hpp"
#include "record/run_json.hpp"

namespace twinbench::tests {

inline bool check_json(const std::string& bytes) {
  const bool imported = check_import(FileInMemory(bytes).path());
  std::string written;
  try {
    written = run_to_json(harness::run_from_json(bytes, "r.json"));
  } catch (const harness::InputError& error) {
    return refusal_naming("r.json", error) || imported;
  }
  require_that(run_to_json(harness::run_from_json(written, "what was written")) == written,
               "a run that is written reads back the same", written);
  return true;
}

inline FuzzedReader json_reader() {
  const std::string run =
      R"({"format":1,"run":{"id":"i","name":"n","started":"2026-01-31T02:00:00Z",
"complete":true,"spec":"s","overrides":["a=1"],"commit":"c","method":1,"machines":[{"host":"h",
"system":"s","memory_bytes":8,"cpu":{"model":"m","instruction_set":"avx2","threads":2,"clock_mhz":9,
"governor":""},"gpu":null}],"plugins":[{"name":"p","version":"1","path":"p","hash":"0","build":""}],
"files":[{"path":"f","hash":"1"}]},"cases":[)";
  const std::string one_case = R"({"name":"p/a","problem":"p","revision":1,"implementation":"a",
"device":"cpu","plugin":0,"machine":0,"seed":4,"calls":5,"parameters":{"n":3,"v":[1,"inf"],"d":"f",
"b":true},"settings":{"threads":1},"status":"passed","reason":"","checks":[{"name":"k","value":0.4,
"limit":6}],"metrics":{"m":"nan"},"digest":"9f","work":{"count":1e6,"unit":"u"},"seconds":{"setup":0,
"compute":{"median":0.1,"low":null,"rounds":[0.1]},"total":{"median":0.2,"high":1,"rounds":[]}},
"speedup":{"baseline":"p/b","compute":{"median":2},"total":{"median":1}},"memory":{"host_bytes":1},
"flags":[{"kind":"k","detail":"d","rounds":[1]}]})";
  return {check_json,
          {run + "]}", run + one_case + "]}",
           R"({"context":{"date":"2026-01-31T02:00:00+01:00","num_cpus":2,"caches":[{"size":32}]},
"benchmarks":[{"name":"a/8","run_type":"iteration","real_time":1.5e3,"time_unit":"us","x":NaN},
{"name":"b_median","run_name":"b","run_type":"aggregate","aggregate_name":"median","real_time":2},
{"name":"c","error_occurred":true,"error_message":"e"},{"name":"d","skipped":true}]})",
           R"({"context":{"date":"01/31/26 02:00:00"},"benchmarks":[{"name":"a","real_time":1},
{"name":"a","real_time":3},{"name":"a_mean","real_time":2},{"name":"a_stddev","real_time":0}]})"},
          {"{",
           "}",
           "[",
           "]",
           ",",
           ":",
           "\"",
           "\\",
           "\\u0000",
           "null",
           "true",
           "-1",
           "0.5",
           "1e308",
           "5e-324",
           "4294967297",
           "18446744073709551615",
           "\"nan\"",
           "NaN",
           "-inf",
           "\"\"",
           "[[[[",
           "_BigO",
           "\xC3"}};
}

}  // namespace twinbench::tests
