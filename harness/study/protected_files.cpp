#include "study/protected_files.hpp"

#include <twinbench/sdk/detail/csv_records.hpp>

#include <fmt/format.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "record/json_outline.hpp"
#include "record/run_json.hpp"
#include "spec/yaml_tree.hpp"
#include "store/store.hpp"

namespace twinbench::harness {
namespace {

namespace fs = std::filesystem;

/// The file that writing to `path` would make. A link leads there even if the file does not exist.
fs::path destination_of(fs::path path) {
  constexpr int most_links = 40;  // Linux's
  std::error_code ignored;
  for (int links = 0; links < most_links && fs::is_symlink(path, ignored); ++links) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return fs::weakly_canonical(fs::absolute(path), ignored);
}

bool is_spec_or_manifest(const std::string& bytes, const fs::path& path) {
  try {
    const NodePointer root = parse_yaml(decode_text(bytes, path), path);
    return root->find("studies") || root->find("implementations");
  } catch (const InputError&) {  // a spec with a mistake in it is still somebody's work
    const std::string ending = lower_case(path.extension().string());
    return ending == ".yaml" || ending == ".yml";
  }
}

/// What a file is by its content, if that is a kind of file that no output may replace.
std::string kind_of_file(const fs::path& path, bool may_be_record) {
  std::string bytes;
  try {
    bytes = read_input_file(path, largest_run_bytes);
  } catch (const InputError&) {
    return "a file that cannot be read to see what would be lost";
  }
  if (bytes.starts_with("SQLite format 3")) {
    return "a store, or another database";
  }
  if (bytes.starts_with("\177ELF") || is_source_file(path)) {
    return "a plugin, or another program";
  }
  try {
    const std::string text = sdk::detail::without_byte_order_mark(bytes);
    if (trim(text).starts_with('{')) {
      const auto keys = outline_json(text).lists;
      if (keys.contains("run") && keys.contains("format") && keys.contains("cases")) {
        return may_be_record ? "" : "a run's record";
      }
      if (text.starts_with(R"({"run":{)") || (keys.contains("run") && keys.contains("jobs"))) {
        return "a journal, or a submission's file";
      }
    }
  } catch (const sdk::detail::CsvFault&) {
    return {};  // it is not text
  }
  return bytes.size() <= largest_yaml_bytes && is_spec_or_manifest(bytes, path)
             ? "a spec, or a plugin's manifest"
             : "";
}

std::vector<RunHeader> stored_headers(const fs::path& store) {
  try {
    return exists(store) ? Store(store, false).headers() : std::vector<RunHeader>{};
  } catch (const std::runtime_error&) {
    return {};  // a command that needs the store says what is wrong with it
  }
}

/// The id of a run that read this file, known by its content or by its place; empty if none did.
std::string run_that_read(const fs::path& path, const std::vector<RunHeader>& runs) {
  const std::string hash = runs.empty() ? "" : digest_file(path);
  for (const RunHeader& run : runs) {
    for (const FileRecord& file : run.files) {
      if (file.hash == hash ||
          is_same_file(path, fs::path(run.spec_path).parent_path() / file.path)) {
        return run.id;
      }
    }
  }
  return {};
}

}  // namespace

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  return fs::exists(one, ignored)
             ? fs::is_regular_file(one, ignored) && fs::equivalent(one, other, ignored)
             : !one.empty() && !other.empty() && destination_of(one) == destination_of(other);
}

ProtectedFiles::ProtectedFiles(const fs::path& store) : store_(store) {
  for (const char* ending : {"", "-journal", "-wal", "-shm"}) {
    add(store.string() + ending, "the store");
  }
}

void ProtectedFiles::add(const fs::path& path, const std::string& what) {
  files_.emplace_back(path, what);
}

void ProtectedFiles::add_plugins(const Catalog& catalog) {
  for (const Plugin& plugin : catalog.plugins) {
    for (const auto& [source, hash] : plugin.sources) {
      add(source, "a part of the plugin " + quote(plugin.name));
    }
    const fs::path folder = fs::path(plugin.path).parent_path();
    for (const Implementation& implementation : plugin.implementations) {
      for (const std::string& word : implementation.command) {
        if (std::error_code ignored; fs::is_regular_file(folder / word, ignored)) {
          add(folder / word, "a part of the plugin " + quote(plugin.name));
        }
      }
    }
  }
}

void ProtectedFiles::add_inputs_of(const RunHeader& run) {
  runs_.push_back(run);
}

std::string ProtectedFiles::what_is_at(const fs::path& output, bool may_be_record) const {
  for (const auto& [path, what] : files_) {
    if (is_same_file(output, path)) {
      return what;
    }
  }
  if (std::error_code ignored; !is_regular_file(output, ignored) || fs::is_empty(output, ignored)) {
    return {};
  }
  if (std::string kind = kind_of_file(output, may_be_record); !kind.empty()) {
    return kind;
  }
  const fs::path installed = destination_of(Installation::of_this_program().data());
  if (destination_of(output).string().starts_with(installed.string() + '/')) {
    return "a part of twinbench";
  }
  std::string run = run_that_read(output, runs_);
  run = run.empty() ? run_that_read(output, stored_headers(store_)) : run;
  return run.empty() ? "" : "an input file of run " + run;
}

void ProtectedFiles::require_replaceable(const fs::path& output, bool may_be_record) const {
  if (const std::string what = what_is_at(output, may_be_record); !what.empty()) {
    throw InputError(fmt::format("the output {} would overwrite {}; choose another name for it",
                                 quote(output.string()), what));
  }
}

void refuse_importable_output(const std::string& output, const std::vector<std::string>& inputs,
                              const ImportOptions& options) {
  if (output == "-" || !std::filesystem::is_regular_file(output)) {
    return;
  }
  const auto has_same_ending = [&](const std::filesystem::path& input) {
    return input.extension() == std::filesystem::path(output).extension();
  };
  bool importable = !output.ends_with(".json") && output.find('.') != std::string::npos &&
                    std::ranges::any_of(inputs, has_same_ending);
  try {
    read_import(output, options);
    importable = true;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): then it is no such file
  }
  if (importable) {
    throw InputError(fmt::format(
        "--json would overwrite {}, which is a file to import; give --json a name of its own",
        quote(output)));
  }
}

}  // namespace twinbench::harness
