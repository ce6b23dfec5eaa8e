// One command's words, and what the commands share in reading them and answering.
#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/variables_map.hpp>

#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "measure/bench.hpp"
#include "report/text/table.hpp"
#include "study/protected_files.hpp"

namespace twinbench::harness {

/// Ends a command whose `--help` has been printed.
class HelpShown : public std::exception {};

class CommandLine {
 public:
  /// `operand` is as the usage shows it: "SPEC", "A B", "FILE...", "[RUN]" if it is optional, or
  /// empty.
  CommandLine(std::string command, std::string operand, std::string summary,
              std::vector<std::string> words);

  void add_flag(const char* name, const char* help);

  /// Any option may be repeated: `values` gives all that were given, and `value` the last.
  void add_option(const char* name, const char* placeholder, const char* help);

  /// Makes the words after `--` another program's, and not operands.
  void pass_on_the_rest(std::string placeholder);

  /// Adds --store, --json and --plugin-path, which every command takes so that a script can pass
  /// them to all, and reads the words. Throws `InputError` or `HelpShown`.
  void parse();

  [[nodiscard]] bool flag(const char* name) const { return given_.contains(name); }
  [[nodiscard]] std::optional<std::string> value(const char* name) const;
  [[nodiscard]] std::vector<std::string> values(const char* name) const;
  [[nodiscard]] std::string operand() const;
  [[nodiscard]] std::vector<std::string> operands() const;
  [[nodiscard]] const std::vector<std::string>& rest() const { return rest_; }
  [[nodiscard]] std::string store_path() const;

  /// This command for a shell, with `--resume id` in place of any choice of where to start. An
  /// empty id leaves the option out.
  [[nodiscard]] std::string command_to_resume(const std::string& id) const;

  /// Adds the plan's input files to those that no output may replace. The store, the operands, the
  /// plugins and the inputs of any run that was found are among them already.
  void protect_inputs(const Plan& plan) const;

  void protect_plugins(const Bench& bench) const { protected_.add_plugins(bench.catalog()); }

  /// Throws unless `path` can be written, and nothing of value would be lost.
  void require_output(const std::filesystem::path& path) const;

  /// The same for each file that an option names as an output, so that no work is done in vain.
  void require_outputs() const;

  /// Writes an output, after that check.
  void write(const std::filesystem::path& path, const std::string& text) const;

  /// Finds a run by its file or its id, and protects its input files.
  [[nodiscard]] RunRecord find_run(const std::string& name) const;

  /// Loads the plugins, and warns of those that cannot be used.
  [[nodiscard]] Bench open_bench(std::optional<std::int64_t> gpu = {}) const;
  [[nodiscard]] Bench open_bench(std::optional<std::int64_t> gpu,
                                 const std::vector<std::string>& plugin_paths) const;

  /// Prints the text, and writes the JSON where --json asks; with `--json -`, only the JSON.
  void answer(const std::function<std::string(const Painter&)>& text,
              const std::function<std::string()>& json) const;

 private:
  void protect_named_files();
  [[nodiscard]] bool may_replace_record(const std::filesystem::path& path) const;

  std::string command_;
  std::string operand_;
  std::string summary_;
  std::vector<std::string> words_;
  std::string rest_placeholder_;
  std::vector<std::string> rest_;
  boost::program_options::options_description options_;
  boost::program_options::variables_map given_;
  mutable ProtectedFiles protected_;  // it grows as the command finds what it reads
};

/// Says so on standard error if the run is not a whole study.
void warn_if_partial(const RunHeader& header);

}  // namespace twinbench::harness
