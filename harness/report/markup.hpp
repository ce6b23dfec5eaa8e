// Users' text, written so that it stays text in each language that twinbench writes.
#pragma once

#include <string>
#include <string_view>

namespace twinbench::harness {

/// For the text and the quoted attributes of HTML, SVG and XML.
std::string escape_xml(std::string_view text);

/// For running text and table cells. It needs no package, and line breaks become spaces.
std::string escape_latex(std::string_view text);
std::string escape_markdown(std::string_view text);

/// One cell of RFC 4180. What a spreadsheet would take for a formula gets an apostrophe first.
std::string csv_text(std::string_view text);

}  // namespace twinbench::harness
