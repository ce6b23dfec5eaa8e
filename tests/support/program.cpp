#include "support/program.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include "support/catch.hpp"

namespace twinbench::tests {

namespace fs = std::filesystem;

fs::path installation_root() {
  return (fs::read_symlink("/proc/self/exe").parent_path() / "../../..").lexically_normal();
}

std::string public_data(const std::string& name) {
  const char* folder = std::getenv("TWINBENCH_TEST_DATA");
  if (folder == nullptr) {
    skip("TWINBENCH_TEST_DATA is not set");
  }
  return fs::absolute(fs::path(folder) / name);
}

std::string fixture(const std::string& name) {
  return installation_root() / "lib/twinbench/tests" / name;
}

const nlohmann::json& Outcome::of(const std::string& implementation) const {
  if (json.contains("cases")) {
    for (const nlohmann::json& one : json["cases"]) {
      if (one["implementation"] == implementation) {
        return one;
      }
    }
  }
  throw std::runtime_error("no case of " + implementation + " in:\n" + out + err);
}

std::string Outcome::status(const std::string& implementation) const {
  return of(implementation)["status"];
}

std::string Outcome::reason(const std::string& implementation) const {
  return of(implementation)["reason"];
}

Workspace::Workspace()
    : environment{{"TWINBENCH_PLUGIN_PATH", ""},
                  {"TWINBENCH_INSTRUCTION_SET", std::nullopt},
                  {"SLURM_JOB_ID", std::nullopt},
                  // The tests' plugins crash on purpose, and the signal must be the real one.
                  {"ASAN_OPTIONS", "handle_segv=0:exitcode=70"},
                  {"UBSAN_OPTIONS", "exitcode=70"}} {
  environment["TWINBENCH_LOCK_FILE"] = path("turns.lock");  // so that tests run side by side
}

fs::path Workspace::path(const std::string& name) const {
  return folder_.path() / name;
}

void Workspace::write(const std::string& name, const std::string& text) const {
  harness::write_file(path(name), text);
}

harness::Launch Workspace::launch(const Words& words) const {
  Words command{installation_root() / "bin/twinbench"};
  command.insert(command.end(), words.begin(), words.end());
  return {.command = command, .environment = environment, .folder = folder_.path()};
}

Outcome Workspace::twinbench(const Words& words) const {
  const auto capture = [&](const char* name) {
    return harness::Descriptor(
        open(path(name).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  };
  fs::remove(path("out.json"));
  const harness::Descriptor out = capture("stdout");
  const harness::Descriptor err = capture("stderr");
  harness::Launch started = launch(words);
  started.descriptors = {{1, out.get()}, {2, err.get()}};
  harness::Process process(started);
  const bool ended = process.ends_within(500);
  const int status = process.finish();
  Outcome outcome{ended && WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
                  harness::read_system_file(path("stdout")),
                  harness::read_system_file(path("stderr")),
                  {}};
  if (fs::exists(path("out.json"))) {
    outcome.json = nlohmann::json::parse(harness::read_system_file(path("out.json")));
  }
  return outcome;
}

Outcome Workspace::run(const std::string& spec, const Words& more) const {
  const bool own_measure = spec.starts_with("measure:");
  write("spec.yaml",
        spec + (own_measure ? "" : "\nmeasure: {rounds: 2, min_time: 1ms, limits: none}\n"));
  Words words{"run", "spec.yaml", "--json", "out.json"};
  words.insert(words.end(), more.begin(), more.end());
  return twinbench(words);
}

void Workspace::add_plugin(const std::string& name) {
  std::optional<std::string>& paths = environment["TWINBENCH_PLUGIN_PATH"];
  paths = paths.value_or("") + ':' + fixture(name);
}

void Workspace::use_numpy() {
  for (const std::string folder : {"", "/usr/bin/"}) {
    if (harness::output_of({folder + "python3", "-c", "import numpy"})) {
      environment["PATH"] = (folder.empty() ? "" : folder + ':') + std::getenv("PATH");
      return;
    }
  }
  skip("no python3 has NumPy");
}

void Workspace::require_gpu() const {
  const Outcome probe = run("studies: {problem: fill, implementations: cuda}", {"--check-only"});
  if (probe.status("cuda") == "skipped") {
    skip_without_gpu(probe.reason("cuda"));
  }
}

}  // namespace twinbench::tests
