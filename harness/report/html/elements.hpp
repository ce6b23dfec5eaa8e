// The parts that the report's sections are made of. Each escapes the text that it is given.
#pragma once

#include <string>
#include <string_view>

#include <functional>
#include "report/data_table.hpp"

namespace twinbench::harness {

struct HtmlSection {
  std::string id;
  std::string title;
  std::string html;     ///< a section without any is left out
  std::string alarm{};  ///< HTML that heads the page, which then has this section first
};

/// `opening` is the tag's name, and any attributes, which are not escaped.
std::string html_text(std::string_view opening, std::string_view text);

/// The same around what is HTML already.
std::string html_around(std::string_view opening, std::string_view html);

/// What a click on `summary` unfolds. Printing unfolds it too.
std::string html_folded(std::string_view summary, std::string_view html);

struct Excerpt {
  std::string html;
  std::size_t count = 0;  ///< of the items that it has
};

/// Draws the first items, folds the next ones away, and says how many are left out.
Excerpt excerpt(std::size_t count, std::string_view noun, std::string_view opening,
                const std::function<std::string(std::size_t)>& draw);

/// The page's script makes it sortable, adds a filter, and at first shows only a page of it.
std::string html_table(const DataTable& table, std::string_view id);

}  // namespace twinbench::harness
