// hyperfine's JSON, from --export-json.
#include <algorithm>

#include "store/import/tool_file.hpp"

namespace twinbench::harness {

void read_hyperfine(const Json& root, ToolFile& file) {
  file.set_occasion("hyperfine");
  file.each_of(root, "results", [&](const Json& result) {
    const auto codes = result.value("exit_codes", std::vector<Json>{});
    const auto failure = std::ranges::find_if(codes, [](const Json& code) { return code != 0; });
    ImportedValue value{.value =
                            time_member(result, result.contains("median") ? "median" : "mean")};
    if (failure != codes.end()) {
      value = {.status = Status::failed,
               .reason = failure->is_null() ? "a signal ended it"
                                            : "it exited with code " + failure->dump()};
    }
    file.add({text_member(result, "command"), "", "hyperfine"}, value);
  });
}

}  // namespace twinbench::harness
