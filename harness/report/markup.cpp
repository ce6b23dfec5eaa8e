#include "report/markup.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"

namespace twinbench::harness {
namespace {

std::string replace_each(const std::string& text, const std::map<char, const char*>& spellings) {
  std::string result;
  for (const char letter : text) {
    const auto found = spellings.find(letter);
    if (found != spellings.end()) {
      result += found->second;
    } else {
      result += letter;
    }
  }
  return result;
}

std::string on_one_line(std::string_view text) {
  std::string line = printable(text, true);
  std::ranges::replace_if(line, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
  return line;
}

}  // namespace

std::string escape_xml(std::string_view text) {
  static const std::map<char, const char*> spellings{
      {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}};
  std::string escaped = replace_each(printable(text, true), spellings);
  // XML has no way to write U+FFFE and U+FFFF.
  for (const char* banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t at = 0; (at = escaped.find(banned, at)) != std::string::npos;) {
      escaped.replace(at, 3, "\uFFFD");
    }
  }
  return escaped;
}

std::string escape_latex(std::string_view text) {
  // After a row's \\, a bracket or a star would be read as its argument. Two hyphens would join.
  static const std::map<char, const char*> spellings{{'\\', R"(\textbackslash{})"},
                                                     {'{', R"(\{)"},
                                                     {'}', R"(\})"},
                                                     {'$', R"(\$)"},
                                                     {'&', R"(\&)"},
                                                     {'#', R"(\#)"},
                                                     {'%', R"(\%)"},
                                                     {'_', R"(\_)"},
                                                     {'^', R"(\textasciicircum{})"},
                                                     {'~', R"(\textasciitilde{})"},
                                                     {'<', R"(\textless{})"},
                                                     {'>', R"(\textgreater{})"},
                                                     {'|', R"(\textbar{})"},
                                                     {'"', R"(\texttt{"})"},
                                                     {'`', R"(\textasciigrave{})"},
                                                     {'[', "{[}"},
                                                     {']', "{]}"},
                                                     {'*', "{*}"},
                                                     {'-', "-{}"}};
  return replace_each(on_one_line(text), spellings);
}

std::string escape_markdown(std::string_view text) {
  // A backslash does not stop a forge from notifying @name or linking #1 and addresses. A word
  // joiner, which is invisible, does.
  static const std::map<char, const char*> spellings{
      {'\\', R"(\\)"}, {'`', R"(\`)"}, {'*', R"(\*)"}, {'_', R"(\_)"},   {'[', R"(\[)"},
      {']', R"(\])"},  {'|', R"(\|)"}, {'~', R"(\~)"}, {'#', R"(\#)"},   {'$', R"(\$)"},
      {'<', "&lt;"},   {'>', "&gt;"},  {'&', "&amp;"}, {'@', "@&#8288;"}};
  std::string escaped = replace_each(on_one_line(text), spellings);
  for (const std::string_view start : {"\\#", "http:", "https:", "www"}) {
    for (std::size_t at = 0; (at = escaped.find(start, at)) != std::string::npos;) {
      escaped.insert(at += start.size(), "&#8288;");
    }
  }
  return escaped;
}

std::string csv_text(std::string_view text) {
  std::string cell = printable(text, true);
  const std::string_view visible = trim(cell);
  if (!visible.empty() && std::string_view("=+-@").find(visible.front()) != std::string::npos) {
    cell.insert(0, "'");
  }
  // A spreadsheet may also split at semicolons and tabs.
  return cell.find_first_of(",;\"\t\n") == std::string::npos
             ? cell
             : '"' + replace_each(cell, {{'"', "\"\""}}) + '"';
}

}  // namespace twinbench::harness
