#include "compile/directives.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/predicate.hpp>

#include <cstddef>
#include <filesystem>
#include <iomanip>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace twinbench::harness {

Directives read_directives(const std::filesystem::path& source) {
  constexpr std::size_t largest_source = std::size_t{256} << 20;
  constexpr std::string_view mark = "twinbench:";
  Directives found;
  const std::map<std::string, std::vector<std::string>*> lists{{"link", &found.libraries},
                                                               {"flags", &found.flags},
                                                               {"cuda link", &found.cuda_libraries},
                                                               {"cuda flags", &found.cuda_flags}};
  std::istringstream lines(read_input_file(source, largest_source));
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    std::string_view text = trim(line);
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);  // a byte-order mark
    if (!text.starts_with("//") || !boost::istarts_with(trim(text.substr(2)), mark)) {
      continue;
    }
    std::istringstream words(std::string(trim(text.substr(2)).substr(mark.size())));
    std::string kind;
    std::string word;
    if (words >> kind && lower_case(kind) == "cuda" && words >> word) {
      kind += ' ' + word;
    }
    const auto list = lists.find(lower_case(kind));
    if (list == lists.end()) {
      throw InputError(fmt::format("{}:{}: there is no directive {}{}", source.string(), number,
                                   quote(kind),
                                   suggest(kind, {"link", "flags", "cuda link", "cuda flags"})));
    }
    while (words >> std::quoted(word)) {
      list->second->push_back(word);
    }
  }
  return found;
}

}  // namespace twinbench::harness
