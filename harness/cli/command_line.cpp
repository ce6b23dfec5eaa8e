#include "cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ostream.h>
#include <unistd.h>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/positional_options.hpp>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/files.hpp"
#include "base/text.hpp"
#include "report/labels.hpp"
#include "slurm/allocation.hpp"
#include "store/store.hpp"
#include "tracking/acceptances.hpp"

namespace twinbench::harness {
namespace {

namespace options = boost::program_options;
using Words = std::vector<std::string>;

constexpr unsigned help_width = 100;
constexpr const char* operand_key = "operand";
constexpr std::array output_options{"json", "output", "markdown"};

}  // namespace

CommandLine::CommandLine(std::string command, std::string operand, std::string summary, Words words)
    : command_(std::move(command)),
      operand_(std::move(operand)),
      summary_(std::move(summary)),
      words_(std::move(words)),
      options_("Options", help_width) {}

void CommandLine::add_flag(const char* name, const char* help) {
  options_.add_options()(name, help);
}

void CommandLine::add_option(const char* name, const char* placeholder, const char* help) {
  options_.add_options()(name, options::value<Words>()->value_name(placeholder), help);
}

void CommandLine::pass_on_the_rest(std::string placeholder) {
  rest_placeholder_ = std::move(placeholder);
  if (const auto mark = std::ranges::find(words_, "--"); mark != words_.end()) {
    rest_.assign(mark + 1, words_.end());
    words_.erase(mark, words_.end());
  }
}

void CommandLine::parse() {
  add_option("json", "FILE", "also write the result as JSON; - for standard output alone");
  add_option("store", "FILE", "the SQLite store (default results/twinbench.db)");
  add_option("plugin-path", "PATH",
             "a plugin, its source, or a folder of plugins; may be repeated");
  add_flag("help,h", "show this");
  options::options_description all;
  all.add(options_).add_options()(operand_key, options::value<Words>());
  try {
    // No abbreviations: one that works today could become ambiguous in a later release.
    namespace style = options::command_line_style;
    options::store(options::command_line_parser(words_)
                       .options(all)
                       .positional(options::positional_options_description().add(operand_key, -1))
                       .style(style::unix_style ^ style::allow_guessing)
                       .run(),
                   given_);
  } catch (const options::unknown_option& error) {
    Words names;
    for (const auto& option : options_.options()) {
      names.push_back("--" + option->long_name());
    }
    throw InputError(fmt::format("{} has no option {}{}", command_, quote(error.get_option_name()),
                                 suggest(error.get_option_name(), names)));
  } catch (const options::error& error) {
    throw InputError(error.what());
  }
  const std::string usage =
      fmt::format("twinbench {}{}{} [OPTIONS]{}", command_, operand_.empty() ? "" : " ", operand_,
                  rest_placeholder_.empty() ? "" : " [-- " + rest_placeholder_ + ']');
  if (flag("help")) {
    print_output(fmt::format("Usage: {}\n\n{}.\n\n{}", usage, summary_, fmt::streamed(options_)));
    throw HelpShown();
  }
  const Words given = operands();
  const std::size_t wanted = operand_.empty() ? 0 : 1 + std::ranges::count(operand_, ' ');
  if (given.size() > wanted && !operand_.ends_with("...")) {
    throw InputError(fmt::format("{} is one word too many; use {}", quote(given.back()), usage));
  }
  if (given.size() < wanted && !operand_.starts_with('[')) {
    const Words names = split_words(operand_);
    throw InputError(fmt::format("{} is missing; use {}",
                                 join({names.begin() + std::ssize(given), names.end()}, " "),
                                 usage));
  }
  protect_named_files();
}

std::optional<std::string> CommandLine::value(const char* name) const {
  return flag(name) ? std::optional(values(name).back()) : std::nullopt;
}

Words CommandLine::values(const char* name) const {
  return flag(name) ? given_[name].as<Words>() : Words{};
}

std::string CommandLine::operand() const {
  return value(operand_key).value_or("");
}

Words CommandLine::operands() const {
  return values(operand_key);
}

std::string CommandLine::store_path() const {
  return value("store").value_or(std::filesystem::path(value("results").value_or("results")) /
                                 "twinbench.db");
}

std::string CommandLine::command_to_resume(const std::string& id) const {
  Words words{program_invocation_name, command_};
  if (!id.empty()) {
    words.insert(words.end(), {"--resume", id});
  }
  for (std::size_t place = 0; place < words_.size(); ++place) {
    const std::string& word = words_[place];
    if (word == "--resume") {
      ++place;
    } else if (word != "--fresh" && !word.starts_with("--resume=")) {
      words.push_back(word);
    }
  }
  if (!rest_.empty()) {
    words.emplace_back("--");
    words.insert(words.end(), rest_.begin(), rest_.end());
  }
  std::ranges::transform(words, words.begin(), shell_word);
  return join(words, " ");
}

void CommandLine::protect_named_files() {
  protected_ = ProtectedFiles(store_path());
  for (const std::string& input : operands()) {
    if (std::error_code ignored; std::filesystem::exists(input, ignored)) {
      protected_.add(input, "a file that this command reads");
    }
  }
  protected_.add(value("accepted").value_or(default_acceptances_file), "the accepted changes");
  protected_.add(value("journal").value_or(""), "the journal");
  for (const char* one : output_options) {
    for (const char* other : output_options) {
      if (one != other && value(one) != "-" &&
          is_same_file(value(one).value_or(""), value(other).value_or(""))) {
        throw InputError(fmt::format("--{} would overwrite the file of --{}", other, one));
      }
    }
  }
}

void CommandLine::protect_inputs(const Plan& plan) const {
  for (const auto& [name, path] : plan.files) {
    protected_.add(path, "an input file of this run");
  }
}

bool CommandLine::may_replace_record(const std::filesystem::path& path) const {
  return (command_ == "run" || command_ == "reproduce" || command_ == "submit") &&
         path == value("json");
}

void CommandLine::require_output(const std::filesystem::path& path) const {
  protected_.require_replaceable(path, may_replace_record(path));
  require_writable(path);
}

void CommandLine::require_outputs() const {
  for (const char* option : output_options) {
    if (const std::optional<std::string> file = value(option); file && file != "-") {
      require_output(*file);
    }
  }
}

void CommandLine::write(const std::filesystem::path& path, const std::string& text) const {
  // Writing a run's record again loses nothing.
  std::error_code missing;
  const bool unchanged = std::filesystem::file_size(path, missing) == text.size() &&
                         access(path.c_str(), R_OK) == 0 &&
                         read_input_file(path, text.size()) == text;
  protected_.require_replaceable(path, unchanged || may_replace_record(path));
  write_file(path, text);
}

RunRecord CommandLine::find_run(const std::string& name) const {
  RunRecord run = harness::find_run(name, store_path());
  protected_.add_inputs_of(run.header);
  return run;
}

Bench CommandLine::open_bench(std::optional<std::int64_t> gpu) const {
  return open_bench(gpu, values("plugin-path"));
}

Bench CommandLine::open_bench(std::optional<std::int64_t> gpu, const Words& plugin_paths) const {
  Bench bench(Installation::of_this_program(), plugin_paths, slurm_allocation(), gpu);
  protect_plugins(bench);
  for (const auto& [file, message] : bench.catalog().unusable) {
    print_message(fmt::format("twinbench: ignoring {}\n", message));
  }
  for (const Words& messages : {bench.catalog().conflicts(), bench.catalog().orphans()}) {
    for (const std::string& message : messages) {
      print_warning(message);
    }
  }
  return bench;
}

void CommandLine::answer(const std::function<std::string(const Painter&)>& text,
                         const std::function<std::string()>& json) const {
  const std::optional<std::string> file = value("json");
  if (file && file != "-") {
    write(*file, json());  // first, since a closed pipe ends the process
  }
  print_output(file == "-" ? json() : text(Painter::for_descriptor(STDOUT_FILENO)));
}

void warn_if_partial(const RunHeader& header) {
  if (const std::string state = state_label(header); !state.empty()) {
    print_warning(fmt::format("run {} {}", header.id, state));
  }
}

}  // namespace twinbench::harness
