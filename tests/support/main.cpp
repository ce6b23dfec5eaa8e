// The main function of every test program, and skipping, which Catch2 2 lacks.
#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <catch2/internal/catch_test_case_registry_impl.hpp>
#include <catch2/internal/catch_test_failure_exception.hpp>
#endif

#include <cstdio>
#include <cstdlib>
#include <set>

namespace twinbench::tests {
namespace {

std::set<std::string> skipped_tests;

}  // namespace

void skip(const std::string& reason) {
  const std::string test = Catch::getResultCapture().getCurrentTestName();
  std::printf("Skipped: %s: %s\n", test.c_str(), reason.c_str());
  skipped_tests.insert(test);
  throw Catch::TestFailureException();  // it ends the test, and records no failure of its own
}

void skip_without_gpu(const std::string& reason) {
  if (const char* required = std::getenv("TWINBENCH_REQUIRE_GPU");
      required != nullptr && *required != '\0') {
    FAIL("TWINBENCH_REQUIRE_GPU is set, but " << reason);
  }
  skip(reason);
}

}  // namespace twinbench::tests

/// Exits with CTest's code for a skip only if every test was skipped, and no check failed.
int main(int count, char** words) {
  constexpr int all_skipped = 77;
  Catch::Session session;
  if (const int outcome = session.run(count, words); outcome != 0) {
    return outcome == all_skipped ? 1 : outcome;  // it counts failures, or the tests of a listing
  }
  const Catch::Config& config = session.config();
  const std::size_t chosen =
      Catch::filterTests(Catch::getAllTestCasesSorted(config), config.testSpec(), config).size();
  return chosen > 0 && twinbench::tests::skipped_tests.size() == chosen ? all_skipped : 0;
}
