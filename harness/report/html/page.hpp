// The frame of a report: one HTML file that needs nothing else.
#pragma once

#include <string>
#include <vector>

#include "report/html/elements.hpp"

namespace twinbench::harness {

/// `about` are the facts under the title.
std::string html_page(const std::string& title, const std::vector<std::string>& about,
                      std::vector<HtmlSection> sections);

}  // namespace twinbench::harness
