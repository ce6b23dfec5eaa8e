#include "report/html/elements.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "report/markup.hpp"

namespace twinbench::harness {

std::string html_text(std::string_view opening, std::string_view text) {
  return html_around(opening, escape_xml(text));
}

std::string html_around(std::string_view opening, std::string_view html) {
  return fmt::format("<{}>{}</{}>", opening, html, opening.substr(0, opening.find(' ')));
}

std::string html_folded(std::string_view summary, std::string_view html) {
  return html_around("details", html_text("summary", summary).append(html));
}

std::string html_table(const DataTable& table, std::string_view id) {
  constexpr std::size_t first_page = 100;
  std::string head;
  for (std::size_t column = 0; column < table.headings.size(); ++column) {
    head +=
        html_text(table.is_numeric(column) ? R"(th class="number")" : "th", table.headings[column]);
  }
  std::string body;
  for (std::size_t index = 0; index < table.rows.size(); ++index) {
    const DataRow& row = table.rows[index];
    body += "<tr";
    body += row.status ? fmt::format(R"( data-status="{}")", status_name(*row.status)) : "";
    body += index >= first_page ? R"( class="later">)" : ">";
    for (const Datum& cell : row.cells) {
      const bool ordered = cell.order && std::isfinite(*cell.order);
      body += html_text(ordered ? fmt::format(R"(td data-order="{:.16g}")", *cell.order) : "td",
                        cell.text);
    }
    body += "</tr>\n";
  }
  return fmt::format(R"(<div class="table"><table id="{}" data-page="{}">)"
                     "<thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>",
                     id, first_page, head, body);
}

Excerpt excerpt(std::size_t count, std::string_view noun, std::string_view opening,
                const std::function<std::string(std::size_t)>& draw) {
  // A browser lays out only what is unfolded, and has to read all the rest.
  constexpr std::size_t most_unfolded = 12;
  constexpr std::size_t section_bytes = 600'000;
  std::string shown;
  std::string folded;
  std::size_t drawn = 0;
  for (; drawn < count && (drawn < most_unfolded || shown.size() + folded.size() < section_bytes);
       ++drawn) {
    (drawn < most_unfolded ? shown : folded) += draw(drawn);
  }
  const std::string more = fmt::format("more {}", noun);
  std::string html = count == 0 ? "" : html_around(opening, shown);
  if (!folded.empty()) {
    html += html_folded(count_of(drawn - most_unfolded, more), html_around(opening, folded));
  }
  if (drawn < count) {
    html += html_text("p", fmt::format("This page leaves out {}. `twinbench report --figures DIR` "
                                       "writes every chart, and `--json` every finding.",
                                       count_of(count - drawn, more)));
  }
  return {html, drawn};
}

}  // namespace twinbench::harness
