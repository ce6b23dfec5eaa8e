#include "store/store.hpp"
#include "base/errors.hpp"
#include "record/run_json.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace twinbench::harness {

using tests::mentions;

TEST_CASE("a store from a later release, or another program's database, is refused untouched") {
  const tests::Workspace space;
  const auto path = space.path("store.db");
  CHECK(Store(path, true).runs().empty());
  for (const auto& [change, message] :
       {std::pair{"PRAGMA user_version = 99", "schema version 99"},
        std::pair{"PRAGMA application_id = 5", "not a twinbench store"}}) {
    Database(path, false).execute(change);
    const std::string before = read_system_file(path);
    CHECK_THROWS_WITH(Store(path, true), mentions(message));
    CHECK(read_system_file(path) == before);
  }
}

TEST_CASE("a point's cases are stored all together or not at all") {
  const tests::Workspace space;
  const Store store(space.path("store.db"), true);
  RunHeader header;
  header.id = "one";
  store.put_header(header);
  store.add_cases("one", 1, std::vector<CaseRecord>(1));
  CHECK_THROWS(store.add_cases("one", 0, std::vector<CaseRecord>(2)));  // the second place is taken
  CHECK(store.load("").cases.size() == 1);
  CHECK_FALSE(store.load("one").header.complete);
}

TEST_CASE("a store and a run of the first format open whole") {
  const tests::Workspace space;
  const std::string text = read_system_file(tests::fixture("format_1.json"));
  const nlohmann::json released = nlohmann::json::parse(text);
  Database(space.path("old.db"), true).execute(read_system_file(tests::fixture("schema_2.sql")));
  for (const RunRecord& run :
       {run_from_json(text, "old"), Store(space.path("old.db"), false).load("")}) {
    // Later releases may add keys, but every value that was stored must come back.
    for (const auto& change :
         nlohmann::json::diff(released, nlohmann::json::parse(run_to_json(run)))) {
      INFO(change.dump());
      CHECK(change["op"] == "add");
    }
    CHECK(run.cases.size() == 4);
  }
}

TEST_CASE("a failure that the first release stored gets its cause from its reason") {
  const auto cause_of = [](const std::string& reason) {
    nlohmann::json record =
        nlohmann::json::parse(read_system_file(tests::fixture("format_1.json")))["cases"][2];
    record["reason"] = reason;
    return case_from_json(record.dump(), "old").cause;
  };
  CHECK(cause_of("its command was killed by SIGTERM in run") == Cause::killed);
  CHECK(cause_of("timed out after 1 s while running") == Cause::timeout);
  CHECK(cause_of("crashed with SIGSEGV") == Cause::error);

  CaseRecord misleading;
  misleading.status = Status::failed;
  misleading.cause = Cause::error;
  misleading.reason = "its helper was killed by SIGKILL";
  CHECK_FALSE(case_from_json(case_to_json(misleading), "new").was_killed());
}

TEST_CASE("JSON that is no run is refused with the cause") {
  CHECK_THROWS_WITH(run_from_json(R"({"format": 2})", "x.json"),
                    mentions("x.json") && mentions("format 2"));
  CHECK_THROWS_WITH(run_from_json(R"({"format": 1, "run": {"id": 5}})", "x"), mentions("run: id:"));
  CHECK_THROWS_WITH(run_from_json(R"({"format": 1.5})", "x"), mentions("format: expected a whole"));
  CHECK_THROWS_WITH(run_from_json(R"({"format": 1.0})", "x"), mentions("run: expected this key"));
  CHECK_THROWS_WITH(run_from_json(R"({"format": 4294967297})", "x"),
                    mentions("format: expected a smaller number"));
  CHECK_THROWS_WITH(run_from_json(R"({"format": -4294967295})", "x"),
                    mentions("format: expected a larger number"));
  CHECK_THROWS_WITH(run_from_json(std::string(100'000, '['), "x"), mentions("more than 64 deep"));
  CHECK_THROWS_WITH(run_from_json(R"({"\"": ")" + std::string(100, '[') + "\"}", "x"),
                    mentions("format: expected this key"));
}

}  // namespace twinbench::harness
