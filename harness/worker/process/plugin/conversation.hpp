// A command, spoken to in the protocol of docs/protocol.md: one line of JSON each way.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/value.hpp"
#include "record/json.hpp"

namespace twinbench::harness {

struct PluginCommand {
  std::vector<std::string> words;
  std::filesystem::path plugin;  ///< it runs in this file's folder
  std::filesystem::path installation;
};

class Conversation {
 public:
  /// Starts the command and reads its greeting. Throws `Declined` if it cannot run here.
  /// Given a `worker_task`, a command that has twinbench's library may answer the host itself. This
  /// process then waits for it, and ends as it does.
  explicit Conversation(const PluginCommand& command, const std::string& worker_task = {});

  /// What the greeting says that it runs on.
  [[nodiscard]] const std::string& library() const { return library_; }

  /// Returns a reply whose status is "done" or `also_allowed`, and throws on any other.
  Json ask(const Json& request, std::string_view also_allowed = "done");

  /// Lets the command end by itself, so that it can release its device, and gives its status.
  int close();

 private:
  Json listen(const std::string& step, std::string_view also_allowed);
  std::string read_line(const std::string& step);
  [[noreturn]] void report_end(const std::string& step);
  [[noreturn]] void end_with_command();

  Pipe requests_;
  Pipe replies_;
  std::unique_ptr<Process> process_;
  std::string unread_;
  std::string library_;
};

Json arguments_json(const std::vector<Argument>& arguments);

}  // namespace twinbench::harness
