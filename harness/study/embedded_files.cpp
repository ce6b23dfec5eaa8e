#include "study/embedded_files.hpp"

#include <fmt/format.h>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "base/console.hpp"
#include "base/digest.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

namespace iterators = boost::archive::iterators;

constexpr std::size_t base64_group = 4;  // letters, for three bytes

std::string to_base64(std::string_view bytes) {
  using Encoder = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::string text(Encoder(bytes.begin()), Encoder(bytes.end()));
  return text.append((base64_group - text.size() % base64_group) % base64_group, '=');
}

/// Empty if `text` is not base64.
std::string from_base64(std::string_view text) {
  using Decoder = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
  try {
    const std::string bytes(Decoder(text.begin()),
                            Decoder(text.end() - text.size() % base64_group));
    return bytes.substr(0, bytes.size() - std::ranges::count(text, '='));
  } catch (const iterators::dataflow_exception&) {
    return {};
  }
}

}  // namespace

void embed_small_files(const Plan& plan, std::vector<FileRecord>& files) {
  std::size_t room = most_embedded_bytes;
  for (FileRecord& file : files) {
    const std::filesystem::path& path = plan.files.at(file.path);
    if (std::filesystem::file_size(path) <= room) {
      const std::string bytes = read_input_file(path, room);
      file.base64 = to_base64(bytes);
      room -= bytes.size();
    } else {
      print_warning(fmt::format("{} is not embedded, since a record holds {} KB of files in all",
                                quote(file.path), most_embedded_bytes >> 10));
    }
  }
}

std::filesystem::path restore_file(const FileRecord& file, const std::filesystem::path& folder) {
  const std::string bytes = from_base64(file.base64.value());
  const std::filesystem::path name = std::filesystem::path(file.path).filename();
  if (digest_bytes(std::as_bytes(std::span(bytes))) != file.hash || name.empty() || name == "." ||
      name == "..") {
    throw InputError("the run's copy of " + quote(file.path) + " is damaged");
  }
  write_file(folder / name, bytes);
  return folder / name;
}

}  // namespace twinbench::harness
