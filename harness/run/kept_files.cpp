#include "run/kept_files.hpp"

#include <boost/beast/core/detail/base64.hpp>

#include "base/digest.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

namespace base64 = boost::beast::detail::base64;

}  // namespace

void keep_small_files(const Plan& plan, std::vector<FileRecord>& files) {
  std::size_t room = most_embedded_bytes;
  for (FileRecord& file : files) {
    const std::filesystem::path& path = plan.files.at(file.path);
    if (std::filesystem::file_size(path) <= room) {
      const std::string bytes = read_input_file(path, room);
      std::string& text = file.base64.emplace(base64::encoded_size(bytes.size()), '=');
      base64::encode(text.data(), bytes.data(), bytes.size());
      room -= bytes.size();
    }
  }
}

std::filesystem::path restore_file(const FileRecord& file, const std::filesystem::path& folder) {
  const std::string& text = file.base64.value();
  std::string bytes(text.size(), '\0');
  bytes.resize(base64::decode(bytes.data(), text.data(), text.size()).first);
  const std::filesystem::path name = std::filesystem::path(file.path).filename();
  if (digest_bytes(std::as_bytes(std::span(bytes))) != file.hash || name.empty() || name == "." ||
      name == "..") {
    throw InputError("the run's copy of " + quote(file.path) + " is damaged");
  }
  write_file(folder / name, bytes);
  return folder / name;
}

}  // namespace twinbench::harness
