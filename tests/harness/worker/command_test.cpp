// Implementations that are commands.
#include <csignal>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace twinbench::tests {
namespace {

struct WithCommands : Workspace {
  WithCommands() {
    use_numpy();
    add_plugin("echo.so");
    std::filesystem::create_directory(path("tmp"));
    environment["TMPDIR"] = path("tmp");
  }

  void add_command(const std::string& name, const std::string& command) {
    write("plugins/" + name + "/plugin.yaml",
          "implementations:\n- {problem: echo, name: " + name + ", command: " + command +
              ", settings: {step: {kind: integer, default: 1}}}");
    names += name + ", ";
  }

  void add_python(const std::string& name, const std::string& body, const std::string& top = "") {
    add_command(name, "[python3, -m, twinbench, code.py]");
    write("plugins/" + name + "/code.py",
          "import os, subprocess, time, twinbench\n" + top +
              "\ndef run(call):\n    values = call.inputs['values']\n    " + body + "\n");
  }

  [[nodiscard]] Outcome run_all(const Words& more = {}) const {
    Words words{"--plugin-path", "plugins", "--set", "measure.timeout=3s"};
    words.insert(words.end(), more.begin(), more.end());
    return run("studies: {problem: echo, implementations: [" + names + "]}", words);
  }

  std::string names;
};

}  // namespace

TEST_CASE("a Python implementation gets its inputs and settings, and is timed in batches") {
  WithCommands space;
  space.add_python("plain",
                   "print('hello'); return {'copy': values[::call.settings['step']] * call.state}",
                   "LIBRARY = 'mine 1'\ndef setup(call): return 1.0");
  space.add_python("modest", "return twinbench.Unconverged({'copy': values * 0}, 'tired')");
  const Outcome run = space.run_all({"--set", "measure.min_time=400ms"});
  CHECK(run.status("plain") == "passed");
  CHECK(run.of("plain")["calls"] > 1);
  CHECK(run.of("plain")["library"] == "mine 1");
  CHECK(run.status("modest") == "unconverged");
  CHECK(space.twinbench({"check-plugin", "plugins/plain"}).code == 0);
}

TEST_CASE("a Python implementation that misbehaves fails with the cause and leaves nothing") {
  WithCommands space;
  space.add_python("raises", "raise ValueError('no luck')");
  space.add_command("prints", "[echo, hello]");
  space.add_command("nests", "[cat, greeting]");
  space.write("plugins/nests/greeting", R"({"status": "done", "protocol": 1, "more": )" +
                                            std::string(100, '[') + std::string(100, ']') + "}\n");
  space.add_python("short", "return {'copy': values[1:]}");
  space.add_python("fraction", "return {'copy': values + 0.5}");
  space.add_python("empty", "return {}");
  space.add_python("writes", "values[0] = 0");
  space.add_python("dies", "os.abort()");
  space.add_python("hangs",
                   "child = subprocess.Popen(['sleep', '600'], start_new_session=True)\n"
                   "    with open('pids', 'w') as file: print(os.getpid(), child.pid, file=file)\n"
                   "    time.sleep(600)");
  const Outcome run = space.run_all();
  for (const auto& [name, cause] :
       std::map<std::string, std::string>{{"raises", "ValueError: no luck"},
                                          {"prints", "printed 'hello' to standard output"},
                                          {"nests", "nested more than 64 deep"},
                                          {"short", "wrong shape: it is int32[99], not int32[100]"},
                                          {"fraction", "values that int32 cannot hold"},
                                          {"empty", "no output 'copy'"},
                                          {"writes", "read-only"},
                                          {"dies", "SIGABRT"},
                                          {"hangs", "timed out"}}) {
    CHECK(run.status(name) == "failed");
    CHECK_THAT(run.reason(name), mentions(cause));
  }
  std::istringstream pids(harness::read_system_file(space.path("plugins/hangs/pids")));
  for (int count = 0; count < 2; ++count) {
    int pid = 0;
    REQUIRE(pids >> pid);
    CHECK(kill(pid, 0) == -1);
  }
  CHECK(std::filesystem::is_empty(space.path("tmp")));
}

TEST_CASE("a missing interpreter or package is skipped with the reason") {
  WithCommands space;
  std::filesystem::create_directory(space.path("closed"));
  std::filesystem::permissions(space.path("closed"), std::filesystem::perms::owner_read);
  std::optional<std::string>& path = space.environment["PATH"];
  path = std::string(space.path("closed")) + ':' + path.value_or("");
  space.add_command("no_interpreter", "[no-such-interpreter, code]");
  space.add_command("through_env", "[env, ./no-such-interpreter]");
  space.add_python("no_package", "pass", "import no_such_package");
  space.add_python("refuses", "pass", "def setup(call): raise twinbench.Declined('too odd')");
  const Outcome run = space.run_all();
  CHECK(run.code == 3);
  CHECK_THAT(run.reason("no_interpreter"), mentions("'no-such-interpreter' is not installed"));
  CHECK_THAT(run.reason("no_package"), mentions("'no_such_package' is not installed"));
  CHECK(run.reason("refuses") == "too odd");
}

TEST_CASE("a shell script that speaks the protocol is an implementation") {
  WithCommands space;
  space.add_command("shell", "[sh, echo.sh]");
  space.write("plugins/shell/echo.sh", R"sh(echo '{"status": "done", "protocol": 1}'
while read -r request; do
  file() { echo "$request" | sed "s/.*\"$1\":\"\([^\"]*\)\".*/\1/"; }
  case $request in
    *'"load"'*) input=$(file values) ;;
    *'"save"'*) cp "$input" "$(file copy)" ;;
  esac
  echo '{"status": "done"}'
done)sh");
  CHECK(space.run_all({"--check-only"}).status("shell") == "passed");
}

}  // namespace twinbench::tests
