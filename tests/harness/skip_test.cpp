// Skipping, as this very program does it for its hidden tests.
#include <sys/wait.h>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace twinbench::tests {
namespace {

harness::Captured run_hidden(const std::string& tags, const char* require_gpu = "") {
  constexpr double patience = 120;
  return harness::capture({.command = {std::filesystem::read_symlink("/proc/self/exe"), tags},
                           .environment = {{"TWINBENCH_REQUIRE_GPU", require_gpu}}},
                          patience);
}

}  // namespace

TEST_CASE("a hidden test that lacks a GPU", "[.skips]") {
  skip_without_gpu("there is no GPU");
}

TEST_CASE("a hidden test that fails before it is skipped", "[.fails-and-skips]") {
  FAIL_CHECK("this must count");
  skip("too late");
}

TEST_CASE("a hidden test that comes later", "[.later]") {
  WARN("the later test ran");
}

TEST_CASE("a skip hides no failure and drops no test, and a required GPU is not skipped") {
  CHECK(WEXITSTATUS(run_hidden("[skips]").status) == 77);
  const harness::Captured both = run_hidden("[skips],[later]");
  CHECK(both.status == 0);
  CHECK_THAT(both.out, mentions("the later test ran"));
  for (const harness::Captured& failed :
       {run_hidden("[fails-and-skips]"), run_hidden("[skips]", "1")}) {
    CHECK((failed.status != 0 && WEXITSTATUS(failed.status) != 77));
  }
}

}  // namespace twinbench::tests
